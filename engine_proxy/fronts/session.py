"""What the two protocols share beyond relaying: explanations that are requested or automatic, and where they go."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from adapters.agents.agent import Agent
from adapters.records.history import History
from adapters.support.processes import in_background
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.automatic import Automatic, Task
from engine_proxy.fronts.outlets import Outlets
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.fronts.relay.relay import Relay
from engine_proxy.fronts.relay.watchdog import Debt
from engine_proxy.fronts.subject import Asked, Choice, Situation
from engine_proxy.service.jobs import Answer, Explain, Glance, Opinion
from engine_proxy.service.log import pending_notice
from engine_proxy.service.pending import Pending
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from engine_proxy.service.worker_link import WorkerLink
from explain.errors import ExplainError
from explain.explanation import Explanation, Progress

if TYPE_CHECKING:
    from engine_proxy.web.tree import Game

GUI_SECONDS = 60.0
"""The time budget of a client's request, unless the user sets one."""
_NO_TIME = 1e-9
_DROPPING_SECONDS = 0.4
_LAST_WRITE_SECONDS = 12.0
"""Longer than the log waits for its lock."""


class Session:
    def __init__(
        self,
        agent: Agent,
        settings: Settings,
        outlets: Outlets,
        *,
        quitting: Callable[[], bool],
        must_wait: Callable[[], bool],
        is_idle: Callable[[], bool],
    ) -> None:
        """`must_wait` holds automatic work back, and the live page catches up only while the engine `is_idle`."""
        self._is_idle = is_idle
        self.agent, self.settings, self.outlets, self.quitting = agent, settings, outlets, quitting
        self.overlay = None if settings.overlay == "off" else Query(settings.overlay)
        """What is asked of each position that the client analyses, after `explain on`."""
        self._service = Service(WorkerLink())
        self.automatic = Automatic(self._service, outlets, must_wait)
        self._name = os.urandom(6).hex()

    def close(self) -> None:
        in_background(self.automatic.drop).join(_DROPPING_SECONDS)
        parting = self.outlets.close_page()
        self._service.close()
        self.outlets.flush(_LAST_WRITE_SECONDS)
        if parting:
            parting.join()

    def switch_overlay(self, switch: Query) -> None:
        """For `explain on` and `explain off`."""
        self.overlay = Query(switch.target or "next", method=switch.method) if switch.switch == "on" else None
        self.automatic.drop()

    def open_page(self) -> str:
        """Returns its address."""
        from engine_proxy.web.agenda import Staff

        def judge(game: str) -> tuple[Agent, Settings]:
            return replace(self.agent, game=game), replace(self.settings, seconds=self.settings.seconds or GUI_SECONDS)

        def log(answer: Answer, game: "Game") -> None:
            self.outlets.log_later(answer, self._game_id(game.number), None)

        return self.outlets.open_page(self.settings, Staff(self._service, judge, log, self._is_idle))

    def job(self, query: Query, situation: Situation[History], budget: float = GUI_SECONDS) -> Explain:
        """`budget` holds unless the user has set one."""
        own = self.settings
        settings = replace(own, seconds=own.seconds or budget, method=query.method or own.method)
        return Explain(
            replace(self.agent, game=situation.history.game), settings, Asked(query, situation), query.versus
        )

    def task(
        self, query: Query, situation: Situation[History], game_number: int, delay: float = 0.0, *, drawn: bool = False
    ) -> Task:
        """If it is `drawn` in the client, it needs partial maps."""
        job = self.job(query, situation)._replace(is_for_show=not self.settings.every_move)
        key = job.agent, job.settings.method, query, situation.key
        return Task(job, key, self._game_id(game_number), time.monotonic() + delay, drawn or bool(self.outlets.page))

    def decision_task(self, decision: Choice, game_number: int) -> Task:
        """The automatic explanation of a decision. With explain-every-move, its pending line is on its way."""
        task = self.task(Query(), Situation(decision.history, decision), game_number)
        if self.settings.every_move and self.outlets.log:
            subject = Subject(decision.history, decision.move, "engine")
            task.owed = Pending(task.game_id, task.job.agent, self.settings, subject)
            self.outlets.owe(task.owed)
        return task

    def explain(
        self,
        job: Explain,
        game_number: int,
        stopped: Callable[[], bool],
        on_partial: Callable[[Explanation], None] | None = None,
    ) -> tuple[Explanation, list[str]]:
        """A requested explanation, which is also logged and shown on the page, and any warnings for the user."""

        def show(progress: Progress, ply: int) -> None:
            self.outlets.show(answer := Answer(progress.partial(), ply, final=False), job)
            if on_partial:
                on_partial(answer.explanation)

        answer = self._service.run(job, stopped, show if on_partial or self.outlets.page else None)
        if answer.explanation.scores:
            self.outlets.show(answer, job)
        try:
            if self.outlets.log:
                self.outlets.log.append(answer.explanation, self._game_id(game_number), answer.ply)
        except Exception as error:
            return answer.explanation, [reason_for(error)]
        return answer.explanation, []

    def opinion(self, history: History, stopped: Callable[[], bool]) -> Opinion:
        """The playing engine's own, which a GUI may play and save. It says nothing if it cannot be had."""
        agent = replace(self.agent, game=history.game)
        try:
            found = self._service.run(Glance(agent, history), stopped)
            if found.is_a_surrogates:
                return self._service.run(Glance(replace(agent, model=None), history), stopped)
        except ExplainError:
            return Opinion()
        return found

    def warm_up(self, situation: Situation[History]) -> None:
        """Loads the evaluator before a map is wanted. Any failure will show again then."""
        job = self.job(Query("next"), situation)
        self._service.submit(job._replace(settings=replace(job.settings, seconds=_NO_TIME)), lambda _: None)

    def _game_id(self, number: int) -> str:
        return f"{self._name}-{number}"


class Front(Relay):
    """A relay that is also a client of the service."""

    def __init__(self, agent: Agent, settings: Settings) -> None:
        assert agent.engine
        outlets = Outlets(self.warn)
        outlets.open_log(settings.log)
        self.session = Session(
            agent,
            settings,
            outlets,
            quitting=lambda: self.quitting,
            must_wait=self.is_on_a_clock,
            is_idle=self._is_idle,
        )
        page = self.session.open_page() if settings.view else None
        super().__init__(agent.engine)
        if page:
            self.client.tell(f"the live page is at {page}")
        if settings.every_move:
            outlets.prepare_log()

    def close(self) -> None:
        self.session.close()
        if (log := self.session.outlets.log) and (count := len(self.session.outlets.unsettled)):
            self.warn(pending_notice(log.path, count))

    def is_on_a_clock(self) -> bool:
        """Whether automatic work must wait."""
        return False

    def _is_idle(self) -> bool:
        return not self.is_on_a_clock() and self.debt() is not Debt.WORK
