"""An evaluator whose action values come from searching with another."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace

import numpy as np

from adapters.agents.search.tree import Tree, search
from explain.evaluation import Evaluator, Failure, Request, Result
from explain.explanation import EvaluatorInfo

_TREES_AT_ONCE = 8
_WIDEST_GAP = 40.0
"""A forced mate would otherwise lie far beyond the scale of every other value."""


class SearchEvaluator:
    """A move's value is log(visits + prior), so that the policy is the search's own."""

    searches = False
    """Shares of visits cannot be compared between searches of different moves, so each search covers them all."""
    batch_size = 1024

    def __init__(self, evaluator: Evaluator, visits: int) -> None:
        self._evaluator, self._visits = evaluator, visits

    @property
    def info(self) -> EvaluatorInfo:
        info = self._evaluator.info
        settings = info.settings | {"values": "search", "visits": self._visits}
        return replace(info, unit="logit", temperature=1.0, settings=settings)

    def evaluate(
        self, requests: Sequence[Request], stopped: Callable[[], bool]
    ) -> Generator[Result | Failure, None, None]:
        for start in range(0, len(requests), _TREES_AT_ONCE):
            positions = [request.position for request in requests[start : start + _TREES_AT_ONCE]]
            trees = [Failure(position.ending) if position.ending else Tree(position) for position in positions]
            search([tree for tree in trees if isinstance(tree, Tree)], self._evaluator, self._visits, stopped)
            if stopped():
                return
            yield from (_result(tree) if isinstance(tree, Tree) else tree for tree in trees)

    def close(self) -> None:
        self._evaluator.close()


def _result(tree: Tree) -> Result:
    (best,), values = tree.candidates(1), tree.values()
    return Result(np.maximum(values - np.nanmax(values), np.float32(-_WIDEST_GAP)), best.win, best.lead, best.line)
