"""What a player must know about a game beyond its legal moves: when it is over, and who has won."""

from collections.abc import Hashable, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

if TYPE_CHECKING:
    from explain.position import Position


class Verdict(NamedTuple):
    """How a game has ended, for the side to move."""

    win: float
    lead: float
    final: bool = True
    """False if the players would now agree on dead stones, which the count has taken for alive."""


class Referee(Protocol):
    def usual_start(self) -> "Position": ...

    def replay(self, history: Any) -> Sequence["Position"]:
        """The game's last position, after those of the earlier ones that it needs for telling repetitions."""

    def signature(self, position: Any) -> Hashable:
        """Equal for positions that repeat each other."""

    def verdict(self, position: Any, repetitions: int) -> Verdict | None:
        """None while the game goes on. `repetitions` counts the earlier positions with the same signature."""

    def count(self, position: Any) -> Verdict:
        """The result of a game that is cut short here."""

    def closing_move(self, position: Any) -> int | None:
        """A move that would end the game by agreement, and that a search should therefore always try."""

    def large_lead(self, position: Any) -> float:
        """A margin, in points or pawns, beyond which more matters little."""

    def moves_left(self, position: Any) -> int:
        """Roughly how many more moves the mover's clock has to last for."""


_REFEREES = {"go": "adapters.games.go.referee", "chess": "adapters.games.chess.referee"}


def referee_for(game: str) -> Referee:
    """Imports only that game's rules."""
    referee: Referee = import_module(_REFEREES[game]).REFEREE
    return referee
