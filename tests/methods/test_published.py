"""The published formulas, against values worked out by hand and with plain Python."""

import math
import random

import numpy as np
import pytest

from explain.driver import Driver
from explain.errors import EvaluatorError, InputError
from explain.method import Question
from tests.support.table_game import TableEvaluator, TablePosition

NAN = math.nan


def explain(method, before, occupied=(), empty=(), temperature=1.0, **question):
    position = TablePosition.with_edits(before, occupied, empty)
    return Driver(TableEvaluator(temperature)).explain(Question(position, 0, **question), method)


def logs(*weights):
    return [math.log(weight) if weight else NAN for weight in weights]


def test_paper_on_values_worked_out_by_hand():
    # The move falls from 1/2 to 1/5, and the others go from (1/2, 1/2) to (3/4, 1/4).
    found = explain(
        "paper", logs(2, 1, 1), occupied=[logs(1, 3, 1), logs(6, 1, 1)], empty=[logs(1, 2, 1), logs(2, 1, 1)]
    )
    kl = 0.75 * math.log(1.5) + 0.25 * math.log(0.5)
    assert found.evidence["o0"]["dp"] == pytest.approx(0.3, abs=1e-6)
    assert found.evidence["o0"]["KL"] == pytest.approx(kl, abs=1e-6)
    assert found.evidence["o0"]["K"] == pytest.approx(0.884320, abs=1e-6)
    assert found.raw == pytest.approx({"o0": 0.448014, "o1": 0, "e0": math.log(2) / 4, "e1": 0}, abs=2e-6)
    assert found.scores == {"o0": 1, "o1": 0, "e0": 1, "e1": 0}


def test_an_edit_that_makes_the_move_illegal_gets_the_top_score():
    edits = [logs(0, 1, 1), logs(1, 8, 8)]
    assert explain("sarfa", logs(8, 1, 1), edits).raw["o0"] == 1
    assert explain("iyer", logs(8, 1, 1), edits).raw == pytest.approx({"o0": math.log(8), "o1": math.log(8)})


def test_with_one_shared_move_nothing_changes():
    found = explain("paper", logs(1, 1, 0), occupied=[logs(5, 0, 1)], empty=[logs(5, 0, 1), logs(0, 0, 1)])
    assert found.raw == {"o0": 0, "e0": 0, "e1": 0}
    assert found.evidence["o0"]["K"] == 1


def test_equal_scores_scale_to_zero():
    assert explain("sarfa", logs(2, 1), [logs(1, 2)] * 2).scores == {"o0": 0, "o1": 0}


def test_importance_can_be_the_change_in_value():
    found = explain("sarfa", [1, 0, 0], [[4, 0, 0]], importance="value")
    assert found.raw["o0"] == pytest.approx(2 * 3 / (1 + 3))


def test_a_mate_gives_finite_scores():
    found = explain("paper", [40, -40, -40], [[-40, 40, -40]], [[-40, 40, 0]], temperature=0.05)
    assert found.raw["e0"] == pytest.approx(1600)
    assert found.evidence["o0"]["dp"] == 1


def plain_scores(before, after, temperature):
    def policy(values, moves):
        weights = {move: math.exp(values[move] / temperature) for move in moves}
        return {move: weight / sum(weights.values()) for move, weight in weights.items()}

    def kl(p, q):
        return sum(p[move] * math.log(p[move] / q[move]) for move in p)

    shared = [move for move in range(len(before)) if not math.isnan(before[move] + after[move])]
    p, q = policy(before, shared), policy(after, shared)
    dp, k = p[0] - q[0], 1 / (1 + kl(policy(after, shared[1:]), policy(before, shared[1:])))
    return {
        "sarfa": 2 * k * dp / (k + dp) if dp > 0 else 0,
        "iyer": before[0] - after[0],
        "greydanus": sum((p[move] - q[move]) ** 2 for move in shared) / 2,
        "threat": kl(p, q),
    }


@pytest.mark.parametrize("seed", range(20))
def test_random_values_agree_with_plain_python(seed):
    dice = random.Random(seed)
    moves, temperature = dice.randint(2, 30), dice.choice([0.5, 1, 3])

    def values():
        return [NAN if move and dice.random() < 0.2 else dice.gauss(0, 3) for move in range(moves)]

    before, edits = values(), [values() for _ in range(6)]
    expected = [plain_scores(before, after, temperature) for after in edits]
    for method in ("sarfa", "iyer", "greydanus"):
        found = explain(method, before, edits, edits, temperature)
        raw = np.array([scores[method] for scores in expected])
        assert [found.raw[f"o{n}"] for n in range(6)] == pytest.approx(raw, abs=1e-5)
        assert set(found.untested) == {f"e{n}" for n in range(6)}
        if np.ptp(abs(raw)) > 1e-3:
            scaled = (abs(raw) - abs(raw).min()) / np.ptp(abs(raw))
            assert [found.scores[f"o{n}"] for n in range(6)] == pytest.approx(scaled, abs=1e-3)
    paper = explain("paper", before, edits, edits, temperature)
    assert [paper.raw[f"o{n}"] for n in range(6)] == pytest.approx([s["sarfa"] for s in expected], abs=1e-5)
    assert [paper.raw[f"e{n}"] for n in range(6)] == pytest.approx([s["threat"] for s in expected], abs=1e-5)


def test_refusals():
    with pytest.raises(InputError, match="unknown method 'safra'"):
        explain("safra", [1, 0])
    with pytest.raises(InputError, match="compare"):
        explain("paper", [1, 0], versus=1)
    with pytest.raises(EvaluatorError, match="no answer"):
        explain("paper", [TableEvaluator.FAILS, 0], [[0, 1]])
