"""The task of explaining one move, and the line that it makes."""

from dataclasses import asdict, dataclass, field

from adapters.agents.agent import Agent
from adapters.agents.python_agents import PythonAgent
from engine_proxy.config.settings import Settings
from engine_proxy.runs.workers import Bench
from engine_proxy.service.desk import Desk
from engine_proxy.service.ids import digest
from engine_proxy.service.jobs import Evaluate, Explain
from engine_proxy.service.log import Line
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from explain.errors import ExplainError
from explain.evaluation import Failure


@dataclass(frozen=True)
class Judge:
    """An agent, and how it is to be asked."""

    agent: Agent
    settings: Settings
    own: PythonAgent | None = None
    name: str = ""
    """Tells agents in Python apart."""

    @property
    def setup(self) -> str:
        """Differs between judges whose answers may differ. Where the work runs does not count."""
        engine = self.agent.engine and not self.own and (self.agent.engine.words, self.agent.engine.options)
        usual = asdict(Agent(self.agent.game))
        chosen = {name: value for name, value in asdict(self.agent).items() if value != usual[name]}
        asked = chosen | {"engine": engine, "device": None, "processes": None, "notice": None}
        return digest(asked, self.settings.importance, self.name)

    def open(self, bench: Bench) -> Service:
        """An agent that cannot be loaded is tried only once."""
        held = bench.keep((self.agent, self.name), lambda: _Held(self))
        if held.error:
            raise held.error.with_traceback(None)
        return held.service


class _Held:
    def __init__(self, judge: Judge) -> None:
        self.service, self.error = Service(Desk(judge.own)), None
        try:
            self.service.run(Evaluate(judge.agent))
        except ExplainError as error:
            self.error = error

    def close(self) -> None:
        self.service.close()


@dataclass(frozen=True)
class ExplainMove:
    id: str
    game_id: str
    judge: Judge
    subject: Subject
    versus: str | None = None
    fields: Line = field(default_factory=dict)
    """Further fields of the line."""

    def __call__(self, bench: Bench) -> Line | Failure:
        judge, ply = self.judge, self.subject.history.ply
        try:
            service = judge.open(bench)
        except ExplainError as error:
            return Failure(f"the moves of {judge.name or 'an agent'} cannot be explained: {error}")
        try:
            found = service.run(
                Explain(judge.agent, judge.settings, self.subject, self.versus), bench.stopped
            ).explanation
        except ExplainError as error:
            return Failure(f"{self.game_id}, move {ply + 1}: {error}")
        return {"id": self.id, "game_id": self.game_id, "ply": ply, **self.fields, **found.to_record()}
