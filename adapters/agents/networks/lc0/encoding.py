"""lc0's input formats."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.encoding import Encoding
from adapters.agents.networks.family import BoardSize, Compact
from adapters.agents.networks.lc0.input_formats import INPUT_FORMATS, PLANES, InputFormat
from adapters.agents.networks.lc0.moves import POLICY_SIZE

if TYPE_CHECKING:
    from adapters.games.chess.position import ChessPosition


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
