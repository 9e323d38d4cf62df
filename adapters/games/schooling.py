"""What training needs to know about a game."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from explain.evaluation import Result
from explain.explanation import EvaluatorInfo
from explain.position import Position

if TYPE_CHECKING:
    from numpy.random import Generator


class Schooling(ABC):
    encoding: str
    result_pattern: str
    """Finds the winner in a record, as a group named `black`, `white` or `draw`."""
    decided: float
    """A teacher's game may be cut short once either side's chance of winning is below this."""

    @abstractmethod
    def start(self, side: int, komi: float) -> Position:
        """The usual first position."""

    @abstractmethod
    def varied_start(self, side: int, random: "Generator") -> Position:
        """One of the many first positions that users will bring."""

    def shortest_game(self, position: Any) -> int:
        """How long self-play goes on even if the players agree to stop."""
        return 0

    def longest_game(self, position: Any) -> int:
        return 200

    def lesson(self, result: Result, teacher: EvaluatorInfo) -> Result:
        """What to learn from a teacher's answer, with logits as the values."""
        return result._replace(values=result.values / float(teacher.temperature))

    def is_symmetric(self, position: Any) -> bool:
        return True
