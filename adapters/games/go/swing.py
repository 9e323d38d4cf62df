"""What changes hands between two ways for the game to go on: which stones, and which points."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import EMPTY, as_array
from adapters.games.go.position import GoPosition
from adapters.games.go.words import Group, chain_group
from explain.position import Colour, opponent

Board = NDArray[np.float64]
"""A number for each point."""
Region = NDArray[np.bool_]

NOTABLE = 0.2
"""A smaller change of ownership is noise. The greatest is 2."""
_PRESSURE = 0.3
DECISIVE = 0.9
LIKELY, SURE = 0.3, 0.6
"""The ownership from which stones probably live or die, and from which they do."""
_ALIVE = 0.4
"""It takes more to tell of life than to warn of death."""
_PLAIN = 0.8
_AGREEMENT = 0.5
FEW_STONES = 3
"""Fewer are often given up or left alone, so they are at stake only if their fate is sure both ways."""
NEAR = 2.3
"""As far as a knight's move."""
SAME_FIGHT = 3.2
_FARTHEST_EFFECT = 6.5
"""Further from the move, only stones and the points around them count as its doing."""


class Shift(NamedTuple):
    """A group's ownership, for the side that moves, with the move and without it."""

    group: Group
    gained: float
    lost: float

    @property
    def is_plain(self) -> bool:
        return min(self.gained, -self.lost) >= SURE


@dataclass(frozen=True)
class Swing:
    position: GoPosition
    move: int
    around: int
    """The point whose surroundings are compared."""
    gained: Board
    """The mover's ownership after the move."""
    lost: Board
    """And without it, once the opponent has used that chance with `answer`."""
    glance: Board
    """The change before any answer or reading."""
    lead: float | None = None
    """And the change of the lead."""
    answer: int | None = None

    @cached_property
    def zone(self) -> Region:
        """The points that change, as far as they hang together with the move."""
        grid, change = self.position.terms.grid, self.gained - self.lost
        is_stone, distances = as_array(self.position.stones) != EMPTY, grid.distances([self.around])
        changes = change >= NOTABLE
        zone, count = changes & (distances <= SAME_FIGHT), 0
        while count < (count := zone.sum()):
            anchors = np.flatnonzero(zone & is_stone & (change >= _PRESSURE)).tolist()
            is_in_reach = (distances <= _FARTHEST_EFFECT) | (grid.distances(anchors) <= SAME_FIGHT)
            zone |= changes & is_in_reach & (grid.distances(np.flatnonzero(zone).tolist()) < 2)
        return zone

    @cached_property
    def surroundings(self) -> Region:
        """Where a move is part of the same fight."""
        grid, stones = self.position.terms.grid, [point for shift in self.pressures for point in shift.group.points]
        return (grid.distances([self.around]) <= SAME_FIGHT) | (grid.distances(stones) <= NEAR)

    @cached_property
    def pressures(self) -> list[Shift]:
        """The stones that become safer or weaker. Here and below, the largest group comes first."""
        return self._shifts(self.gained - self.lost >= _PRESSURE)

    @cached_property
    def stakes(self) -> list[Shift]:
        """The stones whose fate the move turns the mover's way."""
        return self._decided(self.gained, self.position.mover)

    @cached_property
    def forfeits(self) -> list[Shift]:
        """The stones whose fate goes the opponent's way without it."""
        return self._decided(-self.lost, opponent(self.position.mover))

    @cached_property
    def change(self) -> Board:
        """On the points in and around the zone, by the more cautious of the two views."""
        region = self.position.terms.grid.distances([self.around, *np.flatnonzero(self.zone).tolist()]) <= NEAR
        region[self.move : self.move + 1] = False
        return min(self.glance * region, (self.gained - self.lost) * region, key=np.sum)

    @property
    def points(self) -> float:
        return float(self.change.sum())

    @property
    def is_countable(self) -> bool:
        """Whether the points here agree with the agent's own count of the whole board."""
        return self.lead is None or self.lead * _AGREEMENT <= self.points <= (self.lead + 2) / _AGREEMENT

    @property
    def is_answer_in_doubt(self) -> bool:
        """Whether stones change hands by the opponent's answer, although the agent did not see that coming."""
        shifts = (*self.stakes, *self.forfeits)
        return any(self.glance[list(each.group.points)].mean() < (each.gained - each.lost) / 2 for each in shifts)

    def is_in_doubt(self, least: float) -> bool:
        """Whether a group changes hands by this much, and its fate after the move is not yet plain."""
        turns = self._shifts((self.gained - self.lost >= least) & (self.lost < NOTABLE))
        return any(len(shift.group.points) >= FEW_STONES and shift.gained < _PLAIN for shift in turns)

    def shift(self, group: Group) -> Shift:
        points = list(group.points)
        return Shift(group, float(self.gained[points].mean()), float(self.lost[points].mean()))

    def is_seen_at_once(self, shift: Shift) -> bool:
        return bool(self.glance[list(shift.group.points)].mean() >= _PRESSURE)

    def is_own(self, shift: Shift) -> bool:
        return shift.group.colour == self.position.mover

    def _decided(self, certainty: Board, winner: Colour) -> list[Shift]:
        change = self.gained - self.lost
        is_decided = (change >= DECISIVE) & (certainty >= LIKELY)
        # A group lives or dies as a whole, so its other chains may fall a little short.
        shifts = self._shifts((change >= DECISIVE - NOTABLE) & (certainty >= LIKELY - NOTABLE))
        shifts = [shift for shift in shifts if is_decided[list(shift.group.points)].any()]
        shifts = [s for s in shifts if s.group.colour != winner or certainty[list(s.group.points)].mean() >= _ALIVE]
        # What only the opponent's answer shows may be a trick that the agent has not seen through.
        shifts = [shift for shift in shifts if self.is_seen_at_once(shift) or shift.lost <= -SURE]
        has_group = any(len(shift.group.points) >= FEW_STONES for shift in shifts)
        return shifts if has_group else [shift for shift in shifts if shift.is_plain]

    def _shifts(self, holds: Region) -> list[Shift]:
        """The chains in the zone for which something mostly holds. Those with liberties in common are one group."""
        position, grid, holds = self.position, self.position.terms.grid, holds & self.zone
        chains = sorted((chain for chain in position.chains() if holds[list(chain)].mean() > 0.5), key=len)
        liberties = {chain: grid.liberties(position.stones, chain) for chain in chains}
        groups = []
        while chains:
            first = chain_group(position, chain := chains.pop(), self.around)
            points, room = list(first.points), liberties[chain]
            while joining := [
                chain
                for chain in chains
                if position.stones[chain[0]] == position.stones[points[0]]
                and liberties[chain] & (room | grid.beside(room))
            ]:
                points += [point for chain in joining for point in chain]
                room = room.union(*map(liberties.__getitem__, joining))
                chains = [chain for chain in chains if chain not in joining]
            groups.append(Group(first.colour, tuple(points), len(points) == len(first.points)))
        return [self.shift(group) for group in sorted(groups, key=lambda group: -len(group.points))]
