"""The map of the client's position, which nobody waits for. It is dropped when the position changes."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from engine_proxy.fronts.outlets import Outlets
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.service.jobs import Answer, Explain
from engine_proxy.service.pending import Pending
from engine_proxy.service.service import Service
from explain.explanation import Progress

KEPT_MAPS = 128
_SETTLING_SECONDS = 1.0


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Task:
    job: Explain
    key: object
    """Equal for tasks that give the same map."""
    game_id: str
    due: float
    """When work may start, if the task is still wanted."""
    wants_partials: bool
    owed: Pending | None = None
    on_map: Callable[[Answer], None] = _ignore
    on_end: Callable[[str | None], None] = _ignore
    """Called once, however the task ends, with the reason if it failed."""


@dataclass
class TopMove:
    """An analysis must keep a new top move for a while before that one is explained in place of the earlier."""

    move: str | None = None
    since: float = 0.0

    def has_settled_on(self, move: str | None) -> bool:
        """Must be told the top move of every report."""
        if move != self.move:
            self.move, self.since = move, time.monotonic()
        return time.monotonic() - self.since >= _SETTLING_SECONDS


@dataclass
class _Kept:
    answer: Answer | None = None


class Automatic:
    """A task's callbacks run under `lock`, and never after the task was dropped: no stale map can be drawn."""

    def __init__(self, service: Service, outlets: Outlets, must_wait: Callable[[], bool]) -> None:
        self.lock = threading.RLock()
        self._service, self._outlets, self._must_wait = service, outlets, must_wait
        self._task: Task | None = None
        self._job_id = 0
        self._kept: Callable[[object], _Kept] = lru_cache(KEPT_MAPS)(lambda _: _Kept())

    def want(self, task: Task) -> None:
        """Replaces any other task. A map that is kept from an earlier visit is delivered before this returns."""
        with self.lock:
            replaced, self._task = self._task, task
            if replaced:
                replaced.on_end(None)
            if answer := self._kept(task.key).answer:
                # A map that ran out of time goes on from where it was.
                self._deliver(task, answer._replace(final=answer.explanation.complete), is_new=False)
            if self._task is task and not (replaced and replaced.key == task.key):
                self._service.cancel(self._job_id)
                self._job_id = self._submit(task)

    def drop(self) -> None:
        with self.lock:
            if self._task:
                self._end(self._task, None)

    def _submit(self, started: Task) -> int:
        def receive(outcome: Answer | Exception) -> None:
            with self.lock:
                task = self._task if self._task and self._task.key == started.key else None
                if isinstance(outcome, Answer):
                    self._kept(started.key).answer = outcome
                    if task:
                        self._deliver(task, outcome, is_new=True)
                elif task:
                    self._end(task, reason_for(outcome))

        def show(progress: Progress, ply: int) -> None:
            receive(Answer(progress.partial(), ply, final=False))

        def ready() -> bool:
            return time.monotonic() >= started.due and not self._must_wait()

        return self._service.submit(started.job, receive, show if started.wants_partials else None, ready=ready)

    def _deliver(self, task: Task, answer: Answer, *, is_new: bool) -> None:
        self._outlets.show(answer, task.job)
        if answer.final and (is_new or task.owed):
            self._outlets.log_later(answer, task.game_id, task.owed)
        task.on_map(answer)
        if answer.final:
            self._end(task, None)

    def _end(self, task: Task, failure: str | None) -> None:
        self._task = None
        self._service.cancel(self._job_id)
        task.on_end(failure)
