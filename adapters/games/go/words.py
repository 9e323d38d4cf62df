"""Stones, places and deeds, as a player names them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.goban import Goban
from adapters.games.go.stones import CODES, Grid
from explain.position import Colour, Motif

_PLACES = (
    ("in the upper left corner", "on the upper side", "in the upper right corner"),
    ("on the left side", "in the centre", "on the right side"),
    ("in the lower left corner", "on the lower side", "in the lower right corner"),
)
_SHARE_OF_A_SECOND_PLACE = 0.6


class Group(NamedTuple):
    """Stones of one colour. They are named after the first."""

    colour: Colour
    points: tuple[int, ...]
    is_chain: bool = True

    def words(self, position: Goban, *, counted: bool = True) -> str:
        name, count = position.move_name(self.points[0]), len(self.points)
        if count == 1:
            return f"the {self.colour} stone on {name}"
        if count == 2 and not self.is_chain:
            return f"the {self.colour} stones on {name} and {position.move_name(self.points[1])}"
        if self.is_chain or counted:
            return f"the {count} {self.colour} stones {'at' if self.is_chain else 'around'} {name}"
        return f"the {self.colour} group at {name}"

    def overlaps(self, other: "Group") -> bool:
        return not set(self.points).isdisjoint(other.points)


def chain_group(position: Goban, chain: Iterable[int], near: int | None = None) -> Group:
    """Named after the stone that is nearest to a point, if one is given."""
    points = list(chain)
    if near is not None:
        points.sort(key=position.terms.grid.distances([near]).__getitem__)
    return Group("black" if position.stones[points[0]] == CODES["black"] else "white", tuple(points))


class Deed(NamedTuple):
    """One thing that a move does."""

    name: str
    text: str
    """It can follow "It", and has a `{}` for each of the first groups."""
    groups: tuple[Group, ...] = ()
    is_sure: bool = True

    def as_motif(self, position: Goban) -> Motif:
        points = dict.fromkeys(position.move_name(point) for group in self.groups for point in group.points)
        return Motif(self.name, tuple(points), Speaker(position).say(self))

    def concerns(self, other: "Deed") -> bool:
        return any(group.overlaps(theirs) for group in self.groups for theirs in other.groups)


def unlike(deeds: Iterable[Deed], others: Sequence[Deed]) -> list[Deed]:
    """Those that say something else than the others do."""

    def meaning(deed: Deed) -> object:
        return deed.text, [set(group.points) for group in deed.groups]

    return [deed for deed in deeds if meaning(deed) not in map(meaning, others)]


class Speaker:
    """Puts deeds into words, in the order in which they are read. It does not name the same stones twice running."""

    def __init__(self, position: Goban) -> None:
        self._position = position
        self._earlier: set[frozenset[int]] = set()
        self._named: set[frozenset[int]] = set()

    def say(self, *deeds: Deed) -> str:
        self._earlier, self._named = self._named, set()
        phrases = list(map(self._phrase, deeds))
        return (", and " if any(" and " in each or "," in each for each in phrases) else " and ").join(phrases)

    def _phrase(self, deed: Deed) -> str:
        groups = deed.groups[: deed.text.count("{}")]
        names = [group.words(self._position, counted=deed.name not in ("attack", "defence")) for group in groups]
        if len(groups) == 1:
            is_plural = len(groups[0].points) > 1
            meant = {points for points in self._earlier | self._named if (len(points) > 1) == is_plural}
            if meant == {frozenset(groups[0].points)}:
                names = ["them" if is_plural else "that stone"]
        self._named |= {frozenset(group.points) for group in groups}
        return deed.text.format(*names)


def about_points(points: float) -> str:
    return f"about {round(points) if points < 20 else 5 * round(points / 5)} points"


def place(grid: Grid, weights: NDArray[np.float64]) -> str:
    """Where on the board most of the weight lies, such as "on the left side"."""
    rows, columns = np.divmod(np.arange(grid.size), grid.width)
    thirds = 3 * _third(rows, grid.height) + _third(columns, grid.width)
    totals = np.bincount(thirds, weights, 9)
    first, second = np.argsort(-totals, kind="stable")[:2].tolist()
    named = [first, second] if totals[second] > _SHARE_OF_A_SECOND_PLACE * totals[first] else [first]
    places = [_PLACES[third // 3][third % 3] for third in named]
    if len(corners := [each for each in places if each.endswith("corner")]) == 1 < len(places):
        return corners[0].replace("in", "around", 1)
    return " and ".join(places)


def place_of(grid: Grid, point: int) -> str:
    return place(grid, (np.arange(grid.size) == point).astype(np.float64))


def _third(lines: NDArray[np.int64], size: int) -> NDArray[np.int64]:
    reach = max(1, size // 3)
    return (lines >= reach).astype(np.int64) + (lines >= size - reach)
