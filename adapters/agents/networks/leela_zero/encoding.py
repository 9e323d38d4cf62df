"""The stones of the latest eight boards, and who is to move."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.family import Compact
from adapters.agents.networks.go_encoding import GoEncoding

if TYPE_CHECKING:
    from adapters.games.go.position import GoPosition

BOARDS = 8
PLANES = 2 * BOARDS + 2
WHITE_TO_MOVE = PLANES - 1


class AlphaGoZeroEncoding(GoEncoding):
    """The mover's stones and the opponent's for each board, latest first; then ones if Black is to move."""

    def __init__(self) -> None:
        self.inputs = {"planes": (2 * BOARDS + 1, "height", "width")}

    def compact(self, positions: Sequence["GoPosition"], history: bool, profile: str | None) -> Compact:
        own, enemy, black = _stones(positions, history)
        pairs = np.stack([own, enemy], axis=2).reshape(len(own), -1, *own.shape[2:])
        return {"planes": np.concatenate([pairs, black], axis=1)}


class LeelaZeroEncoding(GoEncoding):
    """The mover's eight boards, the opponent's, and a plane for each colour to move. The bottom row comes first."""

    def __init__(self) -> None:
        self.inputs = {"planes": (PLANES, "height", "width")}

    def compact(self, positions: Sequence["GoPosition"], history: bool, profile: str | None) -> Compact:
        own, enemy, black = _stones(positions, history)
        return {"planes": np.concatenate([own[:, :, ::-1], enemy[:, :, ::-1], black, ~black], axis=1)}

    def policy_indices(self, position: "GoPosition") -> NDArray[np.intp]:
        width, height = self.board_size(position)
        return np.append(np.arange(width * height).reshape(height, width)[::-1], width * height)


def _stones(positions: Sequence["GoPosition"], history: bool) -> tuple[NDArray[np.bool_], ...]:
    """The mover's stones and the opponent's, as [position, age, y, x], and a plane that is 1 if Black moves."""
    from adapters.games.go.board import BLACK, BOTH
    from adapters.games.go.stones import CODES

    width, height = positions[0].terms.grid
    boards = b"".join(_boards(position) if history else position.stones * BOARDS for position in positions)
    cells = np.frombuffer(boards, np.uint8).reshape(len(positions), BOARDS, height, width)
    movers = np.array([CODES[position.mover] for position in positions], np.uint8).reshape(-1, 1, 1, 1)
    own, enemy, black = cells == movers, cells == BOTH - movers, np.broadcast_to(movers == BLACK, cells[:, :1].shape)
    return own, enemy, black


def _boards(position: "GoPosition") -> bytes:
    """Boards from before the game are empty."""
    known = [position.stones, *(turn.stones for turn in position.past.recent[: BOARDS - 1])]
    return b"".join(known).ljust(BOARDS * len(position.stones), b"\0")
