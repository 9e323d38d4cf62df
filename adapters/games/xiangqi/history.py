"""A game of Xiangqi as a first position and a list of moves, with ranks 0 to 9."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adapters.games.dialect import FenHistory
from explain.errors import InputError

if TYPE_CHECKING:
    from adapters.games.xiangqi.position import XiangqiPosition

START_FEN = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w - - 0 1"


@dataclass(frozen=True)
class XiangqiHistory(FenHistory):
    fen: str = START_FEN
    game = "xiangqi"

    def positions(self) -> Iterator["XiangqiPosition"]:
        from adapters.games.xiangqi.position import XiangqiPosition  # The handshake must not wait for NumPy.

        yield (position := XiangqiPosition.from_fen(self.fen))
        for move in self.moves:
            try:
                position = position.play(position.parse_move(move))
            except InputError as error:
                raise InputError(f"{position.label}: {error}") from error
            yield position
