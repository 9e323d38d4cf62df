import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explain.errors import InputError
from explain.position import MATE, Edit, Ending, Mark, opponent

POINTS = [f"{column}{row}" for row in range(10, 0, -1) for column in "abcdefghij"]
MOVES = [(a, b) for a in range(100) for b in range(100) if abs(a // 10 - b // 10) + abs(a % 10 - b % 10) == 1]
NAMES = [POINTS[a] + POINTS[b] for a, b in MOVES]
STONES = {"white": "P", "black": "p"}


@dataclass(frozen=True)
class ClobberPosition:
    cells: str
    mover: str
    game, lead_unit = "clobber", "stones"

    @classmethod
    def from_fen(cls, fen):
        board, side, *_ = fen.split()
        cells = re.sub(r"\d+", lambda gap: "." * int(gap[0]), board).replace("/", "")
        return cls(cells, "white" if side == "w" else "black")

    @property
    def fen(self):
        board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(self.describe()["board"]))
        return f"{board} {self.mover[0]} - - 0 1"

    @property
    def key(self):
        return self

    @cached_property
    def legal(self):
        pair = STONES[self.mover] + STONES[opponent(self.mover)]
        return np.array([self.cells[a] + self.cells[b] == pair for a, b in MOVES])

    @property
    def ending(self):
        return None if self.legal.any() else Ending("no move", 0.0, -MATE)

    def parse_move(self, text):
        if text not in NAMES or not self.legal[NAMES.index(text)]:
            raise InputError(f"{text} is illegal")
        return NAMES.index(text)

    def move_name(self, move):
        return NAMES[move]

    def play(self, move):
        start, end = MOVES[move]
        return ClobberPosition(self._with(start, ".")._with(end, STONES[self.mover]).cells, opponent(self.mover))

    def edits(self, move, versus=None):
        edits = []
        for index, (point, cell) in enumerate(zip(POINTS, self.cells, strict=True)):
            after = self._with(index, STONES[opponent(self.mover)] if cell == "." else ".")
            condition = f"With{'' if cell == '.' else 'out'} a stone on {point}"
            edits.append(Edit(point, cell != ".", None if after.ending else after, "change it", (point,), condition))
        return edits

    gentle_edits = edits

    def group_edits(self, move):
        return []

    def motifs(self, move):
        return []

    def bearing(self, edit, lines):
        return None

    def trace(self, line):
        return [Mark(re.match(r".\d+", move)[0], ply, "acts") for ply, move in enumerate(line) if ply % 2 == 0]

    def describe(self):
        return {"board": re.findall(".{10}", self.cells), "columns": list("abcdefghij"), "to_move": self.mover}

    def _with(self, index, cell):
        return ClobberPosition(self.cells[:index] + cell + self.cells[index + 1 :], self.mover)
