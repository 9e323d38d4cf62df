"""The rules of Go: a position's legal moves, and where they lead."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import groupby
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from adapters.games.go import state
from adapters.games.go.board import BLACK, EMPTY, NOWHERE, WHITE
from adapters.games.go.coordinates import COLUMNS, MAX_SIZE, move_index, move_names
from adapters.games.go.rules import Rules
from adapters.games.go.state import Past, Terms, Turn
from adapters.games.go.steps import Move, Setup
from adapters.games.go.stones import Grid
from adapters.support.files import errors_about
from explain.errors import InputError
from explain.position import Colour, Ending, opponent

_NO_PAST = Past()
_MAX_KOMI = 10_000
_SYMBOLS = {EMPTY: ".", BLACK: "X", WHITE: "O"}


class Goban:
    """Immutable. A move is a point's index, as in `coordinates`, or the pass after the last of them."""

    __slots__ = ("_bans", "_legal", "ko", "past", "stones", "terms")

    game, lead_unit = "go", "points"

    def __init__(
        self, terms: Terms, stones: bytes, ko: int, bans: tuple[int, ...] | None, past: Past = _NO_PAST
    ) -> None:
        """`bans` is None if they are to be worked out from the ko point and the past."""
        self.terms = terms
        self.stones = stones
        self.ko = ko
        self.past = past
        self._bans = bans
        self._legal: NDArray[np.bool_] | None = None

    @classmethod
    def along(
        cls, width: int, height: int, rules: Rules, komi: float, steps: Iterable[Move | Setup], to_move: Colour
    ) -> Iterator[Self]:
        """The position before each move of a game, and the last one. Ko violations and suicides are played.

        As in KataGo, a set-up or a turn out of order starts a new game from the stones on the board.
        """
        terms = Terms(Grid(width, height), rules, komi, "black")
        _check_terms(terms)
        position, number = cls._starting(terms, bytes(terms.grid.size)), 0
        for step in steps:
            if isinstance(step, Setup):
                position = position._set_up(step, f"the set-up after move {number}" if number else "the set-up")
                continue
            number += 1
            yield (position := position._with_mover(step.colour))
            if not 0 <= step.point <= terms.grid.size:
                raise InputError(f"move {number} is off the board")
            if step.point < terms.grid.size and position.stones[step.point] != EMPTY:
                name = position.move_name(step.point)
                raise InputError(f"move {number} ({step.colour} {name}) is on an occupied point")
            with errors_about(f"move {number}"):
                position = position.play(step.point)
        yield position._with_mover(to_move)

    @property
    def mover(self) -> Colour:
        return self.terms.mover

    @property
    def ending(self) -> Ending | None:
        """Engines play on after two passes. `past.finished` tells where the rules would stop."""
        return None

    @property
    def key(self) -> Hashable:
        return self.stones, self.ko, self.bans, self.terms

    @property
    def bans(self) -> tuple[int, ...]:
        """The points that ko or superko forbids to the mover."""
        if self._bans is None:
            self._bans = tuple(sorted({self.ko, *state.superko_bans(self.terms, self.past, self.stones)} - {NOWHERE}))
        return self._bans

    @property
    def legal(self) -> NDArray[np.bool_]:
        if self._legal is None:
            self.find_legal([self])
        assert self._legal is not None
        return self._legal

    @staticmethod
    def find_legal(positions: Iterable["Goban"]) -> None:
        """Works out `legal` for many positions, in a fraction of the time that they would take one by one."""
        for terms, run in groupby((each for each in positions if each._legal is None), lambda each: each.terms):
            alike = list(run)
            rows = terms.grid.playable([each.stones for each in alike], terms.mover, terms.rules.suicide)
            for row, position in enumerate(alike):
                for point in position.bans:
                    rows[row, point] = False
            rows.setflags(write=False)
            for position, legal in zip(alike, rows, strict=True):
                position._legal = legal

    def parse_move(self, text: str) -> int:
        move = move_index(text, *self.terms.grid)
        if self.legal[move]:
            return move
        if self.stones[move] != EMPTY:
            reason = "the point is occupied"
        elif move in self.bans:
            reason = "it retakes a ko" if move == self.ko else "it repeats an earlier position"
        else:
            reason = "it is suicide"
        raise InputError(f"{self.move_name(move)} is illegal for {self.mover}: {reason}")

    def move_name(self, move: int) -> str:
        return move_names(*self.terms.grid)[move]

    def play(self, move: int) -> Self:
        """Plays the pass or any empty point, whether or not `legal` allows it."""
        stones, ko = self.stones, NOWHERE
        if move != len(stones):
            self._check_empty(stones, move)
            (stones,), _, ko = self.terms.grid.play_each(stones, [move], self.mover)
        terms, past = state.advance(self.terms, self.past, Turn(move, self.stones, self.ko), stones)
        return type(self)(terms, stones, ko, None, past)

    def skipped(self) -> Self:
        """The same stones with the other side to move. Unlike a pass, this ends no game and takes no button."""
        return type(self)(self.terms._replace(mover=opponent(self.mover)), self.stones, NOWHERE, ())

    def chains(self) -> list[tuple[int, ...]]:
        return [points for points, _ in self.terms.grid.chains(self.stones)]

    def describe(self) -> dict[str, Any]:
        terms, symbols, width = self.terms, self.stones.decode().translate(_SYMBOLS), self.terms.grid.width
        return {
            "board": [symbols[start : start + width] for start in range(0, len(symbols), width)],
            "to_move": terms.mover,
            "komi": terms.komi,
            "rules": terms.rules._asdict(),
            "columns": list(COLUMNS[:width]),
            "bonus": terms.bonus,
            "button": terms.button,
            "ko": None if self.ko == NOWHERE else self.move_name(self.ko),
            "superko": [self.move_name(ban) for ban in self.bans if ban != self.ko],
        }

    @classmethod
    def _starting(cls, terms: Terms, stones: bytes) -> Self:
        terms, past = state.begin(terms, stones)
        return cls(terms, stones, NOWHERE, (), past)

    def _with_mover(self, mover: Colour) -> Self:
        return self if mover == self.mover else self._starting(self.terms._replace(mover=mover), self.stones)

    def _set_up(self, setup: Setup, subject: str) -> Self:
        cells = bytearray(self.stones)
        for content, points in ((EMPTY, setup.empty), (BLACK, setup.black), (WHITE, setup.white)):
            for point in points:
                if not 0 <= point < len(cells):
                    raise InputError(f"{subject} has a point off the board")
                cells[point] = content
        position = self._starting(self.terms, bytes(cells))
        position._check_liberties(subject)
        return position

    def _check_liberties(self, subject: str) -> None:
        for points, liberties in self.terms.grid.chains(self.stones):
            if not liberties:
                raise InputError(f"{subject} has a chain without liberties at {self.move_name(points[0])}")

    def _check_empty(self, stones: bytes, point: int) -> None:
        # Compiled code checks no bounds.
        if not 0 <= point < len(stones):
            raise InputError(f"the board has no point number {point}")
        if stones[point] != EMPTY:
            raise InputError(f"{self.move_name(point)} is occupied")


def _check_terms(terms: Terms) -> None:
    width, height = terms.grid
    if not (2 <= width <= MAX_SIZE and 2 <= height <= MAX_SIZE):
        raise InputError(f"the board is {width}x{height}, and each side must have 2 to {MAX_SIZE} lines")
    if not abs(terms.komi + terms.bonus) <= _MAX_KOMI:
        raise InputError(f"a komi of {terms.komi + terms.bonus} is out of range")
