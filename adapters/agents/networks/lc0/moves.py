"""lc0's 1858 moves, from the mover's side, and where each kind of policy keeps them. A square is 8 * rank + file."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

POLICY_SIZE = 1858
_DIRECTIONS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
_JUMPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))
_STEPS = [(files * length, ranks * length) for files, ranks in _DIRECTIONS for length in range(1, 8)] + list(_JUMPS)
_PLANE_OF_STEP = {step: plane for plane, step in enumerate(_STEPS)}


class PolicyMove(NamedTuple):
    source: int
    target: int
    promotion: str = ""
    """Empty for a knight too."""

    @property
    def step(self) -> tuple[int, int]:
        return self.target % 8 - self.source % 8, self.target // 8 - self.source // 8


@cache
def policy_moves() -> tuple[PolicyMove, ...]:
    pairs = [PolicyMove(source, target) for source in range(64) for target in range(64)]
    plain = [move for move in pairs if move.step in _PLANE_OF_STEP]
    promoting = [move for move in plain if move.source // 8 == 6 and move.step in ((-1, 1), (0, 1), (1, 1))]
    return (*plain, *(move._replace(promotion=piece) for move in promoting for piece in "qrb"))


def convolution_places() -> NDArray[np.int64]:
    """In planes that are flattened as [kind of step, source]."""

    def plane(move: PolicyMove) -> int:
        if move.promotion:
            return len(_STEPS) + 3 * (move.step[0] + 1) + "rbq".index(move.promotion)
        return _PLANE_OF_STEP[move.step]

    return np.array([64 * plane(move) + move.source for move in policy_moves()], np.int64)


def pair_places() -> NDArray[np.int64]:
    """In a table that is flattened as [source, target]."""
    return np.array([64 * move.source + move.target for move in policy_moves()], np.int64)
