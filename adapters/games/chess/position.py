"""A chess position, as the methods see it."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Self

import chess
import numpy as np
from numpy.typing import NDArray

from adapters.games.chess import validity
from adapters.games.chess.bearings import bearing
from adapters.games.chess.edits import point_edits
from adapters.games.chess.gentle_edits import gentle_edits
from adapters.games.chess.lines import trace
from adapters.games.chess.motifs import find_motifs
from adapters.games.chess.moves import MOVE_TABLE, move_index, push_move, read_move
from explain.errors import InputError
from explain.position import Bearing, Colour, Edit, Ending, Lines, Mark, Motif

_INDICES = {(move.from_square, move.to_square, move.promotion): index for index, move in enumerate(MOVE_TABLE)}


class ChessPosition:
    """Always safe to send to an engine, and without a past."""

    game, lead_unit = "chess", "pawns"

    def __init__(self, board: chess.Board) -> None:
        """Takes over a board that `validity` has passed. Nobody may change it afterwards."""
        self.board = board

    @classmethod
    def from_fen(cls, fen: str, moves: Iterable[str] = (), *, chess960: bool = False) -> Self:
        board = validity.read_board(fen, chess960=chess960)
        for move in moves:
            push_move(board, move)
        return cls._repaired(board)

    @classmethod
    def along(cls, fen: str, moves: Iterable[str], *, chess960: bool) -> Iterator[Self]:
        """The position before each move of a game, and the last one."""
        board = validity.read_board(fen, chess960=chess960)
        for move in moves:
            yield cls._repaired(board.copy(stack=False))
            push_move(board, move)
        yield cls._repaired(board)

    @classmethod
    def _repaired(cls, board: chess.Board) -> Self:
        validity.repair(board)
        return cls(board)

    @property
    def mover(self) -> Colour:
        return "white" if self.board.turn == chess.WHITE else "black"

    @cached_property
    def fen(self) -> str:
        return self.board.fen(shredder=self.board.chess960)

    @property
    def key(self) -> Hashable:
        return self.fen, self.board.chess960

    @cached_property
    def ending(self) -> Ending | None:
        return validity.ending(self.board)

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        flags = np.zeros(len(MOVE_TABLE), np.bool_)
        flags[[_index(self.board, move) for move in self.board.generate_legal_moves()]] = True
        flags.flags.writeable = False
        return flags

    def parse_move(self, text: str) -> int:
        move = read_move(self.board, text.strip())
        if not move:
            raise InputError("a null move is not a move that an engine can choose")
        return move_index(self.board, move)

    def move_name(self, move: int) -> str:
        return self.board.uci(MOVE_TABLE[move])

    def play(self, move: int) -> Self:
        board = self.board.copy()
        push_move(board, self.move_name(move))
        return self._repaired(board)

    def with_board(self, board: chess.Board) -> Self:
        return type(self)(board)

    def edits(self, move: int) -> list[Edit]:
        return point_edits(self, MOVE_TABLE[move])

    def gentle_edits(self, move: int, versus: int | None = None) -> list[Edit]:
        return gentle_edits(self, [MOVE_TABLE[each] for each in (move, versus) if each is not None])

    def group_edits(self, move: int) -> list[Edit]:
        return []

    def trace(self, line: Sequence[str]) -> Iterable[Mark]:
        return trace(self.board, line)

    def motifs(self, move: int) -> list[Motif]:
        return find_motifs(self.board, self.board.parse_uci(self.move_name(move)))

    def bearing(self, edit: Edit, lines: Lines) -> Bearing | None:
        return bearing(self.board, edit, lines)

    def describe(self) -> dict[str, Any]:
        return {
            "board": str(self.board).replace(" ", "").splitlines(),
            "columns": list(chess.FILE_NAMES),
            "to_move": self.mover,
            "fen": self.fen,
            "chess960": self.board.chess960,
        }


def _index(board: chess.Board, move: chess.Move) -> int:
    """A short cut to `move_index` for every move that cannot be castling."""
    if board.kings >> move.from_square & 1:
        return move_index(board, move)
    return _INDICES[move.from_square, move.to_square, move.promotion]
