"""Chooses moves, in either game and for either protocol. Nothing heavy is imported until it has to think."""

import math
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from adapters.games.game import game_named
from engine_proxy.config.builtin_agent import MOST_VISITS
from explain.errors import EvaluatorError

if TYPE_CHECKING:
    import numpy as np

    from adapters.agents.search.tree import Tree
    from explain.evaluation import Evaluator
    from explain.position import Position

_BATCH_SECONDS = 0.05
_SPARE_SECONDS = 0.05
_IDLE_SECONDS = 0.01


@dataclass
class Allowance:
    """Another thread may change them during a search."""

    visits: int = MOST_VISITS
    deadline: float = math.inf
    """By `time.monotonic`."""
    open_ended: bool = False
    """While this is set the other limits wait, and only being stopped ends the search."""


def time_for_move(left: float, moves: int, increment: float = 0.0) -> float:
    """Seconds to spend, out of those left for this many moves."""
    return max(0.0, min(left / moves + increment, left / 2) * 0.9 - _SPARE_SECONDS)


class Thinker:
    may_resign = True

    def __init__(
        self,
        open_evaluator: Callable[[], "Evaluator"],
        *,
        visits: int = 100,
        temperature: float = 0.0,
        seed: int | None = None,
    ) -> None:
        self.visits, self.temperature, self._seed = visits, temperature, seed
        self._open, self._opening = open_evaluator, threading.RLock()
        self._evaluator: Evaluator | None = None

    @property
    def evaluator(self) -> "Evaluator":
        with self._opening:
            if self._evaluator is None:
                from adapters.agents.lookahead import Lookahead

                opened = self._open()
                self._evaluator = opened if getattr(opened, "has_policy", True) else Lookahead(opened, 0)
            return self._evaluator

    @cached_property
    def random(self) -> "np.random.Generator":
        import numpy as np

        return np.random.default_rng(self._seed)

    def warm_up(self, game: str) -> None:
        """Loads and compiles what the first move would otherwise wait for. Raises if the network cannot be opened."""
        with self._opening:
            evaluator = self.evaluator
            from adapters.agents.search.tree import Tree, search

            # A network may refuse the usual board, and still play on its own.
            with suppress(EvaluatorError):
                search([Tree(game_named(game).start.position())], evaluator, 1, lambda: False)

    def think(
        self,
        positions: Sequence["Position"],
        limits: Allowance,
        moves: Collection[int] = (),
        stopped: Callable[[], bool] = lambda: False,
        report: Callable[["Tree"], None] = lambda tree: None,
        interval: float = math.inf,
    ) -> "Tree":
        """Searches the last of a game's positions, reporting at this interval in seconds."""
        evaluator = self.evaluator
        from adapters.agents.search.tree import Tree, grow

        tree, started = Tree(positions[-1], positions[:-1], moves), time.monotonic()
        reported = started
        grow([tree], evaluator, 0)
        while not stopped():
            now, visits = time.monotonic(), MOST_VISITS if limits.open_ended else min(limits.visits, MOST_VISITS)
            each = (now - started) / (tree.visits + 1)
            finished = tree.solved or tree.visits >= visits
            if not limits.open_ended and (finished or now + each >= limits.deadline):
                break
            if finished:
                time.sleep(_IDLE_SECONDS)
            elif limits.open_ended or limits.deadline < math.inf:
                # Smaller batches keep a slow network punctual. Without a clock, the result must not depend on speed.
                room = _BATCH_SECONDS if limits.open_ended else min(_BATCH_SECONDS, limits.deadline - now)
                grow([tree], evaluator, min(visits, tree.visits + 1 + int(room / max(each, 1e-6))))
            else:
                grow([tree], evaluator, visits)
            if time.monotonic() >= reported + interval:
                report(tree)
                reported = time.monotonic()
        return tree

    def choose(self, tree: "Tree") -> int:
        from adapters.agents.search.policy import draw

        return draw(tree.values(), self.temperature, self.random) if self.temperature else tree.candidates(1)[0].move
