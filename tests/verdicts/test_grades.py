import json
import random
import re

import pytest

from adapters.games.game import game_named
from adapters.games.reading import read_game
from engine_proxy import Explainer, Settings
from explain.analysis import FAULTS, Analysis, Option, Scale, human_chance
from tests.support.clients import run_proxy

STALEMATE_OR_MATE = "7k/8/5K2/8/8/8/8/6Q1 w"
FORK = "q3k3/8/8/3N4/8/8/5PPP/6K1 w"


def pawns(move, lead, mate=None):
    return Option((move,), lead, human_chance(lead), lead, mate)


@pytest.mark.parametrize(
    ("move", "other", "grade"),
    [
        (pawns("a", 0.3), pawns("b", 0.3), "best"),
        (pawns("a", -0.5), pawns("b", 0), "good"),
        (pawns("a", -0.6), pawns("b", 0), "inaccuracy"),
        (pawns("a", -1.2), pawns("b", 0), "mistake"),
        (pawns("a", -1.8), pawns("b", 0), "blunder"),
        (pawns("a", 12), pawns("b", 20), "good"),
        (pawns("a", 15), pawns("b", 40, 1), "mistake"),
        (pawns("a", -40, -2), pawns("b", -15), "mistake"),
        (pawns("a", -40, -1), pawns("b", -40, -9), "mistake"),
        (pawns("a", -40, -1), pawns("b", -40, -3), "good"),
        (pawns("a", 40, 3), pawns("b", 40, 1), "good"),
    ],
)
def test_chess_is_graded_by_a_humans_chances(move, other, grade):
    assert Analysis(move, other, Scale("pawns"), 1).grade == grade
    assert human_chance(1.5) == pytest.approx(0.6347, abs=1e-4)


@pytest.mark.parametrize(
    ("win", "lead", "grade"),
    [(0.99, 38, "good"), (0.99, 36, "inaccuracy"), (0.99, 33, "mistake"), (0.99, 27, "blunder"), (0.8, 39, "blunder")],
)
def test_a_one_sided_game_of_go_is_graded_in_points(win, lead, grade):
    assert Analysis(Option(("a",), 0, win, lead), Option(("b",), 0, 0.99, 40), Scale("points"), 1).grade == grade


def test_a_search_sees_the_repetition(chess_explainer, shared):
    found = chess_explainer.explain(shared / "awkward/threefold.pgn", at=8, move="played").assessment
    assert found["grade"] == "best" and abs(found["lead"]) < 0.05 and found["rival"]["lead"] < -2


@pytest.mark.parametrize(("clock", "is_drawn"), [(0, False), (98, True)])
def test_a_search_sees_the_fifty_move_count(clock, is_drawn, chess_explainer):
    found = chess_explainer.explain(f"8/8/3k4/8/8/8/1R6/K7 w - - {clock} 90", move="Rb4").assessment
    assert (abs(found["win"] - 0.5) < 0.02) == is_drawn


@pytest.mark.parametrize("model", [None, "models/maia-1900.pb.gz"])
def test_a_network_knows_what_ends_the_game(model, shared):
    with Explainer(Settings(model=model and str(shared / model), device="cpu")) as explainer:
        found = explainer.explain(STALEMATE_OR_MATE, move="Qg6", versus="Qg7")
        drawn = explainer.explain(shared / "awkward/threefold.pgn", at=8, move="played")
    assert found.assessment["grade"] == "blunder" and found.assessment["move"]["win"] == 0.5
    assert found.reasons[0] == "1.Qg6 is a blunder: it misses mate in 1 with 1.Qg7#."
    assert drawn.assessment["move"]["win"] == 0.5


def test_the_moves_that_release_one_misjudged(chess_explainer, shared):
    """By case number: whether a deep search finds fault with the move."""
    cases = [json.loads(line) for line in (shared / "data/chess-faults.jsonl").read_text().splitlines()]
    for number, is_fault in {
        9: True,
        10: True,
        11: True,
        12: False,
        16: False,
        18: True,
        19: False,
        20: False,
        24: True,
    }.items():
        case = cases[number - 1]
        found = chess_explainer.explain(case["fen"], move=case["move"], versus=case["versus"])
        assert (found.assessment["grade"] in FAULTS) == is_fault, (number, found.reasons)


def test_effort_sizes_the_search_and_an_idle_setting_says_so(stockfish):
    def record(*flags):
        return json.loads(run_proxy("explain", FORK, "--json", *flags, "--", stockfish).stdout)

    quick, deep = record("--effort", "quick"), record("--effort", "deep", "--depth", 12, "--visits", 5)
    assert deep["assessment"]["effort"] == 16 * quick["assessment"]["effort"]
    assert quick["evaluator"]["notice"] is None
    assert "no effect: visits, depth; --effort" in deep["evaluator"]["notice"]
    published = record("--method", "iyer", "--depth", 3, "--effort", "quick")["evaluator"]
    assert published["notice"] is None and published["settings"]["depth"] == 1


def test_an_agent_without_chances_is_never_sure_of_a_mistake():
    with Explainer(
        Settings(effort="deep"), agent=lambda board: {move: 50.0 * (move == "d5c7") for move in board.moves}
    ) as explainer:
        found = explainer.explain(FORK, move="h3")
    assert found.assessment["grade"] == "inaccuracy" and "how strongly the agent prefers 1.Nc7+" in found.reasons[0]
    assert "no effect: effort" in found.evaluator.notice


def assert_consistent(found):
    said, text = found.assessment, " ".join(found.reasons)
    move, rival = said["move"], said.get("alternative") or said.get("rival")
    best = move if said["grade"] == "best" else rival
    assert (said["best"], said["win"], said["lead"]) == (best["move"], best["win"], best["lead"])
    assert (said["grade"] == "best") == (said["best"] == found.move) and move["move"] == found.move
    assert said.get("mate_in") == move.get("mate_in")
    if said["grade"] in FAULTS:
        assert said["grade"] in found.reasons[0] and not re.search("(the best|a good) move", text)
        assert move["win"] < rival["win"] or move["lead"] < rival["lead"]
    else:
        assert not re.search("inaccuracy|mistake|blunder", text)
        assert said["win"] - move["win"] < 0.05 or move["lead"] > said["lead"]
    options = [said[name] for name in ("move", "rival", "alternative") if name in said]
    assert set(re.findall(r"\d+%", text)) <= {f"{each['win']:.0%}" for each in options}
    assert len({each["move"] for each in options}) == len({(each["move"], each["win"]) for each in options})
    for evidence in found.evidence.values():
        assert evidence.get("value_before", move["value"]) == pytest.approx(move["value"], abs=1e-3)
        assert evidence.get("win_before", move["win"]) == pytest.approx(move["win"], abs=1e-3)


@pytest.mark.parametrize(("game", "name"), [("chess", "chess-games.pgn"), ("go", "files/xmgt97.sgf")])
def test_nothing_in_an_explanation_contradicts_the_rest(game, name, shared, request):
    explainer, source, dice = request.getfixturevalue(f"{game}_explainer"), shared / "data" / name, random.Random(7)
    history, grades = read_game(str(source)), set()
    for turn, ply in enumerate(dice.sample(range(4, 54), 12)):
        position = game_named(game).referee.replay(history.at(ply))[-1]
        legal = [position.move_name(move) for move in position.legal.nonzero()[0]]
        move = [history.move_at(ply), dice.choice(legal), None][turn % 3]
        versus = dice.choice([None, dice.choice(legal)]) if move else None
        found = explainer.explain(source, at=ply, move=move, versus=None if versus == move else versus)
        assert_consistent(found)
        grades.add(found.assessment["grade"])
    assert {"best", "blunder"} <= grades
