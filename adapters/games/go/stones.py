"""Python's side of the compiled board. An arrangement of stones is a `bytes` with one colour for each point."""

from collections.abc import Iterable, Sequence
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
        return {point for point in self.beside(points) if stones[point] != EMPTY}

    def line(self, point: int) -> int:
        """Counted from the nearest edge, which is the first."""
        row, column = divmod(point, self.width)
        return min(row + 1, column + 1, self.height - row, self.width - column)

    def beside(self, points: Iterable[int]) -> set[int]:
        return set(board.neighbours(*self)[list(points)].ravel().tolist()) - {NOWHERE}

    def liberties(self, stones: bytes, chain: Iterable[int]) -> set[int]:
        return {point for point in self.beside(chain) if stones[point] == EMPTY}

    def chain_at(self, stones: bytes, point: int) -> tuple[int, ...]:
        """Empty if no stone is there."""
        return next((chain for chain, _ in self.chains(stones) if point in chain), ())

    def distances(self, points: Iterable[int]) -> NDArray[np.float64]:
        """From each point of the board to the nearest of these. A pass is nowhere."""
        rows, columns = np.divmod(np.arange(self.size), self.width)
        given = [point for point in points if point < self.size]
        gaps = np.hypot(rows[:, None] - rows[given], columns[:, None] - columns[given])
        nearest: NDArray[np.float64] = gaps.min(axis=1, initial=np.inf)
        return nearest


def differences(before: bytes, after: bytes) -> list[int]:
    return np.flatnonzero(as_array(before) != as_array(after)).tolist()
