"""Python's side of the compiled board. An arrangement of stones is a `bytes` with one colour for each point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.games.go import board
from adapters.games.go.board import BLACK, EMPTY, NOWHERE, WHITE, as_array
from explain.position import Colour

CODES: dict[Colour, int] = {"black": BLACK, "white": WHITE}


class Outcomes(NamedTuple):
    stones: list[bytes]
    captures: list[int]
    """The number of stones captured, or minus the number lost by suicide."""
    ko: int
    """The ko point after the last of the plays."""


class Grid(NamedTuple):
    width: int
    height: int

    @property
    def size(self) -> int:
        return self.width * self.height

    def play_each(self, stones: bytes, points: Sequence[int] | NDArray[np.int64], colour: Colour) -> Outcomes:
        """For each point on its own: what follows if the colour plays there, or if the stone there is removed."""
        size = len(stones)
        results, captures = np.empty((len(points), size), np.uint8), np.empty(len(points), np.int64)
        ko = board.play_each(
            board.workspace(*self), as_array(stones), np.array(points, np.int64), CODES[colour], results, captures
        )
        joined = results.tobytes()
        return Outcomes([joined[start : start + size] for start in range(0, len(joined), size)], captures.tolist(), ko)

    def playable(self, boards: Sequence[bytes], colour: Colour, suicide: bool) -> NDArray[np.bool_]:
        """For each board the colour's legal moves, ko aside, with the pass last."""
        playable = np.ones((len(boards), self.size + 1), np.bool_)
        board.mark_playable(board.workspace(*self), self.stacked(boards), CODES[colour], suicide, playable)
        return playable

    def stacked(self, boards: Sequence[bytes]) -> board.Stones:
        return as_array(b"".join(boards)).reshape(len(boards), self.size)

    def chains(self, stones: bytes) -> list[tuple[tuple[int, ...], int]]:
        """Each chain's points, and its number of liberties."""
        space = board.workspace(*self)
        board.find_chains(space, as_array(stones))
        chains: dict[int, list[int]] = {}
        for point, chain in enumerate(space["chain"][: self.size].tolist()):
            if chain != NOWHERE:
                chains.setdefault(chain, []).append(point)
        return [(tuple(points), int(space["liberty_count"][chain])) for chain, points in chains.items()]

    def stones_beside(self, stones: bytes, points: Sequence[int]) -> set[int]:
        beside = board.neighbours(*self)[list(points)].ravel().tolist()
        return {point for point in beside if point != NOWHERE and stones[point] != EMPTY}


def differences(before: bytes, after: bytes) -> list[int]:
    return np.flatnonzero(as_array(before) != as_array(after)).tolist()
