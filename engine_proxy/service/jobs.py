"""What the service can be asked. A job is plain data, and imports nothing heavy until it is done."""

from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from adapters.agents.agent import Agent
from adapters.records.history import History
from engine_proxy.config.settings import Settings
from engine_proxy.service.subject import Subject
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
    is_for_show: bool = False
    """A map that is only looked at may leave out what does not matter, if the agent is slow."""

    @property
    def seconds(self) -> float | None:
        return self.settings.seconds

    def do(self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None) -> Answer:
        from engine_proxy.service.explaining import explain

        subject = self.topic.resolved()
        ply = subject.history.ply
        report = (lambda progress: on_progress(progress, ply)) if on_progress else None
        found = explain(driver, self.agent, self.settings, subject, self.versus, self.is_for_show, stopped, report)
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


class Foresee(NamedTuple):
    """Evaluates the edits of several explanations together, for an agent that gains from large batches."""

    agent: Agent
    jobs: Sequence[Explain]
    seconds: None = None

    def do(self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None) -> None:
        from engine_proxy.service.explaining import foresee

        foresee(driver(), [(job.settings, job.topic.resolved()) for job in self.jobs], stopped)


class Opinion(NamedTuple):
    """What the agent makes of a position at first sight, for the side to move."""

    move: str = "pass"
    win: float | None = None
    lead: float | None = None
    empty_points: int = 0
    is_a_surrogates: bool = False


class Glance(NamedTuple):
    agent: Agent
    history: History
    seconds: None = None

    def do(
        self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None
    ) -> Opinion:
        if driver().evaluator.info.kind == "surrogate":
            return Opinion(is_a_surrogates=True)
        position = self.history.position()
        if position.ending or not (found := driver().results([Request(position)], stopped)[0]):
            return Opinion()
        empty = "".join(position.describe()["board"]).count(".")
        return Opinion(position.move_name(driver().best_move(position)), found.win, found.lead, empty)


class Analyse(NamedTuple):
    """Grades every move of a game."""

    agent: Agent
    history: History
    seconds: None = None

    def do(
        self, driver: Callable[[], "Driver"], stopped: Callable[[], bool], on_progress: OnProgress | None
    ) -> dict[str, Any]:
        from engine_proxy.service.surveying import survey

        return deque(survey(driver(), self.history, self.agent.effort, stopped), maxlen=1)[0]
