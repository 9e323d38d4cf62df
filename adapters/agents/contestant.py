"""What a match asks of a player."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from adapters.records.history import History
from explain.position import Colour, Position

RESIGN = "resign"


class Limits(NamedTuple):
    """How much a player may think. Times are in seconds."""

    clock: float | None = None
    increment: float = 0.0
    move_time: float | None = None
    visits: int | None = None
    depth: int | None = None


class TimeLeft(NamedTuple):
    left: float
    increment: float


class Prompt(NamedTuple):
    history: History
    positions: Sequence[Position]
    """Those since the opening. The last is the one to move in."""
    clocks: dict[Colour, TimeLeft]
    """Of the players that have one."""
    overdue: Callable[[], bool]
    """Once it is true, the player answers at once or raises Cancelled."""
    cleanup: bool = False
    """The players disagree on what is dead, so neither should pass before capturing it."""


class Reply(NamedTuple):
    move: str
    """As the player wrote it, unchecked; or RESIGN."""
    win: float | None = None
    """The player's own estimate of its chance."""


class Contestant(ABC):
    """Any method may raise EvaluatorError or Cancelled, after which the player can only be closed."""

    close: Callable[[], None]

    @abstractmethod
    def begin(self, history: Any, seed: int) -> None:
        """Raises InputError if it cannot play such a game at all."""

    def observe(self, history: Any) -> None:  # noqa: B027
        """Catches up with the game, off the clock."""

    @abstractmethod
    def choose(self, turn: Prompt) -> Reply: ...

    def stones(self, status: str) -> list[str] | None:
        """The points of the stones that it holds to be `dead` or in `seki`; None if it cannot say."""
        return None
