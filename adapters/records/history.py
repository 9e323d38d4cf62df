"""A game as it was played. Histories are cheap: they check and compute nothing until asked for a position."""

from collections.abc import Hashable, Iterator
from typing import Any, Protocol, Self

from explain.position import Position


class History(Hashable, Protocol):
    @property
    def game(self) -> str: ...

    @property
    def ply(self) -> int:
        """How many moves have been played."""

    def stored(self) -> dict[str, Any]:
        """JSON values. Logs hold them and ids are made from them, so what a release has stored must never change."""

    @classmethod
    def from_stored(cls, values: dict[str, Any]) -> Self: ...

    def at(self, ply: int) -> Self:
        """The game just before move `ply + 1`, with that move's player on turn. 0 <= ply <= self.ply."""

    def move_at(self, ply: int) -> str:
        """The move played from `at(ply)`. 0 <= ply < self.ply."""

    def then(self, move: str) -> Self:
        """The game after the player on turn makes this move."""

    def same_board(self, other: Self) -> bool:
        """Whether both end in the same position."""

    def position(self) -> Position:
        """Raises InputError if the moves cannot be replayed or the position is invalid."""

    def positions(self) -> Iterator[Position]:
        """The position of `at(ply)` for each ply, the last included, from one replay."""
