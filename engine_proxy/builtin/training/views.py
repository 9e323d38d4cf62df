"""What a student sees of each encoding. Free of PyTorch, so that the processes that gather games start fast."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.family import BoardSize, Tensors
from adapters.agents.networks.katago import planes as plane
from adapters.agents.networks.lc0.moves import policy_moves
from adapters.agents.networks.symmetries import symmetries

KATAGO_PLANES = [*range(plane.BANNED + 1), plane.LADDERED, plane.LADDERING, plane.OWN_AREA, plane.ENEMY_AREA]

KATAGO_GLOBALS = [*range(5, 12), 18]
"""The komi, the rules, and the komi's parity."""


class Symmetries(NamedTuple):
    """One row for each, the identity first: where every point, and every entry of the policy, is taken from."""

    points: NDArray[np.intp]
    moves: NDArray[np.intp]


class View(Protocol):
    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        """The planes, all 0 or 1, and the further numbers that the network looks at. They hold no history.

        It only indexes its inputs, so that they may also be PyTorch's tensors.
        """

    def symmetries(self, size: BoardSize) -> Symmetries: ...


class _KataGoView:
    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        return inputs["planes"][:, KATAGO_PLANES], inputs["globals"][:, KATAGO_GLOBALS]

    def symmetries(self, size: BoardSize) -> Symmetries:
        width, height = size
        points = np.array([turn(np.arange(width * height).reshape(height, width)).ravel() for turn in symmetries(size)])
        return Symmetries(points, np.pad(points, ((0, 0), (0, 1)), constant_values=width * height))


class _NoGoView(_KataGoView):
    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        return inputs["planes"], inputs["globals"]


class _Lc0View:
    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        """The pieces, and the castling rights."""
        return inputs["planes"][:, :12], inputs["planes"][:, 104:108, 0, 0]

    def symmetries(self, size: BoardSize) -> Symmetries:
        """The board as it is, and with its files reversed."""
        index = {move: place for place, move in enumerate(policy_moves())}
        mirrored = [index[move._replace(source=move.source ^ 7, target=move.target ^ 7)] for move in index]
        return Symmetries(np.array([np.arange(64), np.arange(64) ^ 7]), np.array([list(index.values()), mirrored]))


VIEWS: dict[str, View] = {"katago": _KataGoView(), "nogo": _NoGoView(), "lc0": _Lc0View()}
