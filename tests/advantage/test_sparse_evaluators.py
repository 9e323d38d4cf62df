"""Evaluators that say little: few values, no odds, no main line. Each follows a rule, so the right map is known."""

import json

import numpy as np
import pytest

from engine_proxy.render.text import describe_point, reasons, text_lines
from explain.driver import Driver
from explain.errors import EvaluatorError
from explain.evaluation import Failure, Result
from explain.explanation import EvaluatorInfo
from explain.methods import METHODS

BOARD = """
    . . . . .
    . X X . .
    . . . . .
    . . . O .
    . . . . .
"""
A5, B4, C4, C3, D2, E1 = 0, 6, 7, 12, 18, 24


class Scripted:
    batch_size = 64

    def __init__(self, values, *, searches=False, temperature=1.0):
        self._values, self.searches = values, searches
        self.info = EvaluatorInfo("engine", "scripted", temperature=temperature)

    def evaluate(self, requests, stopped):
        for request in requests:
            given, values = self._values(request.position), np.full(len(request.position.legal), np.nan, np.float32)
            if given is None:
                yield Failure("it crashed")
                continue
            for move, value in given.items():
                if request.position.legal[move] and (not self.searches or move in (request.moves or given)):
                    values[move] = value
            yield Result(values)


def chosen_only(position):
    return {C3 if position.stones[D2] and position.legal[C3] else A5 if position.legal[A5] else E1: 1.0}


def everything(likes_c3):
    return lambda position: dict.fromkeys(range(26), 0.0) | {C3: 6.0 * likes_c3(position)}


@pytest.mark.parametrize("method", METHODS)
def test_an_engine_that_gives_only_its_move(go, ask, method):
    found = ask(Driver(Scripted(chosen_only)), go(BOARD), "C3", method=method)
    assert found.scores["D2"] > 0.5 and found.scores["B4"] == 0 and found.evidence["D2"]["legal"]
    json.dumps(found.to_record(), allow_nan=False)
    assert "win" not in found.assessment and "illegal" not in describe_point(found, "D2")


def test_a_move_that_the_evaluator_never_valued_can_be_explained(go, ask):
    found = ask(Driver(Scripted(chosen_only)), go(BOARD), "A5", "C3")
    assert found.role("D2") == "against" and "disliked" in found.assessment["verdicts"]
    assert reasons(found)[-1] == "Without the white stone on D2, the agent would choose A5."


def test_the_temperature_sets_the_scale(go, ask):
    logits = everything(lambda position: position.stones[D2] > 0)
    returns = Scripted(lambda position: {move: value / 10 for move, value in logits(position).items()}, temperature=0.1)
    plain, scaled = (ask(Driver(evaluator), go(BOARD), "C3") for evaluator in (Scripted(logits), returns))
    assert plain.raw["D2"] == 6 and plain.scores["D2"] == 0.75 and scaled.scores == pytest.approx(plain.scores)


def test_a_chain_matters_although_no_one_stone_does(go, ask):
    evaluator = Scripted(everything(lambda position: not position.stones[B4] and not position.stones[C4]))
    found = ask(Driver(evaluator), go(BOARD), "C3")
    assert found.role("B4") == found.role("C4") == "against" and found.raw["B4"] == found.raw["C4"] == -1.5
    assert found.evidence["B4"]["edit"] == "remove the 2 black stones at C4"


def test_a_chain_counts_once_in_the_scores_and_is_measured_whole(go, ask):
    evaluator = Scripted(everything(lambda position: all(position.stones[point] for point in (B4, C4, D2))))
    found = ask(Driver(evaluator), go(BOARD), "C3")
    assert (found.raw["B4"], found.raw["C4"], found.raw["D2"]) == (3, 3, 6)
    assert found.measured["B4"] == found.measured["C4"] == 6
    assert found.evidence["B4"]["group"] == found.evidence["C4"]["group"] and "group" not in found.evidence["D2"]


def test_a_threat_is_told_from_a_point_that_must_stay_open(go, ask):
    def values(position):
        return everything(lambda position: not position.stones[A5])(position) | {
            E1 - 1: 12.0 * (position.stones[E1] > 0)
        }

    found = ask(Driver(Scripted(values)), go(BOARD), "C3")
    assert (found.role("A5"), found.scores["A5"], found.role("E1"), found.scores["E1"]) == ("open", 0.75, "threat", 0)
    assert "threats" not in found.assessment and found.evidence["E1"]["best"] == "D1"


def test_noise_is_not_scaled_up(go, ask):
    noise = np.random.default_rng(0)
    found = ask(Driver(Scripted(lambda position: dict(enumerate(noise.normal(0, 0.05, 26))))), go(BOARD), "C3")
    assert max(score for point, score in found.scores.items() if point != "C3") < 0.05
    assert any(line.startswith("No point matters much") for line in text_lines(found))


def test_a_go_search_that_fails_or_values_nothing_on_some_edits(go, ask):
    def values(position):
        if position.stones[A5] or position.stones[E1]:
            return None if position.stones[A5] else {}
        return everything(lambda position: position.stones[D2] > 0)(position)

    found = ask(Driver(Scripted(values, searches=True)), go(BOARD), "C3")
    assert found.untested == {"A5": "it crashed", "E1": "the search valued no move"} and found.complete
    assert found.top(2) == ["C3", "D2"] and found.role("D2") == "for"
    json.dumps(found.to_record(), allow_nan=False)


@pytest.mark.parametrize("searches", [False, True])
def test_failing_on_the_position_itself_is_an_error(go, ask, searches):
    with pytest.raises(EvaluatorError, match="could not be evaluated: it crashed"):
        ask(Driver(Scripted(lambda position: None, searches=searches)), go(BOARD), "C3")
