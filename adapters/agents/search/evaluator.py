"""An evaluator whose action values come from searching with another."""

from collections.abc import Callable, Sequence

import numpy as np

from adapters.agents.search.tree import Tree, search
from adapters.agents.wrapper import Wrapper
from explain.evaluation import Answers, Evaluator, Failure, Request, Result

_TREES_AT_ONCE = 8
_WIDEST_GAP = 40.0
"""A forced mate would otherwise lie far beyond the scale of every other value."""


class SearchEvaluator(Wrapper):
    """A move's value is log(visits + prior), so that the policy is the search's own."""

    def __init__(self, evaluator: Evaluator, visits: int) -> None:
        super().__init__(evaluator, {"values": "search", "visits": visits}, unit="logit", temperature=1.0)
        # Shares of visits cannot be compared between searches of different moves, so each search covers them all.
        self.searches, self.batch_size, self._visits = False, 1024, visits

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for start in range(0, len(requests), _TREES_AT_ONCE):
            positions = [request.position for request in requests[start : start + _TREES_AT_ONCE]]
            trees = [Failure(each.ending.reason) if each.ending else Tree(each) for each in positions]
            search([tree for tree in trees if isinstance(tree, Tree)], self.inner, self._visits, stopped)
            if stopped():
                return
            yield from (_result(tree) if isinstance(tree, Tree) else tree for tree in trees)


def _result(tree: Tree) -> Result:
    (best,), values = tree.candidates(1), tree.values()
    values = np.maximum(values - np.nanmax(values), np.float32(-_WIDEST_GAP))
    return Result(values, best.win, best.lead, best.line, ownership=tree.ownership)
