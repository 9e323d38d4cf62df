"""A game of chess as a first position and a list of moves."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from adapters.games.dialect import FenHistory

if TYPE_CHECKING:
    from adapters.games.chess.position import ChessPosition

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@dataclass(frozen=True)
class ChessHistory(FenHistory):
    fen: str = START_FEN
    moves: tuple[str, ...] = ()
    """As UCI writes them; `0000` is a null move."""
    chess960: bool = False
    game = "chess"

    def stored(self) -> dict[str, Any]:
        return super().stored() | {"chess960": self.chess960}

    def position(self) -> "ChessPosition":
        from adapters.games.chess.position import ChessPosition  # The UCI handshake must not wait for NumPy.

        return ChessPosition.from_fen(self.fen, self.moves, chess960=self.chess960)

    def positions(self) -> Iterator["ChessPosition"]:
        from adapters.games.chess.position import ChessPosition

        return ChessPosition.along(self.fen, self.moves, chess960=self.chess960)

    def _board(self) -> object:
        return self.position().board.epd(shredder=True)
