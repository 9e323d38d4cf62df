"""A position of Go: its legal moves, and its edits."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.games.go import description, state
from adapters.games.go.board import BLACK, EMPTY, NOWHERE, WHITE, as_array
from adapters.games.go.coordinates import MAX_SIZE, move_index, move_names
from adapters.games.go.history import Colour, GoHistory, Move, Setup, opponent
from adapters.games.go.motifs import chain_words, find_motifs, trace
from adapters.games.go.state import Past, Terms, Turn
from adapters.games.go.stones import Grid, differences
from explain.errors import InputError
from explain.position import Edit, Mark, Motif

_NO_PAST = Past()
_MAX_KOMI = 10_000


class GoPosition:
    """Immutable. A move is a point's index, as in `coordinates`, or the pass after the last of them."""

    __slots__ = ("_bans", "_legal", "ko", "past", "stones", "terms")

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
    def along(cls, history: GoHistory) -> Iterator["GoPosition"]:
        """The position before each move of a game, and the last one. Ko violations and suicides are played.

        As in KataGo, a set-up or a turn out of order starts a new game from the stones on the board.
        """
        terms = Terms(Grid(history.width, history.height), history.rules, history.komi, "black")
        _check_terms(terms)
        position, number = cls._starting(terms, bytes(terms.grid.size)), 0
        for step in history.steps:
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
            position = position.play(step.point)
        yield position._with_mover(history.to_move)

    @classmethod
    def from_description(cls, described: dict[str, Any]) -> "GoPosition":
        """The inverse of `describe`, but for the past, which a description leaves out."""
        position = cls(*description.read(described))
        _check_terms(position.terms)
        position._check_liberties("the position")
        return position

    @property
    def game(self) -> str:
        return "go"

    @property
    def lead_unit(self) -> str:
        return "points"

    @property
    def mover(self) -> Colour:
        return self.terms.mover

    @property
    def key(self) -> Hashable:
        return self.stones, self.ko, self.bans, self.terms

    @property
    def ending(self) -> str | None:
        """Always None, since engines play on after two passes. `past.finished` tells where the rules would stop."""
        return None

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
    def find_legal(positions: Iterable["GoPosition"]) -> None:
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

    def play(self, move: int) -> "GoPosition":
        """Plays the pass or any empty point, whether or not `legal` allows it."""
        stones, ko = self.stones, NOWHERE
        if move != len(stones):
            self._check_empty(stones, move)
            (stones,), _, ko = self.terms.grid.play_each(stones, [move], self.mover)
        terms, past = state.advance(self.terms, self.past, Turn(move, self.stones, self.ko), stones)
        return GoPosition(terms, stones, ko, None, past)

    def chains(self) -> list[tuple[int, ...]]:
        return [points for points, _ in self.terms.grid.chains(self.stones)]

    def edited(self, remove: Iterable[int] = (), add: Iterable[Move] = ()) -> "GoPosition | None":
        """Takes stones off, then plays stones of either colour with their captures. None if one is a suicide.

        The mover and the effective komi stay. A ko ban stays while its stones do, and none is created.
        """
        cells = bytearray(self.stones)
        for point in remove:
            cells[point] = EMPTY
        stones = bytes(cells)
        for colour, point in add:
            self._check_empty(stones, point)
            (stones,), (captured,), _ = self.terms.grid.play_each(stones, [point], colour)
            if captured < 0:
                return None
        return self._with_stones(stones, differences(self.stones, stones), self._ban_shapes())

    def edits(self, move: int) -> list[Edit]:
        names, enemy, shapes = move_names(*self.terms.grid), opponent(self.mover), self._ban_shapes()
        points = self._nearest_first(move)
        results, captures, _ = self.terms.grid.play_each(self.stones, points, enemy)
        notes = [f"{enemy} plays here", "remove the black stone", "remove the white stone"]
        openings = [f"If {enemy.capitalize()} plays", "Without the black stone on", "Without the white stone on"]
        edits = []
        for point, stones, captured in zip(points, results, captures, strict=True):
            name, content = names[point], self.stones[point]
            if captured < 0:
                edits.append(Edit(name, False, None, "suicide"))
                continue
            note, changed, changed_names = notes[content], [point], [name]
            if captured:
                note += f" and captures {captured} stone{'s' * (captured > 1)}"
                changed += [other for other in differences(self.stones, stones) if other != point]
                changed_names = [names[other] for other in changed]
            position, condition = self._with_stones(stones, changed, shapes), f"{openings[content]} {name}"
            edits.append(Edit(name, content != EMPTY, position, note, tuple(changed_names), condition))
        return edits

    def gentle_edits(self, move: int) -> list[Edit]:
        return self.edits(move)

    def group_edits(self, move: int) -> list[Edit]:
        names, shapes = move_names(*self.terms.grid), self._ban_shapes()
        ranks = np.argsort(self._nearest_first(move)).tolist()
        chains = [sorted(chain, key=ranks.__getitem__) for chain in self.chains() if len(chain) > 1]
        edits = []
        for chain in sorted(chains, key=lambda chain: ranks[chain[0]]):
            cells, words = bytearray(self.stones), chain_words(self, chain)
            for point in chain:
                cells[point] = EMPTY
            position, changed = self._with_stones(bytes(cells), chain, shapes), tuple(names[point] for point in chain)
            edits.append(Edit(changed[0], True, position, f"remove {words}", changed, f"Without {words}"))
        return edits

    def trace(self, line: Sequence[str]) -> Iterable[Mark]:
        return trace(self, line)

    def motifs(self, move: int) -> list[Motif]:
        return find_motifs(self, move)

    def describe(self) -> dict[str, Any]:
        return description.write(self.terms, self.stones, self.ko, self.bans)

    @classmethod
    def _starting(cls, terms: Terms, stones: bytes) -> "GoPosition":
        terms, past = state.begin(terms, stones)
        return cls(terms, stones, NOWHERE, (), past)

    def _with_mover(self, mover: Colour) -> "GoPosition":
        return self if mover == self.mover else self._starting(self.terms._replace(mover=mover), self.stones)

    def _set_up(self, setup: Setup, subject: str) -> "GoPosition":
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

    def _ban_shapes(self) -> dict[int, set[int]]:
        """For each ban, the points that it rests on: those that the move would change, and the stones beside them."""
        grid, shapes = self.terms.grid, {}
        for ban, result in zip(self.bans, grid.play_each(self.stones, self.bans, self.mover).stones, strict=True):
            changed = [ban, *differences(self.stones, result)]
            shapes[ban] = {*changed, *grid.stones_beside(self.stones, changed)}
        return shapes

    def _with_stones(self, stones: bytes, changed: list[int], shapes: dict[int, set[int]]) -> "GoPosition":
        bans = tuple(ban for ban, shape in shapes.items() if shape.isdisjoint(changed)) if shapes else ()
        return GoPosition(self.terms, stones, self.ko if self.ko in bans else NOWHERE, bans)

    def _nearest_first(self, move: int) -> list[int]:
        """Stones count as nearer, since they matter from further away. A pass is taken to lie in the centre."""
        width, height = self.terms.grid
        rows, columns = np.divmod(np.arange(width * height), width)
        row, column = divmod(move, width) if move < width * height else (height // 2, width // 2)
        distances = np.hypot(rows - row, columns - column) / np.where(as_array(self.stones) == EMPTY, 1, 1.25)
        order: list[int] = np.argsort(distances, kind="stable").tolist()
        return order


def _check_terms(terms: Terms) -> None:
    width, height = terms.grid
    if not (2 <= width <= MAX_SIZE and 2 <= height <= MAX_SIZE):
        raise InputError(f"the board is {width}x{height}, and each side must have 2 to {MAX_SIZE} lines")
    if not abs(terms.komi + terms.bonus) <= _MAX_KOMI:
        raise InputError(f"a komi of {terms.komi + terms.bonus} is out of range")
