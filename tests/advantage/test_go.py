"""`advantage` with a real Go network."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.games.reading import read_game
from benchmarks.quality import breaker_stands_out, early_leaders
from benchmarks.quality_cases import Case, ladder_cases, places
from engine_proxy.render.text import describe_point, headline
from explain.driver import Driver
from explain.evaluation import Request
from explain.explanation import NOT_REACHED, SKIPPED, Explanation
from explain.method import Question
from tests.support.katago_files import write_network

FIGHT = """
    . . . . . . . . .
    . . . . . . . . .
    . . O . . . X . .
    . . . O . . . . .
    . . . X O X . . .
    . . . X O X . . .
    . . O O X X . . .
    . . . . . . . . .
    . . . . . . . . .
"""


@pytest.fixture(scope="module")
def ladder(shared):
    return next(ladder_cases())


@pytest.fixture(scope="module")
def ladder_map(network, ladder):
    return network.explain(Question(ladder.position, ladder.move), "advantage")


def test_a_ladder_shows_its_breaker_and_its_path(ladder_map):
    assert (ladder_map.move, ladder_map.role("D15")) == ("N4", "for") and ladder_map.scores["D15"] > 0.4
    assert all(ladder_map.role(point) == "open" and ladder_map.scores[point] > 0.2 for point in ("K7", "H9", "F11"))
    assert all(ladder_map.scores[point] < 0.05 for point in ("Q12", "Q17", "L15"))


def test_the_breaker_stands_out_where_sarfa_loses_it(network, ladder, ladder_map):
    assert breaker_stands_out(ladder, ladder_map.scores)
    assert not breaker_stands_out(ladder, network.explain(Question(ladder.position, ladder.move), "sarfa").scores)


def test_the_record_covers_the_board_in_few_evaluations_and_survives_json(ladder, ladder_map):
    assert sorted([*ladder_map.scores, *ladder_map.untested]) == sorted(places(ladder.position))
    assert ladder_map.complete and ladder_map.evaluations <= 368
    record = json.loads(json.dumps(ladder_map.to_record(), allow_nan=False))
    assert Explanation.from_record(record) == ladder_map


def test_the_evidence_can_be_checked(network, ladder, ladder_map):
    edited = next(edit.position for edit in ladder.position.edits(ladder.move) if edit.point == "D15")
    values = network.evaluate(Request(edited)).values
    evidence = ladder_map.evidence["D15"]
    assert evidence["probability"] == pytest.approx(np.exp(values[ladder.move]) / np.nansum(np.exp(values)), abs=1e-4)
    assert evidence["best"] == edited.move_name(int(np.nanargmax(values)))
    assert describe_point(ladder_map, "D15").startswith("Point D15: speaks for the move; it scores")


def test_the_leading_points_come_early(network, shared):
    position = read_game(str(shared / "data/games/cgos-406844.sgf"), 1).at(60).position()
    after_25, after_a_fifth = early_leaders(network, Case(position, network.best_move(position)), (25, 72))
    assert after_25 >= 6 and after_a_fifth >= 8


class OnAGpu:
    """Poses as one, and notes the size of each call."""

    searches, batch_size = False, 1024

    def __init__(self, driver):
        self.info, self.calls, self._driver = replace(driver.evaluator.info, device="webgpu"), [], driver

    def evaluate(self, requests, stopped):
        self.calls.append(len(requests))
        yield from (self._driver.evaluate(request) for request in requests)


@pytest.mark.parametrize(("ply", "versus"), [(30, None), (90, None), (150, "pass")])
def test_a_gpu_is_asked_for_the_same_map_in_one_long_call(network, shared, ask, ply, versus):
    position = read_game(str(shared / "data/games/cgos-406844.sgf"), 1).at(ply).position()
    move, gpu = position.move_name(network.best_move(position)), OnAGpu(network)
    in_rounds, at_once = (ask(driver, position, move, versus) for driver in (network, Driver(gpu, network.analyst)))
    assert at_once.complete and gpu.calls[0] == 1 and gpu.calls[1] > 300 and len(gpu.calls) == 2
    for part in ("scores", "raw", "untested", "evidence", "assessment"):
        assert getattr(at_once, part) == getattr(in_rounds, part)


def test_a_quick_map_follows_the_ladder_and_guesses_nothing(network, ladder, ladder_map):
    quick = network.explain(Question(ladder.position, ladder.move, effort=0.25), "advantage")
    assert quick.complete and quick.evaluations <= 200 and len(set(quick.top(10)) & set(ladder_map.top(10))) >= 9
    skipped = [point for point, reason in quick.untested.items() if reason == SKIPPED]
    assert (
        len(skipped) > 150
        and not quick.scores.keys() & skipped
        and any("quick map" in line for line in headline(quick))
    )
    assert all(quick.measured[point] == ladder_map.measured[point] for point in ("D15", "K7", "H9"))
    notable = {point for point, score in ladder_map.scores.items() if score >= 0.1}
    assert len(notable & quick.scores.keys()) >= 0.95 * len(notable)


def test_only_a_map_that_would_outlast_our_patience_becomes_a_quick_one(network, ladder, ladder_map):
    questions = (Question(ladder.position, ladder.move, patience=seconds) for seconds in (0, 3600))
    slow, fast = (network.explain(question, "advantage") for question in questions)
    assert slow.complete and SKIPPED in slow.untested.values() and slow.top(3) == ladder_map.top(3)
    assert slow.assessment["effort"] == ladder_map.assessment["effort"]
    assert fast.scores == ladder_map.scores


def test_a_stopped_map_marks_what_it_did_not_reach(network, go, ask):
    seen = []
    found = ask(Driver(network.evaluator), go(FIGHT), "E6", stopped=lambda: len(seen) >= 25, on_progress=seen.append)
    assert not found.complete and found.scores["E5"] > 0.1 and found.untested["A9"] == NOT_REACHED


def test_versus_is_antisymmetric(network, go, ask):
    capture, elsewhere = ask(network, go(FIGHT), "E6", "G3"), ask(network, go(FIGHT), "G3", "E6")
    assert capture.raw == pytest.approx({point: -raw for point, raw in elsewhere.raw.items()}, abs=1e-3)
    assert (capture.role("E5"), elsewhere.role("E5")) == ("for", "against")
    assert capture.assessment["margin"]["lead"] > 5 and capture.assessment["margin"]["win"] > 0.2


def test_a_disliked_mistake_needs_no_caveat(network, go, ask):
    found = ask(network, go(FIGHT), "A1", chosen_by="engine")
    assert {"mistake", "disliked"} <= set(found.assessment["verdicts"])
    assert len(headline(found)) == 2


def test_a_map_with_nothing_to_show_stays_pale(network, go, ask):
    found = ask(network, go(FIGHT), "J9")
    assert np.median(list(found.scores.values())) < 0.05
    assert max(ask(network, go(FIGHT), "J9", method="sarfa").scores.values()) == 1
    assert max(found.scores[point] for row in found.rows() for point, cell in row if cell != ".") < 0.25


def test_random_weights_give_another_map(network, go, ask, tmp_path):
    write_network(path := tmp_path / "random.bin.gz", 8)
    with closing(open_evaluator(Agent("go", model=path, device="cpu"))) as evaluator:
        trained, untrained = (ask(driver, go(FIGHT), "E6").scores for driver in (network, Driver(evaluator)))
    leaders = [point for point, score in trained.items() if score > 0.3 and point != "E6"]
    assert len(leaders) >= 3 and all(untrained[point] < trained[point] / 3 for point in leaders)
