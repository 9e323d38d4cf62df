"""What the service can be asked. A job is plain data, and imports nothing heavy until it is done."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar

from adapters.agents.agent import Agent
from adapters.records.history import History
from engine_proxy.config.settings import Settings
from explain.evaluation import Failure, Request, Result
from explain.explanation import EvaluatorInfo, Explanation, Progress

if TYPE_CHECKING:
    from explain.driver import Driver

T_co = TypeVar("T_co", covariant=True)
OnProgress = Callable[[Progress, int], None]
"""Also gets the number of moves played before the position."""


class Job(Protocol[T_co]):
    @property
    def agent(self) -> Agent: ...

    @property
    def seconds(self) -> float | None:
        """Its time budget, if it has one."""

    def do(self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None) -> T_co:
        """`driver` loads the agent, which may take seconds, so what can be refused is checked first."""


class Subject(NamedTuple):
    """A move, and the game up to it."""

    history: History
    move: str | None
    """None leaves the choice to the evaluator."""
    chosen_by: str

    def resolved(self) -> "Subject":
        return self


class Topic(Protocol):
    """A subject, or what it takes to work one out from the rules."""

    def resolved(self) -> Subject: ...


class Answer(NamedTuple):
    explanation: Explanation
    ply: int
    final: bool = True


class Explain(NamedTuple):
    agent: Agent
    settings: Settings
    topic: Topic
    versus: str | None = None

    @property
    def seconds(self) -> float | None:
        return self.settings.seconds

    def do(self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None) -> Answer:
        from adapters.agents.lookahead import trying
        from explain.driver import require_unfinished
        from explain.method import Question

        history, name, chosen_by = self.topic.resolved()
        position, ply = history.position(), history.ply
        require_unfinished(position)
        move, versus = (None if each is None else position.parse_move(each) for each in (name, self.versus))
        move = driver().best_move(position) if move is None else move
        asked = trying(driver(), [move] if versus is None else [move, versus])
        seconds = self.seconds or asked.evaluator.info.settings.get("default_seconds")
        found = asked.explain(
            Question(position, move, versus, chosen_by, self.settings.importance),
            self.settings.method,
            seconds=seconds,
            stopped=stopped,
            on_progress=on_progress and (lambda progress: on_progress(progress, ply)),
        )
        if seconds and not self.seconds and not found.complete and found.seconds >= seconds:
            budget = f"this engine is slow to ask, so the work ended after {seconds:g} s; --seconds allows more"
            notice = "; ".join(filter(None, [found.evaluator.notice, budget]))
            found = replace(found, evaluator=replace(found.evaluator, notice=notice))
        return Answer(found, ply)


class Evaluate(NamedTuple):
    """Any positions, edited or not. With none, it only loads the agent."""

    agent: Agent
    requests: Sequence[Request] = ()
    seconds: None = None

    def do(
        self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None
    ) -> tuple[EvaluatorInfo, list[Result | Failure]]:
        from explain.method import Probe

        probes = [Probe(request) for request in self.requests]
        deque(driver().answer(probes, stopped), maxlen=0)
        return driver().evaluator.info, [probe.result or Failure(probe.obstacle) for probe in probes]
