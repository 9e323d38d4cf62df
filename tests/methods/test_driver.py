"""Batches, the cache, budgets and cancellation."""

import json

import numpy as np
import pytest

from explain.driver import Driver
from explain.errors import InputError
from explain.evaluation import Result
from explain.explanation import NOT_REACHED, Explanation
from explain.method import Question
from explain.result_cache import ResultCache
from tests.support.table_game import TableEvaluator, TablePosition

QUESTION = Question(TablePosition.with_edits([20, 15], [[number, 15] for number in range(10)]), 0)


def test_requests_are_batched_and_reused_between_methods():
    driver = Driver(evaluator := TableEvaluator())
    first = driver.explain(QUESTION, "sarfa")
    driver.explain(QUESTION, "iyer")
    assert evaluator.batches == [4, 4, 3]
    assert (first.complete, first.evaluations, first.untested) == (True, 11, {})


def test_stopping_gives_the_points_reached_so_far():
    evaluator = TableEvaluator()
    found = Driver(evaluator).explain(QUESTION, "iyer", stopped=lambda: len(evaluator.batches) == 1)
    assert not found.complete
    assert found.raw == {"o0": 20, "o1": 19, "o2": 18}
    assert found.untested == {f"o{number}": NOT_REACHED for number in range(3, 10)}


def test_a_spent_budget_ends_the_work():
    found = Driver(TableEvaluator()).explain(QUESTION, "iyer", seconds=1e-9)
    assert not found.complete
    assert found.evaluations < 11


def test_partial_maps_grow():
    sizes = []
    Driver(TableEvaluator()).explain(QUESTION, "iyer", on_progress=lambda p: sizes.append(len(p.partial().scores)))
    assert sizes == list(range(11))


def test_a_failed_edit_is_untested_and_tried_again_next_time():
    question = Question(TablePosition.with_edits([2, 1], [[TableEvaluator.FAILS, 1], [0, 1]]), 0)
    driver = Driver(evaluator := TableEvaluator())
    assert driver.explain(question, "iyer").untested == {"o0": "no answer"}
    driver.explain(question, "iyer")
    assert evaluator.batches == [3, 1]


def test_the_cache_drops_what_was_used_longest_ago():
    cache, result = ResultCache(max_bytes=100_000), Result(np.zeros(10_000, np.float32))
    cache.put("a", result)
    cache.put("b", result)
    cache.get("a")
    cache.put("c", result)
    assert [cache.get(key) is not None for key in "abc"] == [True, False, True]


def test_a_record_gives_the_explanation_back():
    found = Driver(TableEvaluator()).explain(QUESTION, "paper")
    record = json.loads(json.dumps(found.to_record(), allow_nan=False))
    assert Explanation.from_record(record) == found
    with pytest.raises(InputError, match="format 2"):
        Explanation.from_record(record | {"format": 2})
