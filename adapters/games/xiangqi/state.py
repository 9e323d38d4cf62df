"""A board with a side to move: its FEN, its legal moves and where they lead."""

import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from adapters.games.xiangqi import board, notation
from adapters.games.xiangqi.board import FILES, POINTS, RAYS, STEPS, Move
from explain.errors import InputError
from explain.position import MATE, Colour, Ending

MOVE_TABLE: list[Move] = sorted(
    {(source, goal) for source in range(90) for ray in RAYS[source] for goal in ray}
    | {(source, goal) for table in STEPS.values() for source, goals in enumerate(table) for goal in goals}
)
MOVE_INDEX = {move: index for index, move in enumerate(MOVE_TABLE)}
_NAMES = [POINTS[source] + POINTS[goal] for source, goal in MOVE_TABLE]
_BY_NAME = {name: index for index, name in enumerate(_NAMES)}
_USUAL_LETTERS = str.maketrans("HEhe", "NBnb")
_MAX_NUMBER = 9999


@dataclass(frozen=True)
class State:
    """Always safe to send to an engine. Its FEN has the clock at 0, since engines differ on what that may be."""

    cells: str
    red: bool
    number: int = 1
    quiet_plies: int = 0
    """Since the last capture."""
    checks: tuple[int, int] = (0, 0)
    """How many moves in a row the mover, and the opponent, have given check."""
    game, lead_unit = "xiangqi", "score"

    @classmethod
    def from_fen(cls, fen: str) -> Self:
        """Red may be `w` or `r`, a horse `N` or `H`, and an elephant `B` or `E`."""
        placement, side, *rest = [*fen.split(), "", ""]
        rows = re.sub("[1-9]", lambda gap: "." * int(gap[0]), placement[:200].translate(_USUAL_LETTERS)).split("/")
        if stray := re.search("[^1-9/kabnrcpheKABNRCPHE]", placement):
            raise InputError(f"bad FEN: Xiangqi has no piece {stray[0]!r}")
        if len(rows) != 10 or {*map(len, rows)} != {9}:
            raise InputError("bad FEN: a Xiangqi board has 10 ranks of 9 points")
        if side.lower() not in ("w", "r", "b"):
            raise InputError("the FEN does not say whose move it is; add w or b after the board, and quote the whole")
        if reason := board.fault("".join(rows), side.lower() != "b"):
            raise InputError(f"impossible position: {reason}")
        number = int(rest[3]) if re.fullmatch("[0-9]{1,9}", "".join(rest[3:4])) else 1
        return cls("".join(rows), side.lower() != "b", max(1, min(number, _MAX_NUMBER)))

    @property
    def mover(self) -> Colour:
        return "white" if self.red else "black"

    @property
    def label(self) -> str:
        return f"{board.side_name(self.red)}'s move {self.number}"

    @cached_property
    def fen(self) -> str:
        placement = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(self._rows()))
        return f"{placement} {self.mover[0]} - - 0 {self.number}"

    @property
    def key(self) -> Hashable:
        return self.cells, self.red

    @cached_property
    def moves(self) -> list[Move]:
        return list(board.legal_moves(self.cells, self.red))

    @cached_property
    def checkers(self) -> list[int]:
        return board.checkers(self.cells, self.red)

    @cached_property
    def ending(self) -> Ending | None:
        return None if self.moves else Ending("checkmate" if self.checkers else "stalemate", 0.0, -MATE)

    @cached_property
    def legal(self) -> NDArray[np.bool_]:
        flags = np.zeros(len(MOVE_TABLE), np.bool_)
        flags[[MOVE_INDEX[move] for move in self.moves]] = True
        return flags

    def parse_move(self, text: str) -> int:
        if text in _BY_NAME and self.legal[_BY_NAME[text]]:
            return _BY_NAME[text]
        if (found := notation.matches(self.cells, text[:40], self.moves)) is None:
            raise InputError(f"{text[:40]!r} is not a Xiangqi move; write one like h2e2 (ranks 0 to 9) or C2=5")
        if not found:
            raise InputError(f"{text:.40} is illegal for {board.side_name(self.red)} in {self.fen}")
        if found[1:]:
            raise InputError(f"{text:.40} is ambiguous: more than one piece can make that move")
        return MOVE_INDEX[found[0]]

    def move_name(self, move: int) -> str:
        return _NAMES[move]

    def play(self, move: int) -> Self:
        return self.after(MOVE_TABLE[move])

    def after(self, move: Move) -> Self:
        cells, quiet = board.moved(self.cells, move), self.quiet_plies + 1 if self.cells[move[1]] == "." else 0
        checks = self.checks[1], self.checks[0] + 1 if board.checkers(cells, not self.red) else 0
        return type(self)(cells, not self.red, self.number + (not self.red), quiet, checks)

    def skipped(self) -> Self:
        """Only if the mover is not in check."""
        return replace(self, red=not self.red, number=self.number + (not self.red))

    def along(self, line: Iterable[str]) -> Iterator[tuple[Self, Move]]:
        """Each move with the position before it, as far as they are legal."""
        position = self
        with suppress(InputError):
            for name in line:
                yield position, (move := MOVE_TABLE[position.parse_move(name)])
                position = position.after(move)

    def numbered(self, name: str, *, is_first: bool = True) -> str:
        return f"{self.number}.{name}" if self.red else f"{self.number}...{name}" if is_first else name

    def line_words(self, line: Iterable[str]) -> str:
        steps = enumerate(self.along(line))
        return " ".join(each.numbered(notation.wxf(each.cells, move), is_first=not ply) for ply, (each, move) in steps)

    def describe(self) -> dict[str, Any]:
        return {"board": self._rows(), "columns": list(FILES), "first_row": 0, "to_move": self.mover, "fen": self.fen}

    def _rows(self) -> list[str]:
        return [self.cells[start : start + 9] for start in range(0, 90, 9)]
