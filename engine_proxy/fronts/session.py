"""What the two protocols share beyond relaying: explanations that are requested or automatic, and where they go."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from adapters.agents.agent import Agent
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.automatic import Automatic, Task
from engine_proxy.fronts.outlets import Outlets
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.relay.relay import Relay
from engine_proxy.fronts.relay.streams import in_background
from engine_proxy.fronts.subject import Choice, Situation, Subject
from engine_proxy.service.jobs import Answer, Job
from engine_proxy.service.pending import Pending
from engine_proxy.service.worker_link import LOADING_SECONDS, WorkerLink
from explain.errors import ExplainError, InputError
from explain.explanation import Explanation

GUI_SECONDS = 60.0
"""The time budget of a client's request, unless the user sets one."""
_PARTIAL_SECONDS = 0.5
_DROPPING_SECONDS = 0.4
_LAST_WRITE_SECONDS = 12.0
"""Longer than the log waits for its lock."""


class Front(Relay):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        if agent.engine is None:
            raise InputError("no engine is set: run engine-proxy setup, or give its command line after --")
        self.agent, self.settings = agent, settings
        self.overlay = None if settings.overlay == "off" else Query(settings.overlay)
        """What is asked of each position that the client analyses, after `explain on`."""
        self.outlets = Outlets(self.warn)
        self.outlets.open_log(settings.log)
        page = self.outlets.open_page(settings) if settings.view else None
        super().__init__(agent.engine)
        if page:
            self.tell(f"the live page is at {page}")
        if settings.every_move:
            self.outlets.prepare_log()
        self.worker = WorkerLink()
        self.automatic = Automatic(self.worker, self.outlets, self.is_on_a_clock)
        self._session = os.urandom(6).hex()

    def close(self) -> None:
        in_background(self.automatic.drop).join(_DROPPING_SECONDS)
        self.worker.close()
        self.outlets.flush(_LAST_WRITE_SECONDS)

    def is_on_a_clock(self) -> bool:
        """Whether automatic work must wait."""
        return False

    def game_id(self, number: int) -> str:
        return f"{self._session}-{number}"

    def job(self, query: Query, situation: Situation, *, partial: bool = False, budget: float = GUI_SECONDS) -> Job:
        """`budget` holds unless the user has set one."""
        settings = replace(self.settings, seconds=self.settings.seconds or budget)
        return Job(self.agent, settings, query, situation, _PARTIAL_SECONDS if partial or self.outlets.page else None)

    def explain(
        self, job: Job, game_number: int, stopped: Callable[[], bool], on_partial: Callable[[Explanation], None]
    ) -> tuple[Explanation, list[str]]:
        """A requested explanation, which is also logged and shown on the page, and any warnings for the user."""

        def show(answer: Answer) -> None:
            self.outlets.show(answer)
            on_partial(answer.explanation)

        with self.automatic.paused():
            answer = self.worker.run(job, stopped, show)
        if answer.explanation.scores:
            self.outlets.show(answer)
        try:
            if self.outlets.log:
                self.outlets.log.append(answer.explanation, self.game_id(game_number), answer.ply)
        except InputError as error:
            return answer.explanation, [str(error)]
        return answer.explanation, []

    def warm_up(self, situation: Situation) -> None:
        """Loads the evaluator before a map is wanted. Any failure will show again then."""

        def load() -> None:
            with suppress(ExplainError):
                self.worker.run(self.job(Query("next"), situation), lambda: True, lambda _: None, LOADING_SECONDS)

        in_background(load)

    def decision_task(self, decision: Choice, game_number: int) -> Task:
        """The automatic explanation of a decision. With explain-every-move, its pending line is on its way."""
        task = Task(self.job(Query(), Situation(decision.history, decision)), self.game_id(game_number))
        if self.settings.every_move and self.outlets.log:
            subject = Subject(decision.history, decision.move, "engine")
            task.owed = Pending(task.game_id, self.agent, self.settings, subject)
            self.outlets.owe(task.owed)
        return task
