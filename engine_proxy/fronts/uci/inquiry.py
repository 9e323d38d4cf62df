"""Asks a second process of the engine which game it plays and how it numbers the ranks, when that is first needed."""

import threading
from contextlib import suppress
from dataclasses import replace

from adapters.agents.agent import Agent
from engine_proxy.fronts.uci.mirror import UciMirror
from explain.errors import ExplainError


class Inquiry:
    def __init__(self, agent: Agent, mirror: UciMirror) -> None:
        self._agent, self._mirror, self._asking = agent, mirror, threading.Lock()

    @property
    def is_open(self) -> bool:
        mirror = self._mirror
        is_plain = mirror.game.dialect.is_shown_by(mirror.declared)
        return not (is_plain or self._agent.builtin or mirror.variant or mirror.setting in mirror.manners)

    def settle(self) -> None:
        """Takes as long as the engine needs to start. If it fails to, so will the explanation, which says why."""
        with self._asking:
            if self.is_open and (engine := self._agent.engine):
                from adapters.agents.engines.uci.manner import ask_manner

                mirror, setting = self._mirror, self._mirror.setting
                manner, engine = (mirror.game, 0), replace(engine, options=tuple(mirror.options.values()))
                with suppress(ExplainError):
                    manner = ask_manner(engine, mirror.game, (mirror.greeting,))
                mirror.manners[setting] = manner
