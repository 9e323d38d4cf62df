"""The jobs of a page: a game's grades as they come, and the agent's view of a board that the player has changed."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from adapters.agents.agent import Agent
from adapters.records.history import History
from engine_proxy.service.jobs import OnProgress
from explain.analysis import EFFORTS, Analysis
from explain.errors import EvaluatorError, InputError
from explain.explanation import EvaluatorInfo, Progress
from explain.position import Position

if TYPE_CHECKING:
    from explain.driver import Driver


@dataclass
class Grade:
    """Like `Analyse`, but its progress holds each version of the game's line, and `done` counts them.

    Its client notes what it has got. After giving way, the job then goes over the same searches, which are cached.
    """

    agent: Agent
    history: History
    seen: int = 0
    share: float | None = None
    seconds: None = None

    def do(
        self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None
    ) -> dict[str, Any]:
        from engine_proxy.service.surveying import survey

        line: Any = {}
        for count, line in enumerate(survey(driver(), self.history, self.agent.effort, stopped, self.share), 1):
            if on_progress and count > self.seen:
                on_progress(Progress(count, 0, line.copy), self.history.ply)
            if stopped():
                break
        return dict(line)


class Suppose(NamedTuple):
    """The analysis of `move` in any position. If that is illegal there, it is of the agent's own choice."""

    agent: Agent
    position: Position
    move: str
    expected: str = ""
    """What a map has found to be best here. It is valued too."""
    seconds: None = None

    def do(
        self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None
    ) -> tuple[Analysis, EvaluatorInfo]:
        from explain.method import Question

        effort, move, expected = EFFORTS[self.agent.effort], self._legal(self.move), self._legal(self.expected)
        if move is None:
            move = driver().best_move(self.position, None, effort)
        question = Question(self.position, move, None if expected == move else expected, effort=effort)
        if not (analysis := driver().root(question, stopped).settle()):
            raise EvaluatorError("the agent could not search this position")
        return analysis, driver().evaluator.info

    def _legal(self, name: str) -> int | None:
        with suppress(InputError):
            return self.position.parse_move(name) if name else None
        return None
