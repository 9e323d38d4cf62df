"""Does jobs in this process, and keeps their agent loaded from one to the next."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.agents.python_agents import PythonAgent, as_evaluator
from engine_proxy.service.jobs import Job, OnProgress
from explain.driver import Driver

T = TypeVar("T")


class Desk:
    def __init__(self, own: PythonAgent | None = None) -> None:
        """`own` is an agent in Python, which takes the place of each job's engine and model."""
        self._own = None if own is None else as_evaluator(own)
        self._open: dict[Agent, Driver] = {}

    def do(self, job: Job[T], stopped: Callable[[], bool], on_progress: OnProgress | None, patient: bool = True) -> T:
        return job.do(lambda: self._driver(job.agent), stopped, on_progress)

    def forget_own_agent(self) -> None:
        """Its weights may have changed since it answered. Its code is the user's, so nothing needs closing."""
        if self._own:
            self._open.clear()

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _driver(self, agent: Agent) -> Driver:
        """An engine stays loaded beside its surrogate, since only the engine can give its own opinion."""
        if agent not in self._open:
            if replace(agent, model=None) not in self._open and not any(
                replace(each, model=None) == agent for each in self._open
            ):
                self.close()
            self._open[agent] = open_driver(agent, self._own)
        return self._open[agent]
