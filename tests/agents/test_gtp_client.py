import threading
from contextlib import closing
from pathlib import Path

import pytest

from adapters.agents.engines.channel import Channel
from adapters.agents.engines.gtp.client import GtpClient, Refused
from adapters.agents.engines.pool import Cancelled
from adapters.support.processes import EngineCommand
from explain.errors import EvaluatorError
from tests.agents.commands import wrapped


@pytest.fixture
def connect():
    channels = []

    def connect_one(words):
        channels.append(Channel(EngineCommand(tuple(words), Path.cwd())))
        client = GtpClient(channels[-1])
        client.handshake()
        return client

    yield connect_one
    for channel in channels:
        channel.close()


def test_replies_stay_in_step_through_banners_and_refusals(connect, gnugo_command, tmp_path):
    client = connect(wrapped(gnugo_command, tmp_path, quirk="banner"))
    assert client.name == "GNU Go" and client.knows("genmove", "undo") and not client.knows("lz-analyze")
    with pytest.raises(Refused, match="refused `play w A1`: illegal move"):
        client.ask_all(["boardsize 5", "play b A1", "play w A1", "showboard"])
    assert client.ask_all(["list_stones b", "query_boardsize"]) == ["A1", "5"]
    assert client.ask_all(["all_move_values", "name", "komi 1", "get_komi"]) == ["", "GNU Go", "", "1.0"]


@pytest.mark.parametrize("quirk", ["", "pachi"])
def test_an_analysis_ends_when_it_is_closed_or_cancelled(connect, katago_command, tmp_path, quirk):
    client = connect(wrapped(katago_command, tmp_path, quirk=quirk))
    client.ask_all(["boardsize 7", "komi 3"])
    with closing(client.stream("lz-analyze b 1")) as lines:
        assert any(line.startswith("info move") for line in lines)
    assert client.ask("get_komi") == "3"
    stop = threading.Event()
    threading.Timer(0.1, stop.set).start()
    with pytest.raises(Cancelled):
        client.ask("lz-analyze b 1", stop.is_set)
    assert client.ask("get_komi") == "3"


def test_a_chess_engine_is_refused_at_once(connect, stockfish):
    with pytest.raises(EvaluatorError, match="does not speak GTP"):
        connect([stockfish])
