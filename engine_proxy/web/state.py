"""What the live page shows."""

from typing import NamedTuple

from explain.explanation import Explanation

HOST = "127.0.0.1"


class Shown(NamedTuple):
    serial: int
    """Stays the same while a partial map fills in."""
    revision: int
    ply: int
    explanation: Explanation

    def asks(self, explanation: Explanation, ply: int) -> bool:
        same = ("move", "versus", "method", "position")
        return self.ply == ply and all(getattr(self.explanation, name) == getattr(explanation, name) for name in same)


class State(NamedTuple):
    """Replaced whole, so that the serving thread needs no lock."""

    moves: tuple[Shown, ...] = ()
    current: bool = False
    """Whether the last of them belongs to the position on the GUI's board."""
