"""What players and matches must know about a game beyond its legal moves: when it is over, and who has won."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from adapters.records.formats import Heading
from adapters.records.history import History
from explain.errors import InputError
from explain.position import Colour, Ending, Position, opponent

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Conditions(NamedTuple):
    """What a match may choose. None leaves it to the opening, or to the default."""

    size: int | None = None
    komi: float | None = None
    rules: str | None = None


class Outcome(NamedTuple):
    winner: Colour | None
    termination: str
    detail: str = ""
    margin: float | None = None


class Sitting(Protocol):
    """A game between two players, which has ended on the board or reached the move limit."""

    history: History
    has_scorer: bool

    @property
    def position(self) -> Position: ...

    @property
    def ending(self) -> Ending | None: ...

    @property
    def at_limit(self) -> bool: ...

    def turn(self, *, cleanup: bool = False) -> None: ...

    def opinions(self, statuses: Sequence[str]) -> list[list[list[str]]]:
        """From the scorer, or else from each player who can say: the points of the stones of each status."""


class Referee(ABC):
    """The defaults suit a game that ends only when no move is left."""

    def replay(self, history: Any) -> Sequence[Position]:
        """The game's last position, after those of the earlier ones that it needs for telling repetitions."""
        return [history.position()]

    def signature(self, position: Any) -> Hashable:
        """Equal for positions that repeat each other."""
        return None

    def ending(self, position: Any, repetitions: int) -> Ending | None:
        """None while the game goes on. `repetitions` counts the earlier positions with the same signature."""
        return cast(Position, position).ending

    def count(self, position: Any) -> Ending:
        """The result of a game that is cut short here."""
        return Ending("move limit", 0.5, 0.0)

    def closing_move(self, position: Any) -> int | None:
        """A move that would end the game by agreement, and that a search should therefore always try."""
        return None

    def mating_move(self, position: Any) -> int | None:
        """A move that wins at once, if there is one."""
        return None

    def is_solvable(self, position: Any) -> bool:
        """Whether `winning_moves` is quick, for the position and for each of its edits."""
        return False

    def winning_moves(self, position: Any) -> "NDArray[np.bool_] | None":
        """By trying every line. None if there are too many."""
        return None

    def large_lead(self, position: Any) -> float:
        """A margin, in points or pawns, beyond which more matters little."""
        return 8.0

    def moves_left(self, position: Any) -> int:
        """Roughly how many more moves the mover's clock has to last for."""
        return 30

    def set_up(self, usual: Any, opening: Any, conditions: Conditions) -> History:
        """The start of a match's game."""
        if conditions != Conditions():
            raise InputError("size, komi and rules are settings of Go")
        return cast(History, opening or usual)

    def conclude(self, sitting: Sitting) -> Outcome:
        mover, ending = sitting.position.mover, sitting.ending or self.count(sitting.position)
        return Outcome({1.0: mover, 0.0: opponent(mover)}.get(ending.win), ending.reason)

    def result(self, outcome: Outcome) -> str:
        """As the game's records write it."""
        return {"white": "1-0", "black": "0-1", None: "1/2-1/2"}[outcome.winner]

    @abstractmethod
    def write(self, history: Any, heading: Heading, outcome: Outcome, number: int) -> str:
        """A match's game, in the first of the game's formats."""
