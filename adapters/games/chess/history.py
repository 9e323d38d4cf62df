"""A game of chess as a first position and a list of moves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

from explain.errors import InputError

if TYPE_CHECKING:
    from adapters.games.chess.position import ChessPosition

START_FEN = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"


@dataclass(frozen=True)
class ChessHistory:
    fen: str = START_FEN
    moves: tuple[str, ...] = ()
    """As UCI writes them; `0000` is a null move."""
    chess960: bool = False

    @property
    def game(self) -> str:
        return "chess"

    @property
    def ply(self) -> int:
        return len(self.moves)

    def at(self, ply: int) -> Self:
        return replace(self, moves=self.moves[:ply])

    def move_at(self, ply: int) -> str:
        return self.moves[ply]

    def then(self, move: str) -> Self:
        return replace(self, moves=(*self.moves, move))

    def same_board(self, other: Self) -> bool:
        """Move counters are ignored: a GUI that sends bare FENs may not keep them."""
        if self == other:
            return True
        try:
            return self.position().board.epd(shredder=True) == other.position().board.epd(shredder=True)
        except InputError:
            return False

    def position(self) -> "ChessPosition":
        from adapters.games.chess.position import ChessPosition  # The UCI handshake must not wait for NumPy.

        return ChessPosition.from_fen(self.fen, self.moves, chess960=self.chess960)

    def positions(self) -> Iterator["ChessPosition"]:
        from adapters.games.chess.position import ChessPosition

        return ChessPosition.along(self.fen, self.moves, chess960=self.chess960)
