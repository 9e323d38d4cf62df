"""The men of Xiangqi, as the mover sees them."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.family import BoardSize, Compact

_MEN = np.frombuffer(b"KABNRCPkabnrcp", np.uint8)


class XiangqiEncoding(Encoding):
    """Seven planes for the mover and seven for the opponent. For Black the board is turned round.

    A move's place in the policy is 90 times its source plus its goal, with the points counted from the top left.
    """

    game, usual_size = "xiangqi", (9, 10)

    def __init__(self) -> None:
        self.inputs = {"planes": (len(_MEN), 10, 9)}

    def board_size(self, position: Any) -> BoardSize:
        return self.usual_size

    def compact(self, positions: Sequence[Any], history: bool, profile: str | None) -> Compact:
        cells = "".join(each.cells if each.red else each.cells[::-1].swapcase() for each in positions)
        return {"planes": np.frombuffer(cells.encode(), np.uint8).reshape(-1, 1, 10, 9) == _MEN[:, None, None]}

    def policy_size(self, size: BoardSize) -> int:
        return 90 * 90

    def policy_indices(self, position: Any) -> NDArray[np.intp]:
        return _indices(position.red)


@cache
def _indices(red: bool) -> NDArray[np.intp]:
    from adapters.games.xiangqi.state import MOVE_TABLE

    moves = np.array(MOVE_TABLE, np.intp)
    return np.asarray((moves if red else 89 - moves) @ np.array([90, 1]))
