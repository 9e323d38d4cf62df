"""Does jobs in this process, and keeps their agent loaded from one to the next."""

from collections.abc import Callable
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
        self._open: tuple[Agent, Driver] | None = None

    def do(self, job: Job[T], stopped: Callable[[], bool], on_progress: OnProgress | None, patient: bool = True) -> T:
        return job.do(lambda: self._driver(job.agent), stopped, on_progress)

    def close(self) -> None:
        if self._open:
            self._open[1].close()
            self._open = None

    def _driver(self, agent: Agent) -> Driver:
        if self._open is None or self._open[0] != agent:
            self.close()
            self._open = agent, open_driver(agent, self._own)
        return self._open[1]
