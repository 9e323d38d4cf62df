"""The stones of NoGo, with what each move would take from either side."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from adapters.agents.networks.family import Compact
from adapters.agents.networks.go_encoding import GoEncoding

PLANES, GLOBALS = 23, 5
_COUNTED = [5, 6, 16, 17]
"""The planes of the legal moves, and of those that the other side may not play."""


class NoGoEncoding(GoEncoding):
    game, usual_size, has_ownership = "nogo", (9, 9), False

    def __init__(self) -> None:
        self.inputs = {"planes": (PLANES, "height", "width"), "globals": (GLOBALS,)}

    def compact(self, positions: Sequence[Any], history: bool, profile: str | None) -> Compact:
        from adapters.games.go.board import workspace
        from adapters.games.go.stones import CODES
        from adapters.games.nogo.board import fill_planes

        grid = positions[0].terms.grid
        positions[0].find_legal(positions)
        stones, allowed = grid.stacked([each.stones for each in positions]), np.array([p.players for p in positions])
        movers = np.array([CODES[each.mover] for each in positions], np.uint8)
        planes = np.zeros((len(positions), PLANES, grid.size), np.uint8)
        fill_planes(workspace(*grid), stones, movers, allowed, planes, np.empty(5, np.int64))
        own, own_alone, _, other_alone = planes[:, _COUNTED].sum(axis=2, dtype=np.float32).T
        shared = own - own_alone
        numbers = [(own_alone - other_alone) / 2, own_alone / 10, other_alone / 10, shared / 40, shared % 2]
        return {"planes": planes.reshape(-1, PLANES, grid.height, grid.width), "globals": np.stack(numbers, axis=1)}
