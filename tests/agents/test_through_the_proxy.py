"""Each engine with no readable network, explained as a GUI would ask."""

import pytest

from tests.agents.commands import ONLY_ANALYSIS, ONLY_GENMOVE, ONLY_LZ, leela_zero, wrapped
from tests.support.clients import Gtp, Uci

SMALL_GAME = ["boardsize 5", "komi 0.5", *(f"play {move}" for move in ["b A3", "w B3", "b B4", "w D4", "b B2", "w D2"])]
FORK = "fen q3k3/8/8/3N4/8/8/4P3/4K3 w - - 0 1"


@pytest.mark.parametrize(
    ("name", "hide", "quirk", "command"),
    [
        ("GNU Go", None, "", "all_move_values"),
        ("GNU Go", ONLY_GENMOVE, "", "genmove"),
        ("KataGo", "", "", "kata-raw-nn"),
        ("KataGo", ONLY_ANALYSIS, "", "kata-analyze"),
        ("KataGo", ONLY_LZ, "pachi", "lz-analyze"),
    ],
)
def test_a_go_engine(gnugo_command, katago_command, tmp_path, name, hide, quirk, command):
    engine = gnugo_command if name == "GNU Go" else katago_command
    if hide is not None:
        engine = [*wrapped(engine, tmp_path, hide, quirk), "-model", "/elsewhere/net.bin.gz"]
    with Gtp.proxy(engine, "--visits", "8", "--seconds", "100") as proxy:
        move = proxy.do(*SMALL_GAME, "genmove b")
        board = proxy.do("showboard")
        record = proxy.explain()
        assert proxy.do("showboard") == board
    evaluator = record["evaluator"]
    assert (record["move"], record["complete"], evaluator["kind"]) == (move, True, "engine")
    assert evaluator["name"].startswith(name) and command in evaluator["settings"]["reason"]
    assert max(record["scores"].values()) > 0
    assert all(reason == "suicide" or "resigns" in reason for reason in record["untested"].values())


def test_leela_zero_through_its_analysis(program, tmp_path):
    engine = wrapped(leela_zero(program("leelaz"), tmp_path), tmp_path)
    with Gtp.proxy(engine, "--visits", "5", "--method", "iyer") as proxy:
        proxy.do("play b D4", "play w Q16", "play b Q4")
        record = proxy.explain()
    assert record["evaluator"]["name"].startswith("Leela Zero") and record["evaluator"]["kind"] == "engine"
    assert record["complete"] and set(record["scores"]) == {"D4", "Q16", "Q4"} and 0 < record["assessment"]["win"] < 1


def test_a_surrogate_is_named_in_the_record_and_the_text(gnugo_command, small_network):
    with Gtp.proxy(gnugo_command, "--model", small_network) as proxy:
        proxy.do(*SMALL_GAME)
        assert proxy.explain()["evaluator"]["kind"] == "surrogate" and "surrogate" in proxy.do("explain")


@pytest.mark.parametrize(
    ("engine", "reason"),
    [
        ("ethereal-chess", "has no searchmoves"),
        ("fairy-stockfish", "MultiPV and searchmoves"),
        ("toga2", "a MultiPV of only 10 and no searchmoves"),
        ("gnuchess --uci", "no MultiPV and no searchmoves"),
    ],
)
def test_a_chess_engine(program, engine, reason):
    name, *arguments = engine.split()
    with Uci.proxy([program(name), *arguments], "--depth", "4", "--seconds", "100", "--method", "sarfa") as proxy:
        proxy.send("uci")
        proxy.until("uciok")
        assert proxy.search(FORK, "depth 5") == "d5c7"
        record = proxy.explain()
    settings = record["evaluator"]["settings"]
    assert (record["move"], record["complete"], record["evaluator"]["kind"]) == ("d5c7", True, "engine")
    assert reason in settings["reason"] and ("default_seconds" in settings) == ("no searchmoves" in reason)
    assert min(record["scores"]["a8"], record["scores"]["d5"]) > record["scores"]["e2"]
