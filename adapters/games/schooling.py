"""What training needs to know about each game. Free of PyTorch, so that the processes that gather games start fast."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.family import BoardSize, Tensors
from explain.evaluation import Result
from explain.explanation import EvaluatorInfo
from explain.position import Position

if TYPE_CHECKING:
    from engine_proxy.builtin.training.student import Student


class Symmetries(NamedTuple):
    """One row for each, the identity first: where every point, and every entry of the policy, is taken from."""

    points: NDArray[np.intp]
    moves: NDArray[np.intp]


class Subject(Protocol):
    encoding: str
    result_pattern: str
    """Finds the winner in a record, as a group named `black`, `white` or `draw`."""
    decided: float
    """A teacher's game may be cut short once either side's chance of winning is below this."""

    def network(self, blocks: int, channels: int) -> "Student": ...

    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        """The planes, all 0 or 1, and the further numbers that the network looks at. They hold no history.

        It only indexes its inputs, so that they may also be PyTorch's tensors.
        """

    def start(self, side: int, komi: float) -> Position:
        """The usual first position."""

    def varied_start(self, side: int, random: np.random.Generator) -> Position:
        """One of the many first positions that users will bring."""

    def shortest_game(self, position: Any) -> int:
        """How long self-play goes on even if the players agree to stop."""

    def longest_game(self, position: Any) -> int: ...

    def lesson(self, result: Result, teacher: EvaluatorInfo) -> Result:
        """What to learn from a teacher's answer, with logits as the values."""

    def symmetries(self, size: BoardSize) -> Symmetries: ...

    def is_symmetric(self, position: Any) -> bool: ...


_SUBJECTS = {"go": "adapters.games.go.schooling", "chess": "adapters.games.chess.schooling"}


def subject_for(game: str) -> Subject:
    subject: Subject = import_module(_SUBJECTS[game]).SUBJECT
    return subject
