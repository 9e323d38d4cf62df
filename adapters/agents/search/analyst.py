"""The search behind a verdict, for an agent that only evaluates: our own tree, on the real game."""

from collections.abc import Callable, Sequence
from itertools import groupby

import numpy as np

from adapters.agents.search.tree import Tree, search
from adapters.agents.wrapper import Wrapper
from adapters.games.game import game_named
from explain.evaluation import Answers, Evaluator, Failure, Request, Result

VISITS = 8
"""At effort 1."""
_TREES_AT_ONCE = 16


class Analyst(Wrapper):
    """Its action values are chances, and only the best move gets one."""

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator, {})
        self.searches, self.batch_size = True, _TREES_AT_ONCE

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for effort, group in groupby(requests, lambda request: request.effort):
            trees = list(map(_plant, group))
            growing = [tree for tree in trees if isinstance(tree, Tree)]
            search(growing, self.inner, round(VISITS * effort), stopped, shows_past=True)
            if stopped():
                return
            yield from (_result(tree) if isinstance(tree, Tree) else tree for tree in trees)


def _plant(request: Request) -> Tree | Failure:
    position = request.position
    if position.ending:
        return Failure(position.ending.reason)
    *earlier, position = game_named(position.game).referee.replay(request.history) if request.history else [position]
    return Tree(position, earlier, request.moves or ())


def _result(tree: Tree) -> Result:
    (best,), values = tree.candidates(1), np.full(len(tree.position.legal), np.nan, np.float32)
    win, lead = tree.outlook(best)
    values[best.move] = win
    mate = best.mate and int(np.sign(best.mate)) * ((abs(best.mate) + 1) // 2)
    return Result(values, win, lead, best.line, mate)
