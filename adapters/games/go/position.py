"""A position of Go as the methods see it: with its edits and its tactics."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np

from adapters.games.go.bearings import bearing
from adapters.games.go.board import EMPTY, NOWHERE, as_array
from adapters.games.go.coordinates import move_names
from adapters.games.go.goban import Goban
from adapters.games.go.motifs import chain_words, find_motifs, trace
from adapters.games.go.steps import Move
from adapters.games.go.stones import differences
from explain.position import Bearing, Edit, Lines, Mark, Motif, opponent


class GoPosition(Goban):
    __slots__ = ()

    def edited(self, remove: Iterable[int] = (), add: Iterable[Move] = ()) -> Self | None:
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
            is_empty = content == EMPTY
            edits.append(
                Edit(name, not is_empty, position, note, tuple(changed_names), condition, None, is_empty, not is_empty)
            )
        return edits

    def gentle_edits(self, move: int, versus: int | None = None) -> list[Edit]:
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
            edits.append(
                Edit(changed[0], True, position, f"remove {words}", changed, f"Without {words}", is_removal=True)
            )
        return edits

    def trace(self, line: Sequence[str]) -> Iterable[Mark]:
        return trace(self, line)

    def motifs(self, move: int) -> list[Motif]:
        return find_motifs(self, move)

    def bearing(self, edit: Edit, lines: Lines) -> Bearing | None:
        return bearing(self, edit, lines)

    def _ban_shapes(self) -> dict[int, set[int]]:
        """For each ban, the points that it rests on: those that the move would change, and the stones beside them."""
        grid, shapes = self.terms.grid, {}
        for ban, result in zip(self.bans, grid.play_each(self.stones, self.bans, self.mover).stones, strict=True):
            changed = [ban, *differences(self.stones, result)]
            shapes[ban] = {*changed, *grid.stones_beside(self.stones, changed)}
        return shapes

    def _with_stones(self, stones: bytes, changed: list[int], shapes: dict[int, set[int]]) -> Self:
        bans = tuple(ban for ban, shape in shapes.items() if shape.isdisjoint(changed)) if shapes else ()
        return type(self)(self.terms, stones, self.ko if self.ko in bans else NOWHERE, bans)

    def _nearest_first(self, move: int) -> list[int]:
        """Stones count as nearer, since they matter from further away. A pass is taken to lie in the centre."""
        width, height = self.terms.grid
        rows, columns = np.divmod(np.arange(width * height), width)
        row, column = divmod(move, width) if move < width * height else (height // 2, width // 2)
        distances = np.hypot(rows - row, columns - column) / np.where(as_array(self.stones) == EMPTY, 1, 1.25)
        order: list[int] = np.argsort(distances, kind="stable").tolist()
        return order
