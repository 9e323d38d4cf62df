"""NoGo, as training sees it."""

import numpy as np

from adapters.games.go.schooling import GoSchooling
from adapters.games.nogo.history import NoGoHistory
from adapters.games.schooling import Schooling
from explain.position import Position


class NoGoSchooling(Schooling):
    encoding = "nogo"
    result_pattern = GoSchooling.result_pattern
    decided = 0.0

    def start(self, side: int, komi: float) -> Position:
        return NoGoHistory(side, side).position()

    def varied_start(self, side: int, random: np.random.Generator) -> Position:
        return self.start(side, 0)

    def longest_game(self, position: Position) -> int:
        return len(position.legal)


SCHOOLING = NoGoSchooling()
