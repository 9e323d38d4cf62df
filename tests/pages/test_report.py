"""Pages that need no server."""

import re
import tracemalloc
from dataclasses import replace
from pathlib import Path

import pytest

from engine_proxy import Explainer, InputError, Selection, Settings, review
from engine_proxy.service.log import Log, as_json
from engine_proxy.web.report import as_html, write_report
from tests.support.resources import ROOT

NAME = "</script><img src=x onerror=alert(1)> 李"
STORED = Path(__file__).parents[1] / "stored/0.1.0"


@pytest.fixture(scope="module")
def go_maps(tmp_path_factory):
    """By ply."""
    (path := tmp_path_factory.mktemp("games") / "wide.sgf").write_text(
        "(;SZ[9:7]KM[7];B[cd];W[gd];B[ec];W[fe];B[gc];W[hc])"
    )
    with Explainer(Settings(effort="quick")) as explainer:
        return {ply: explainer.explain(path, at=ply, move="played") for ply in (1, 2, 5)}


@pytest.fixture
def go_map(go_maps):
    return go_maps[5]


def test_a_review_holds_the_whole_game_and_its_addresses_last(player, stockfish, tmp_path):
    def write(mistakes):
        settings, chosen = Settings(engine=[stockfish], effort="quick"), Selection(mistakes=mistakes, player="black")
        return review([ROOT / "examples/first-game.pgn"], tmp_path, settings, selection=chosen).report.as_uri()

    page, requests = player.page, []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(write(1))
    player.awaits_words("4... Qe6??")
    assert len(player.moves()) == 12 and player.spot("a1")[0] > player.spot("h1")[0] and len(requests) == 1
    player.sees("#summary", re.compile("White.*Black.*1 blunder"))
    better = player.better().inner_text()
    player.better().hover()
    player.finds(better[-2:], "q")
    player.page.locator(".line", has_text="Played").get_by_text("5.Nxc7+").hover()
    player.finds("c7", "N")
    player.clicks("d5")
    player.sees("#words", re.compile("Without the white knight on d5.*Black would p"))
    player.finds("d5", None)
    player.presses("Escape", "t")
    player.clicks("a7", "a6")
    player.sees("#feedback", "4...a6 is not the stored answer")
    player.drags("f6", better[-2:])
    player.sees("#feedback", f"Yes! {better} is the best move")
    player.chooses("Back to the game")
    player.presses("Home", "ArrowRight")
    player.sees("#reasons", re.compile(r"1\.e4 is (a good|the best|one of the best) move"))
    player.chooses("4... Qe6", "#worst")
    page.wait_for_url(re.compile("move=8"))
    saved = page.url

    page.goto("about:blank")
    page.goto(f"{write(7)}#{saved.partition('#')[2]}")
    player.awaits_words("4... Qe6??")
    page.goto(f"{saved.partition('#')[0]}#1-1")
    player.awaits_words("3... Qf6")


@pytest.mark.parametrize(
    ("folder", "moves", "first"), [("review-chess", 7, "3... Nf6?"), ("review-go", 5, "C3?"), ("match", 3, "h3")]
)
def test_the_logs_of_the_first_release_show_whole_games(player, tmp_path, folder, moves, first):
    write_report(STORED / folder / "explanations.jsonl", tmp_path / "report.html")
    player.page.goto((tmp_path / "report.html").as_uri())
    player.awaits_words(first)
    assert len(player.moves()) == moves


def test_one_explanation_is_a_page_that_fits_a_phone(player, go_map, tmp_path):
    surrogate = replace(go_map, evaluator=replace(go_map.evaluator, kind="surrogate", name=NAME))
    (tmp_path / "a.html").write_text(as_html(surrogate), encoding="utf-8")
    player.page.set_viewport_size({"width": 360, "height": 700})
    player.page.goto((tmp_path / "a.html").as_uri())
    player.sees("#words", f"the surrogate network {NAME}")
    player.counts("#men g", 5)
    player.counts("img", 0)
    player.page.mouse.move(*player.spot("C4"))
    player.sees("#tip", "C4")
    assert player.page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_proxys_log_with_gaps_and_two_games(player, go_maps, tmp_path):
    log = Log(tmp_path / "log.jsonl")
    log.append(replace(go_maps[1], complete=False), NAME, 1)
    for ply, explanation in reversed(go_maps.items()):
        log.append(explanation, "two", ply)
        log.append(explanation, NAME, ply)
    log.append(replace(go_maps[5], method="other"), "two", 5)
    log.write({"id": "owed", "game_id": "three", "ply": 3, "pending": True})
    write_report(log.path, tmp_path / "report.html")
    player.page.goto((tmp_path / "report.html").as_uri())
    player.counts("#games option", 2)
    player.sees("#games", NAME)
    player.presses("Home", "ArrowRight")
    player.awaits_words("2. G4")
    assert "Incomplete" not in player.page.inner_text("#words") and len(player.moves()) == 3
    player.page.select_option("#games", index=1)
    player.sees("#heading", "two")
    player.chooses("6. H5", "#moves")
    player.counts("#men g", 6)
    player.chooses("other", "#words")


def test_the_reports_memory_does_not_follow_the_log(go_map, tmp_path):
    def peak(games):
        log = tmp_path / "log.jsonl"
        lines = (as_json({"id": str(n), "game_id": str(n), "ply": 5, **go_map.to_record()}) for n in range(games))
        log.write_text("\n".join(lines))
        tracemalloc.start()
        write_report(log, tmp_path / "report.html")
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(150) - peak(15) < 135 * 1500  # An entry in the index, where a record is ten times that.


@pytest.mark.parametrize(("text", "cause"), [("", "no finished"), ('{"id": "a", "format": 1}', "cannot be shown")])
def test_a_bad_log_leaves_the_old_report(tmp_path, text, cause):
    (tmp_path / "log").write_text(text)
    (tmp_path / "old.html").write_text("old")
    with pytest.raises(InputError, match=cause):
        write_report(tmp_path / "log", tmp_path / "old.html")
    assert (tmp_path / "old.html").read_text() == "old"
