"""What the Go coach says, with a real network, with GNU Go, and with an agent that knows no ownership."""

import json
import random
import re
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.coach import Lesson
from adapters.games.go.coach import COACH
from adapters.games.go.rules import RULE_SETS
from adapters.games.reading import read_game
from adapters.support.processes import EngineCommand
from benchmarks import stakes
from engine_proxy import Explainer, Settings
from explain.analysis import Analysis, Option, Scale
from explain.explanation import Explanation
from tests.support.go_games import drawn, game, play_randomly
from tests.support.lessons import lesson_of

GROUP = "A2 B2 C2 D2 E2 A1 E1"
"""Three points in a row, so that C1 decides."""
WALL = "A3 B3 C3 D3 E3 F3 F2 F1 C7"
FIGHT = "......... ......... ..O...X.. ...O..... ...XOX... ...XOX... ..OOXX... ......... ........."


@pytest.fixture(scope="module")
def network(small_network):
    with closing(open_driver(Agent("go", model=small_network, device="cpu"))) as driver:
        yield driver


def corner(to_move="black"):
    return game(black=f"{GROUP} G7 G6 F8 H5", white=WALL, rules="japanese", komi=0, to_move=to_move)


def told(driver, history, move, versus=None):
    return COACH.tell(lesson_of(driver, history, move, versus))


def fates(found):
    return {(frozenset(stake["points"]), stake["fate"]) for stake in found["stakes"]}


def played(driver, shared, name, ply):
    record = read_game(str(shared / "data" / name))
    return told(driver, record.at(ply), record.move_at(ply))


def test_the_vital_point_lives_or_kills(network):
    living, killing = (told(network, corner(mover), "C1") for mover in ("black", "white"))
    assert re.match(
        r"It saves the 7 black stones at C2; about 1\d points change hands \w+ the lower left", living["story"][0]
    )
    assert living["story"][1] == "Otherwise White would kill them with C1." and living["threats"] == ["C1"]
    assert killing["story"][0].startswith("It kills the 7 black stones at C2")
    assert (fates(living), fates(killing)) == tuple({(frozenset(GROUP.split()), fate)} for fate in ("lives", "dies"))
    assert all(found["territory"][point] > 0.9 for found in (living, killing) for point in GROUP.split())
    assert "J9" not in living["territory"]


@pytest.mark.parametrize("move", ["B1", "pass"])
def test_a_fault_tells_the_fate_after_itself_and_the_remedy(network, move):
    found = told(network, corner(), move)
    assert re.match(r"It (leaves|lets White kill) the 7 black stones at \w2 (to die|with C1)", found["story"][0])
    assert found["story"][-1] == "C1, the better move, saves them."
    assert fates(found) == {(frozenset(GROUP.split()), "dies")} and found["territory"]["A2"] < -1


def test_a_fault_is_punished_by_the_reply_of_the_analysis(network):
    lesson = lesson_of(network, drawn(FIGHT), "A1")
    found, reply = COACH.tell(lesson), lesson.analysis.move.line[1]
    assert re.fullmatch(rf"It lets White save the \d white stones \w+ E5 with {reply}.", found["story"][0])
    assert found["threats"] == [reply]
    assert "E6, the better move, captures the 2 white stones at E5" in found["story"][-1]


@pytest.mark.parametrize(("versus", "called"), [("G3", "G3"), ("pass", "passing")])
def test_versus_says_what_differs(network, versus, called):
    found = told(network, drawn(FIGHT), "E6", versus)
    assert found["story"][0].startswith(f"Unlike {called}, it captures the 2 white stones at E5")
    fate_of = {point: fate for points, fate in fates(found) for point in points}
    assert [fate_of[point] for point in ("E4", "E5", "D4", "D5")] == ["dies", "dies", "lives", "lives"]


def test_without_ownership_or_time_less_is_said(network):
    lesson = lesson_of(network, drawn(FIGHT), "E6")
    blind = lesson._replace(evaluate=lambda asked: [each._replace(ownership=None) for each in network.results(asked)])
    for poorer in (blind, lesson._replace(evaluate=lambda asked: [None] * len(asked))):
        found = COACH.tell(poorer)
        assert found["story"][0] == "It captures the 2 white stones at E5."
        assert not found["stakes"] and "territory" not in found and "points" not in " ".join(found["story"])


def test_gnu_go_tells_life_and_death_by_its_dragons(gnugo):
    with closing(open_driver(Agent("go", EngineCommand((gnugo, "--mode", "gtp"), Path.cwd())))) as driver:
        right, wrong = (told(driver, corner(), move) for move in ("C1", "B1"))
    assert right["story"][0].startswith("It saves the 7 black stones")
    assert wrong["story"][0] == "It leaves the 7 black stones at C2 to die." and not wrong["threats"]


def test_the_last_pass_is_explained(network):
    settled = drawn(".XO.O XXOOO .XO.O XXOOO .XO.O", rules="japanese")
    assert told(network, settled, "pass")["story"] == ["Neither side has a move left that is worth a point."]


@pytest.mark.parametrize(
    ("name", "ply", "expected"),
    [
        ("games/cgos-407364.sgf", 30, "It captures the white stone on B6"),
        ("games/cgos-407999.sgf", 40, "but the white stone on D15 breaks the ladder"),
        ("games/cgos-407493.sgf", 43, "It escapes a ladder thanks to the white stone on D15"),
        ("files/handicap2.ngf", 126, "It wins the capturing race: the 3 black stones at N18 die"),
        ("files/handicap2.ngf", 101, "It is sente: if White ignores it, Black plays M17, which captures them"),
        (
            "files/test.gib",
            28,
            "extends along the side from the black stone on O3 and builds up Black's position on the lower",
        ),
    ],
)
def test_moves_of_real_games(network, shared, name, ply, expected):
    assert expected in " ".join(played(network, shared, name, ply)["story"])


@pytest.mark.parametrize(
    ("name", "ply", "false"),
    [
        ("games/cgos-407541.sgf", 52, "ladder"),  # A dead stone on the edge starts none.
        ("games/cgos-406844.sgf", 197, "kills"),  # Those stones are dead already.
        ("games/cgos-407384.sgf", 153, "kills"),
        ("files/xmgt97.sgf", 1, "sente"),  # On a small board, any reply is near.
        ("files/xmgt97.sgf", 32, "dying"),  # A forcing move only puts off the defence.
    ],
)
def test_what_is_not_so_is_not_said(network, shared, name, ply, false):
    story = played(network, shared, name, ply)["story"]
    assert story and false not in " ".join(story)


@pytest.mark.parametrize(("name", "ply"), [("407999", 151), ("407999", 89), ("407559", 136)])
def test_a_ladder_that_is_beside_the_point_is_not_named(katago, shared, name, ply):
    if not (model := next(Path(katago).resolve().parents[1].glob("etc/**/g170e-b10c128*.bin.gz"), None)):
        pytest.skip("conda-forge's KataGo has this network among its test files")
    with Explainer(Settings(model=model, device="cpu")) as explainer:
        found = explainer.explain(shared / f"data/games/cgos-{name}.sgf", at=ply, move="played")
    assert "has a ladder in its favour" not in " ".join(found.reasons)


def test_a_ladder_that_the_map_shows_is_named_though_the_move_is_elsewhere(small_network, shared):
    with Explainer(Settings(model=small_network, device="cpu")) as explainer:
        found = explainer.explain(shared / "data/games/cgos-407354.sgf", at=24, move="played")
    ladder = (
        "It has a ladder in its favour: the 3 black stones at G16 cannot be caught, thanks to the black stone on Q4."
    )
    assert found.move == "C15" and ladder in found.reasons
    assert any(motif["name"] == "ladder" and "Q4" in motif["points"] for motif in found.assessment["motifs"])


@pytest.mark.parametrize("number", [0, 2, 4])
def test_the_stakes_of_a_problem_are_found_from_either_side_of_the_board(network, number):
    for problem in (stakes.problems()[number], stakes.turned(stakes.problems()[number])):
        found = told(network, stakes.history_of(problem), problem["move"])
        assert stakes.outcome(problem, "move", found) == "Overlap by half or more"
        assert stakes.outcome(problem, "wrong", found) == "The opposite fate"


def random_lesson(network, seed):
    """Any move with any grade, which spares the search."""
    chance = random.Random(seed)
    size, rules = (
        [(2, 2), (3, 5), (5, 5), (7, 7), (9, 9), (25, 4), (13, 13)][seed // 12 % 7],
        chance.choice(list(RULE_SETS)),
    )
    history = play_randomly(game(size=size, rules=rules), chance.randrange(2 * size[0] * size[1]), seed)

    def option():
        line = play_randomly(history, chance.randint(1, 4), chance.random(), pass_rate=0.1)
        return Option(tuple(map(line.move_at, range(history.ply, line.ply))), 0, 0.5, chance.uniform(-9, 9))

    move, other, versus = option(), option(), option() if seed % 4 == 0 else None
    other, versus = (each if each and each.line[0] != move.line[0] else None for each in (other, versus))
    analysis = Analysis(move, other, Scale("points"), 1, versus)
    record = Explanation.unmapped("go", {}, move.line[0], analysis.as_assessment(), network.evaluator.info)
    return Lesson(history, history.position(), analysis, record, network.search, network.results, True)


def test_any_move_on_any_board_gets_a_well_formed_story(network):
    chance, sentences = random.Random(1), 0
    for seed in range(84):
        lesson = random_lesson(network, seed)
        if seed % 3 == 0:
            lesson = lesson._replace(
                evaluate=lambda asked: [chance.choice([each] * 5 + [None]) for each in network.results(asked)]
            )
        found, position = COACH.tell(lesson), lesson.position
        assert json.loads(json.dumps(found, allow_nan=False)) == found and len(found["story"]) <= 4
        assert all(re.fullmatch(r"[A-Z][\w ,:;'-]*[^ ,]\.", each) and "  " not in each for each in found["story"])
        stones = set(map(position.move_name, np.flatnonzero(list(position.stones))))
        points = [point for stake in found["stakes"] for point in stake["points"]]
        assert stones.issuperset(points) and len(set(points)) == len(points)
        ways = position.skipped(), position.play(position.parse_move(lesson.analysis.move.line[0]))
        assert all(
            any(name in map(way.move_name, np.flatnonzero(way.legal)) for way in ways) for name in found["threats"]
        )
        sentences += len(found["story"])
    assert sentences > 50
