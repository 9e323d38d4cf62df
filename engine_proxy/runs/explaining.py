"""The task of explaining one move, and the line that it makes."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

from adapters.agents.agent import Agent
from adapters.agents.python_agents import Board
from engine_proxy.config.settings import Settings
from engine_proxy.explainer import Explainer
from engine_proxy.fronts.subject import Subject
from engine_proxy.runs.run import Failed
from engine_proxy.runs.workers import Bench
from engine_proxy.service.log_index import Line, digest
from explain.errors import ExplainError
from explain.evaluation import Evaluator

PythonAgent = Evaluator | Callable[[Board], Any]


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

    def open(self, bench: Bench) -> Explainer:
        """An agent that cannot be loaded is tried only once."""
        held = bench.keep((self.agent, self.name), lambda: _Held(self))
        if held.error:
            raise held.error.with_traceback(None)
        return held.explainer


class _Held:
    def __init__(self, judge: Judge) -> None:
        self.explainer, self.error = Explainer(agent=judge.own), None
        try:
            self.explainer.driver(judge.agent)
        except ExplainError as error:
            self.error = error

    def close(self) -> None:
        self.explainer.close()


@dataclass(frozen=True)
class ExplainMove:
    id: str
    game_id: str
    judge: Judge
    subject: Subject
    versus: str | None = None
    fields: Line = field(default_factory=dict)
    """Further fields of the line."""

    def __call__(self, bench: Bench) -> Line | Failed:
        judge, ply = self.judge, self.subject.history.ply
        try:
            explainer = judge.open(bench)
        except ExplainError as error:
            return Failed(f"the moves of {judge.name or 'an agent'} cannot be explained: {error}")
        try:
            found = explainer.explain_subject(
                judge.agent, self.subject, judge.settings, versus=self.versus, stopped=bench.stopped
            )
        except ExplainError as error:
            return Failed(f"{self.game_id}, move {ply + 1}: {error}")
        return {"id": self.id, "game_id": self.game_id, "ply": ply, **self.fields, **found.to_record()}
