"""lc0's input formats."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.family import BoardSize, Compact
from adapters.agents.networks.lc0.moves import POLICY_SIZE

if TYPE_CHECKING:
    from adapters.games.chess.position import ChessPosition

PLANES = 112


class InputFormat(NamedTuple):
    castling_rooks: bool = True
    """Castling rights are shown as the squares of rooks."""
    canonical: bool = True
    """The board is turned to a standard orientation, and history stops at an irreversible move."""
    clock_scale: float = 0.01
    repetitions_only: bool = False
    shows_colour: bool = False
    """In a canonical format. The others always show it."""


INPUT_FORMATS = {
    1: InputFormat(castling_rooks=False, canonical=False, clock_scale=1),
    2: InputFormat(canonical=False, clock_scale=1),
    3: InputFormat(clock_scale=1),
    4: InputFormat(),
    5: InputFormat(repetitions_only=True),
    132: InputFormat(shows_colour=True),
    133: InputFormat(repetitions_only=True, shows_colour=True),
}


class Lc0Encoding(Encoding):
    game = "chess"
    usual_size = (8, 8)

    def __init__(self, input_format: InputFormat) -> None:
        self.inputs = {"planes": (PLANES, 8, 8)}
        self._format = input_format

    def board_size(self, position: "ChessPosition") -> BoardSize:
        return self.usual_size

    def compact(self, positions: Sequence["ChessPosition"], history: bool, profile: str | None) -> Compact:
        from adapters.agents.networks.lc0.planes import planes

        return {"planes": planes([position.board for position in positions], self._format, history)}

    def policy_size(self, size: BoardSize) -> int:
        return POLICY_SIZE

    def policy_indices(self, position: "ChessPosition") -> NDArray[np.intp]:
        from adapters.agents.networks.lc0.planes import orientation, policy_indices

        return policy_indices(orientation(position.board, self._format))


def encoding_name(input_format: int) -> str:
    return "lc0" if input_format == 1 else f"lc0-{input_format}"


LC0_ENCODINGS = {encoding_name(number): Lc0Encoding(each) for number, each in INPUT_FORMATS.items()}
