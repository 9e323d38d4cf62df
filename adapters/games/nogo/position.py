"""A position of NoGo: its legal moves, its edits, and what a move does to the points that are left."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any, NamedTuple, Self

import numpy as np

from adapters.games.go.board import EMPTY, NOWHERE, Stones, workspace
from adapters.games.go.coordinates import move_index
from adapters.games.go.goban import Goban
from adapters.games.go.stones import CODES
from adapters.games.nogo.board import mark_players
from adapters.games.wording import listed
from explain.errors import InputError
from explain.position import Bearing, Colour, Edit, Ending, Lines, Mark, Motif, opponent

_LOST = Ending("no legal move", 0.0, -1.0)


class Yield(NamedTuple):
    """What a move does to the other empty points. A point that is lost never comes back."""

    taken: list[int]
    """From the opponent."""
    kept: list[int]
    """Those of them that the mover may still play."""
    spoilt: list[int]
    """For the mover."""


class NoGoPosition(Goban):
    """The move table is Go's, with a pass that is never legal."""

    __slots__ = ("_players",)
    game, lead_unit = "nogo", "moves"
    _players: Stones

    @staticmethod
    def find_legal(positions: Iterable[Any]) -> None:
        for terms, run in groupby((each for each in positions if each._legal is None), lambda each: each.terms):
            alike, grid = list(run), terms.grid
            rows = np.zeros((len(alike), grid.size + 1), np.uint8)
            mark_players(workspace(*grid), grid.stacked([each.stones for each in alike]), rows)
            for position, players, legal in zip(alike, rows, rows & CODES[terms.mover] > 0, strict=True):
                position._players, position._legal = players, legal

    @property
    def players(self) -> Stones:
        """For each move, the sum of the codes of the colours that may play it."""
        if self._legal is None:
            self.find_legal([self])
        return self._players

    def points_of(self, colour: Colour, *, alone: bool = False) -> list[int]:
        code = CODES[colour]
        return np.flatnonzero(self.players == code if alone else self.players & code).tolist()

    @property
    def ending(self) -> Ending | None:
        return None if self.legal.any() else _LOST

    def obstacle(self, move: int, colour: Colour) -> str:
        """Why the colour may not play a move."""
        if move == len(self.stones):
            return "NoGo has no pass"
        if self.stones[move] != EMPTY:
            return "the point is occupied"
        (captured,) = self.terms.grid.play_each(self.stones, [move], colour).captures
        return "it would capture" if captured > 0 else "it would be suicide"

    def parse_move(self, text: str) -> int:
        return self._checked(move_index(text, *self.terms.grid))

    def play(self, move: int) -> Self:
        return self._with(self._checked(move), CODES[self.mover], opponent(self.mover))

    def yield_of(self, move: int) -> Yield:
        lost, after = self.players & ~(now := self.play(move).players), now & CODES[self.mover]
        lost[move] = 0
        taken, spoilt = (np.flatnonzero(lost & CODES[side]).tolist() for side in (opponent(self.mover), self.mover))
        return Yield(taken, [point for point in taken if after[point]], spoilt)

    def names(self, points: Iterable[int]) -> str:
        return listed(list(map(self.move_name, points)))

    def edits(self, move: int) -> list[Edit]:
        enemy, edits = opponent(self.mover), []
        notes = [f"{enemy} plays here", "remove the black stone", "remove the white stone"]
        openings = [f"If {enemy.capitalize()} plays", "Without the black stone on", "Without the white stone on"]
        for point in np.argsort(self.terms.grid.distances([move]), kind="stable").tolist():
            name, content = self.move_name(point), self.stones[point]
            if content == EMPTY and not self.players[point] & CODES[enemy]:
                edits.append(Edit(name, False, None, f"{enemy.capitalize()} may not play there"))
                continue
            is_empty, after = content == EMPTY, self._with(point, EMPTY if content else CODES[enemy], self.mover)
            words = notes[content], (name,), f"{openings[content]} {name}"
            edits.append(Edit(name, not is_empty, after, *words, is_move=is_empty, is_removal=not is_empty))
        self.find_legal(edit.position for edit in edits if edit.position)
        over = f"{self.mover.capitalize()} would have no move left"
        return [Edit(e.point, e.occupied, None, over) if e.position and e.position.ending else e for e in edits]

    def gentle_edits(self, move: int, versus: int | None = None) -> list[Edit]:
        return self.edits(move)

    def group_edits(self, move: int) -> list[Edit]:
        """Chains never leave the board, so each stone has a part of its own."""
        return []

    def trace(self, line: Sequence[str]) -> Iterator[Mark]:
        position = self
        with suppress(InputError):
            for ply, name in enumerate(line):
                move = position.parse_move(name)
                yield Mark(name, ply, "serves" if ply % 2 else "acts")
                yield from (Mark(self.move_name(point), ply, "touched") for point in position.yield_of(move).taken)
                position = position.play(move)

    def motifs(self, move: int) -> list[Motif]:
        (taken, kept, _), own, enemy = self.yield_of(move), self.mover.capitalize(), opponent(self.mover).capitalize()
        if not taken:
            return []
        text = f"takes {self.names(taken)} from {enemy}"
        if kept:
            text += f", and keeps {self.names(kept) if kept != taken else 'them' if kept[1:] else 'it'} for {own}"
        return [Motif("points taken", tuple(map(self.move_name, (move, *taken))), text)]

    def bearing(self, edit: Edit, lines: Lines) -> Bearing | None:
        """A stone without which the move, or the reply to a fault, would take fewer points."""
        real, changed = self, edit.position
        assert isinstance(changed, NoGoPosition)
        with suppress(InputError, IndexError):
            move = real.parse_move(lines.real[0])
            if lines.better:
                real, changed = real.play(move), changed.play(move)
                move = real.parse_move(lines.real[1])
            if points := sorted({*real.yield_of(move).taken} - {*changed.yield_of(move).taken}):
                colour = "black" if self.stones[move_index(edit.point, *self.terms.grid)] == CODES["black"] else "white"
                deed = f"{real.move_name(move)} take {self.names(points)} from {opponent(real.mover).capitalize()}"
                return Bearing(f"the {colour} stone on {edit.point} lets {deed}")
        return None

    def describe(self) -> dict[str, Any]:
        described = super().describe()
        return {name: described[name] for name in ("board", "to_move", "columns")}

    def _checked(self, move: int) -> int:
        if not self.legal[move]:
            reason = self.obstacle(move, self.mover)
            raise InputError(f"{self.move_name(move)} is illegal for {self.mover}: {reason}")
        return move

    def _with(self, point: int, content: int, mover: Colour) -> Self:
        stones = self.stones[:point] + bytes([content]) + self.stones[point + 1 :]
        return type(self)(self.terms if mover == self.mover else self.terms._replace(mover=mover), stones, NOWHERE, ())
