"""A game of NoGo. It keeps the komi and rules that a GUI sends, and ignores them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from adapters.games.go.history import GoHistory


@dataclass(frozen=True)
class NoGoHistory(GoHistory):
    width: int = 9
    height: int = 9
    komi: float = 0.0
    game = "nogo"
    is_scored = False

    def positions(self) -> Iterator[Any]:
        from adapters.games.nogo.position import NoGoPosition  # Numba takes half a second to import.

        usual = NoGoHistory()
        return NoGoPosition.along(self.width, self.height, usual.rules, usual.komi, self.steps, self.to_move)
