"""Any evaluator as a player, through the tree search."""

import math
import time

import numpy as np

from adapters.agents.contestant import Contestant, Limits, Prompt, Reply
from adapters.agents.search.policy import draw
from adapters.agents.search.tree import Tree, search
from adapters.games.game import game_named
from adapters.records.history import History
from explain.evaluation import Evaluator

_MOST_VISITS = 100_000
"""Bounds the memory of a search that only time limits."""


class TreePlayer(Contestant):
    """With no limit at all it plays the evaluator's own choice, without a search."""

    def __init__(self, evaluator: Evaluator, limits: Limits, temperature: float) -> None:
        self._evaluator, self._limits, self._temperature = evaluator, limits, temperature
        self.close = evaluator.close

    def begin(self, history: History, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def choose(self, turn: Prompt) -> Reply:
        *earlier, position = turn.positions
        seconds = self._limits.move_time or math.inf
        if clock := turn.clocks.get(position.mover):
            share = clock.left / game_named(position.game).referee.moves_left(position)
            seconds = min(share + clock.increment, clock.left / 2)
        visits = self._limits.visits
        if visits is None:
            visits = 0 if seconds == math.inf else _MOST_VISITS
        tree, deadline = Tree(position, earlier), time.monotonic() + 0.9 * seconds
        search([tree], self._evaluator, visits, lambda: time.monotonic() > deadline or turn.overdue())
        move = draw(tree.values(), self._temperature, self._random)
        win = next(candidate.win for candidate in tree.candidates() if candidate.move == move)
        # The search puts exactly one half where the agent gives no chance.
        return Reply(position.move_name(move), None if win == 0.5 else win)
