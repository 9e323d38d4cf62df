"""The move that is to be explained."""

from typing import NamedTuple

from adapters.records.history import History
from explain.analysis import Analysis, Option


class Subject(NamedTuple):
    """A move, and the game up to it."""

    history: History
    move: str | None
    """None leaves the choice to the evaluator."""
    chosen_by: str
    analysis: Analysis | None = None
    """A review's, which then stands."""
    heard: tuple[str, ...] = ()
    """The last lines of the playing engine's own analysis of the position."""
    known: tuple[Option, ...] = ()
    """Moves that a page has already valued, the best first. They keep those values."""

    def resolved(self) -> "Subject":
        return self
