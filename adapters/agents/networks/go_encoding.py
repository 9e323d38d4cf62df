"""What the encodings of the Go families share."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.family import BoardSize
from adapters.games.go.coordinates import MAX_SIZE


class GoEncoding(Encoding):
    """The policy has the order of the points in the planes, with the pass last."""

    game = "go"
    usual_size = (19, 19)
    is_symmetric = has_ownership = True

    def fits(self, size: BoardSize) -> bool:
        return all(2 <= side <= MAX_SIZE for side in size)

    def board_size(self, position: Any) -> BoardSize:
        width, height = position.terms.grid
        return width, height

    def policy_size(self, size: BoardSize) -> int:
        return size[0] * size[1] + 1

    def policy_indices(self, position: Any) -> NDArray[np.intp]:
        return np.arange(len(position.stones) + 1)

    def legal(self, positions: Sequence[Any]) -> NDArray[np.bool_]:
        positions[0].find_legal(positions)
        return super().legal(positions)
