"""The everyday names of moves, which follow from the stones around them: approach, extension, hane, attachment."""

from collections.abc import Iterator

import numpy as np

from adapters.games.go.board import EMPTY, as_array
from adapters.games.go.goban import Goban
from adapters.games.go.stones import CODES
from adapters.games.go.words import Deed, Group, chain_group, place_of

GESTURES = ("attachment", "hane", "shoulder hit", "jump", "extension", "block")
"""These describe a move, and do not say what it is for."""
Spot = tuple[int, int]
_SMALLEST_OPEN_BOARD = 13
"""On smaller boards, corners and sides are not separate places."""
_CORNER = 7
_APPROACHES = {(1, 2), (0, 2), (1, 3), (0, 3)}
_WIDEST_EXTENSION = 5


def shape(position: Goban, move: int) -> Deed | None:
    around = _Surroundings(position, move)
    return next((deed for kind in (around.corner, around.side, around.contact) for deed in kind()), None)


class _Surroundings:
    """The board is mirrored so that the move lies towards the corner (0, 0), and nearest to the edge y = 0."""

    def __init__(self, position: Goban, move: int) -> None:
        self._position, self._move, grid = position, move, position.terms.grid
        row, column = divmod(move, grid.width)
        points = np.arange(grid.size).reshape(grid.height, grid.width)
        points = points[:: -1 if 2 * row >= grid.height else 1, :: -1 if 2 * column >= grid.width else 1]
        y, x = np.argwhere(points == move)[0].tolist()
        self._points, self._x, self._y = (points.T, y, x) if x < y else (points, x, y)
        cells = as_array(position.stones)[self._points]
        self._stones: dict[Spot, bool] = {
            (x, y): bool(cells[y, x] == CODES[position.mover]) for y, x in np.argwhere(cells != EMPTY).tolist()
        }
        """Whether each is the mover's."""
        self._is_open = min(grid) >= _SMALLEST_OPEN_BOARD and self._y in (2, 3)

    def corner(self) -> Iterator[Deed]:
        stones = [spot for spot in self._stones if max(spot) < _CORNER]
        if not self._is_open or self._x > 5 or len(stones) > 2:
            return
        corner = place_of(self._position.terms.grid, self._move).removeprefix("in the ")
        if not stones:
            if self._x <= 4:
                yield Deed("empty corner", f"takes the empty {corner}")
            return
        stone, *others = sorted(stones, key=max)
        is_own = self._stones[stone]
        if others:
            is_between = not is_own and self._stones[others[0]] and stone == (3, 3) and others[0] in ((2, 5), (3, 5))
            if is_between and self._x == 5:
                yield Deed("corner", f"is a double approach to {{}} in the {corner}", self._at(stone))
        elif not is_own and (self._x, self._y, *stone) == (2, 2, 3, 3):
            yield Deed("corner", f"invades the {corner} at the 3-3 point, under {{}}", self._at(stone))
        elif self._gap(stone) in _APPROACHES and min(stone) >= 2 and max(stone) <= 4:
            if is_own:
                yield Deed("corner", f"encloses the {corner} with {{}}", self._at(stone))
            elif self._x > 3:
                yield Deed("corner", f"approaches {{}} in the {corner}", self._at(stone))

    def side(self) -> Iterator[Deed]:
        if not self._is_open or self._within(1):
            return
        ends = [spot for step in (-1, 1) if (spot := self._next_along_the_side(step))]
        for end in sorted(ends, key=lambda spot: abs(spot[0] - self._x)):
            if end[1] not in (2, 3):
                continue
            beyond = self._next_along_the_side(1 if end[0] > self._x else -1, end[0])
            is_alone = not any(0 < self._apart(end, spot) <= 3 for spot in self._hostile())
            is_near = abs(end[0] - self._x) <= 4 and beyond and abs(beyond[0] - end[0]) <= 3
            if not self._stones[end] and is_alone and is_near and beyond and self._stones[beyond]:
                yield Deed("pincer", "pincers {}", self._at(end))
            elif self._stones[end] and not any(not self._stones[spot] for spot in self._within(2)):
                yield Deed("extension", "extends along the side from {}", self._at(end))

    def contact(self) -> Iterator[Deed]:
        near = self._within(1)
        friends, enemies = ([spot for spot in near if self._stones[spot] == own] for own in (True, False))
        touched = [spot for spot in enemies if self._gap(spot) == (0, 1)]
        joined = [spot for spot in friends if self._gap(spot) == (0, 1)]
        if len(near) == len(touched) == 1:
            yield Deed("attachment", "attaches to {}", self._at(touched[0]))
        elif len(touched) == 1:
            flanks = [spot for spot in friends if self._apart(spot, touched[0]) == 1]
            if flanks and not joined:
                yield Deed("hane", "is a hane against {}", self._at(touched[0]))
            elif any(self._apart(flank, spot) == 1 for flank in flanks for spot in joined):
                yield Deed("block", "blocks {}", self._at(touched[0]))
        elif not touched and len(joined) == 1 and self._is_beside(joined[0], self._hostile()):
            yield Deed("extension", "extends from {}", self._at(joined[0]))
        elif len(near) == len(enemies) == len(self._within(2)) == 1 and enemies[0][1] == self._y - 1 in (2, 3):
            yield Deed("shoulder hit", "is a shoulder hit on {}", self._at(enemies[0]))
        elif not near:
            starts = [spot for spot in self._within(2) if self._stones[spot] and self._gap(spot) == (0, 2)]
            if len(starts) == 1 and starts[0][1] < self._y >= 4:
                yield Deed("jump", "jumps out from {}", self._at(starts[0]))

    def _next_along_the_side(self, step: int, start: int | None = None) -> Spot | None:
        start = self._x if start is None else start
        for x in range(start + step, start + step * (_WIDEST_EXTENSION + 1), step):
            if found := [(x, y) for y in range(5) if (x, y) in self._stones]:
                return min(found, key=lambda spot: abs(spot[1] - self._y))
        return None

    def _hostile(self) -> list[Spot]:
        return [spot for spot, is_own in self._stones.items() if not is_own]

    def _is_beside(self, spot: Spot, others: list[Spot]) -> bool:
        return any(self._apart(spot, other) == 1 for other in others)

    def _within(self, lines: int) -> list[Spot]:
        return [spot for spot in self._stones if self._gap(spot)[1] <= lines]

    def _gap(self, spot: Spot) -> Spot:
        """From the move, the shorter way first."""
        across, up = abs(spot[0] - self._x), abs(spot[1] - self._y)
        return min(across, up), max(across, up)

    @staticmethod
    def _apart(one: Spot, other: Spot) -> int:
        return abs(one[0] - other[0]) + abs(one[1] - other[1])

    def _at(self, spot: Spot) -> tuple[Group]:
        position, point = self._position, int(self._points[spot[1], spot[0]])
        return (chain_group(position, position.terms.grid.chain_at(position.stones, point), point),)
