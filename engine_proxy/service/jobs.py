"""The messages between a proxy and its worker process."""

from typing import NamedTuple

from adapters.agents.agent import Agent
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.subject import Situation
from explain.explanation import Explanation


class Job(NamedTuple):
    agent: Agent
    settings: Settings
    query: Query
    situation: Situation
    partial_every: float | None = None
    """Seconds between partial maps, of which the first few come sooner; None for none."""


class Cancel(NamedTuple):
    """Ends the latest job early. It is still answered."""


class Answer(NamedTuple):
    explanation: Explanation
    ply: int
    final: bool = True
