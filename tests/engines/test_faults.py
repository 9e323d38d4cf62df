import subprocess
import sys
import threading
from types import SimpleNamespace

import chess
import psutil
import pytest

from adapters.agents.engines.pool import process_count
from adapters.agents.engines.uci import client as uci_client
from adapters.games.chess.position import ChessPosition
from explain.errors import EvaluatorError
from explain.evaluation import Failure, Request, Result
from tests.faults.processes import survivors

GOOD = Request(ChessPosition.from_fen(chess.STARTING_FEN))
CURSED = Request(ChessPosition.from_fen("4k3/8/8/8/8/8/4P3/4K3 w - - 0 77"))
ENDLESS = GOOD._replace(top=1, effort=1e9)


def children():
    return set(psutil.Process().children(recursive=True))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "exited with status 3: out of luck"),
        ("error", "reported: error bad position"),
        ("hang", "hung"),
        ("endless line", "a line of more than"),
    ],
)
def test_a_fault_costs_one_position(open_pool, faulty, monkeypatch, fault, reason):
    pool = open_pool(*faulty(fault))
    with monkeypatch.context() as patch:
        if fault == "hang":
            patch.setattr(uci_client, "SILENCE_SECONDS", 0.5)
        (failure,) = pool.evaluate([CURSED], lambda: False)
    assert isinstance(failure, Failure) and reason in failure.reason
    assert isinstance(next(pool.evaluate([GOOD], lambda: False)), Result)


def test_noise_is_neither_believed_nor_shown(open_pool, faulty, stockfish, capfd):
    noisy, quiet = (next(open_pool(*words).evaluate([CURSED], bool)) for words in (faulty("noise"), [stockfish]))
    assert noisy[1:] == quiet[1:]
    assert capfd.readouterr() == ("", "")


def test_an_engine_that_cannot_start_is_an_error(open_pool, tmp_path):
    before = children()
    with pytest.raises(EvaluatorError, match="cannot start absent"):
        open_pool(str(tmp_path / "absent"))
    with pytest.raises(EvaluatorError, match="exited with status 1: no licence"):
        open_pool(sys.executable, "-c", "raise SystemExit('no licence')")
    assert children() <= before


def test_options_that_cannot_work_are_an_error(open_pool, stockfish, program):
    with pytest.raises(EvaluatorError, match="ERROR"):
        open_pool(stockfish, options=(("EvalFile", "absent.nnue"),))
    with pytest.raises(EvaluatorError, match="set to play atomic"):
        open_pool(program("fairy-stockfish"), options=(("UCI_Variant", "atomic"),))


def test_stopping_ends_endless_searches_and_leaves_no_trace(open_pool, stockfish):
    pool = open_pool(stockfish, processes=2)
    (before,) = pool.evaluate([GOOD], lambda: False)
    stop = threading.Event()
    threading.Timer(0.2, stop.set).start()
    assert list(pool.evaluate([ENDLESS] * 50, stop.is_set)) == []

    answers = pool.evaluate([GOOD, *[ENDLESS] * 50], lambda: False)
    assert next(answers)[1:] == before[1:]
    answers.close()
    assert [result[1:] for result in pool.evaluate([GOOD] * 4, lambda: False)] == [before[1:]] * 4


def test_closing_ends_the_work_and_every_process(open_pool, faulty):
    before = children()
    pool = open_pool(*faulty("hang"))
    started = children() - before
    threading.Timer(0.2, pool.close).start()
    assert list(pool.evaluate([CURSED], lambda: False)) == []
    assert len(started) >= 2 and survivors(started) == []
    with pytest.raises(EvaluatorError, match="closed"):
        next(pool.evaluate([GOOD], lambda: False))


def test_an_engine_that_reads_nothing_dies_with_its_parent():
    script = (
        "import pathlib, sys; from adapters.support.processes import EngineCommand;"
        "from adapters.agents.engines.channel import Channel;"
        "words = (sys.executable, '-c', 'import time; time.sleep(600)');"
        "channel = Channel(EngineCommand(words, pathlib.Path.cwd())); print(flush=True); input()"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        started = psutil.Process(parent.pid).children(recursive=True)
        parent.kill()
    assert started and survivors(started) == []


def test_scarce_memory_means_one_process(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1 << 30))
    assert process_count(1 << 30) == 1
