"""Verdicts that come from the engine's own analysis, or from its own search."""

from contextlib import closing

import pytest

from adapters.agents.evaluators import open_driver
from adapters.games.reading import read_game
from engine_proxy import Explainer, Settings
from engine_proxy.config.locate import locate_agent
from explain.evaluation import Request
from tests.agents.commands import wrapped
from tests.support.clients import Gtp, Uci

CAPTURE = "(;SZ[5]KM[0.5]AB[ac][bb][bd]AW[bc][dd][db]PL[B])"
SHARP = "fen b2r3r/k4p1p/p2q1np1/NppP4/3R1Q2/P4PPB/1PP4P/1K2R3 b - - 0 24"


def test_a_deeper_uci_analysis_outranks_ours(stockfish):
    with Uci.proxy([stockfish]) as proxy:
        proxy.search(SHARP, "nodes 500")
        assert "analysed_by" not in proxy.explain()["assessment"]
        proxy.send("go nodes 400000")
        *lines, best = proxy.until("bestmove")
        said = proxy.explain()["assessment"]
        proxy.search(SHARP, "nodes 400000 searchmoves h8g8")
        restricted = proxy.explain()["assessment"]
    score = [line for line in lines if " pv " in line and "bound" not in line][-1].split(" cp ")[1].split()[0]
    assert (said["analysed_by"], said["grade"], said["best"]) == ("engine", "best", best.split()[1])
    assert said["lead"] == int(score) / 100
    assert "analysed_by" not in restricted and restricted["grade"] != "best"


@pytest.mark.parametrize("view", ["SIDETOMOVE", "BLACK"])
def test_a_deeper_gtp_analysis_outranks_ours_until_the_komi_changes(view, katago_command):
    with Gtp.proxy([*katago_command, "-override-config", f"reportAnalysisWinratesAs={view}"]) as proxy:
        proxy.do("boardsize 7", "komi 30", "play b D4", "kata-set-param maxVisits 200")
        move = proxy.ask("kata-genmove_analyze w 1000").split()[-1]
        said = proxy.explain()["assessment"]
        proxy.do("komi -30")
        later = proxy.explain()["assessment"]
    assert (said["analysed_by"], said["move"]["move"]) == ("engine", move) and said["win"] > 0.9 and said["lead"] > 10
    assert "analysed_by" not in later and later["win"] < 0.1


def test_katago_searches_for_the_verdict_when_its_network_is_out_of_sight(katago_command, tmp_path):
    (source := tmp_path / "game.sgf").write_text(CAPTURE)
    with Explainer(Settings(engine=wrapped(katago_command, tmp_path))) as explainer:
        found = explainer.explain(source, move="E1")
    said = found.assessment
    assert found.evaluator.kind == "engine" and said["grade"] == "blunder" and said["effort"] >= 12
    assert said["best"] != "E1" and len(said["move"]["line"]) > 2


@pytest.mark.parametrize("engine_is_faster", [True, False])
def test_the_faster_of_the_engine_and_our_tree_is_kept(engine_is_faster, katago_command, tmp_path):
    (source := tmp_path / "game.sgf").write_text(CAPTURE)
    request = Request(read_game(str(source)).position(), None, 1, 10)
    with closing(open_driver(locate_agent(Settings(engine=katago_command, device="cpu"), "go"))) as driver:
        (ours,) = driver.search([request])
        driver.try_spare(lambda: float(all(driver.search([request]))), 0.5 if engine_is_faster else 2)
        (kept,) = driver.search([request])
        assert driver.analyst.evaluator.info.kind == ("engine" if engine_is_faster else "network")
    assert kept.line[0] == ours.line[0] and kept.win == pytest.approx(ours.win, abs=0.15)
