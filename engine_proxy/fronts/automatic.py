"""Explanations that nobody waits for: one at a time, in the background, and dropped when the position changes."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache

from engine_proxy.fronts.outlets import Outlets
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.fronts.relay.streams import in_background
from engine_proxy.service.jobs import Answer, Job
from engine_proxy.service.pending import Pending
from engine_proxy.service.worker_link import LOADING_SECONDS, WorkerLink

KEPT_MAPS = 128
_POLL_SECONDS = 0.02


def _ignore(*_: object) -> None:
    pass


@dataclass(eq=False)
class Task:
    job: Job
    game_id: str
    delay: float = 0.0
    """How long the task must stay wanted before work starts."""
    owed: Pending | None = None
    on_map: Callable[[Answer], None] = _ignore
    on_end: Callable[[str | None], None] = _ignore
    """Called once, however the task ends, with the reason if it failed."""

    def __post_init__(self) -> None:
        self.due = time.monotonic() + self.delay
        agent, settings, query, situation, _ = self.job
        self.key: object = agent, settings.method, query, situation._replace(diagram=None)


@dataclass
class _Kept:
    answer: Answer | None = None


class Automatic:
    """A task's callbacks run under `lock`, and never after the task was dropped: no stale map can be drawn."""

    def __init__(self, worker: WorkerLink, outlets: Outlets, must_wait: Callable[[], bool]) -> None:
        self.lock = threading.RLock()
        self._worker, self._outlets, self._must_wait = worker, outlets, must_wait
        self._task: Task | None = None
        self._wanted = threading.Event()
        self._paused = False
        self._kept: Callable[[object], _Kept] = lru_cache(KEPT_MAPS)(lambda _: _Kept())
        in_background(self._serve)

    def want(self, task: Task) -> None:
        """Replaces any other task. A map that is kept from an earlier visit is delivered before this returns."""
        with self.lock:
            replaced, self._task = self._task, task
            if replaced:
                replaced.on_end(None)
            self._wanted.set()
            if answer := self._kept(task.key).answer:
                # A map that ran out of time goes on from where it was.
                self._deliver(task, answer._replace(final=answer.explanation.complete), is_new=False)

    def drop(self) -> None:
        with self.lock:
            if self._task:
                self._end(self._task, None)

    def move_on(self) -> None:
        """The position has changed."""
        with self.lock:
            self.drop()
            self._outlets.clear()

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Frees the worker. The task carries on afterwards, from the evaluations that the worker has cached."""
        self._paused = True
        try:
            yield
        finally:
            self._paused = False

    def _serve(self) -> None:
        while self._wanted.wait():
            task = self._task
            if task and time.monotonic() >= task.due and self._may_work_on(task.key):
                self._work_on(task)
            else:
                time.sleep(_POLL_SECONDS)

    def _may_work_on(self, key: object) -> bool:
        task = self._task
        return task is not None and task.key == key and not self._paused and not self._must_wait()

    def _work_on(self, started: Task) -> None:
        cancelled = False

        def stopped() -> bool:
            nonlocal cancelled
            cancelled = cancelled or not self._may_work_on(started.key)
            return cancelled

        def receive(answer: Answer) -> None:
            if cancelled and not answer.explanation.complete:
                return
            with self.lock:
                self._kept(started.key).answer = answer
                if self._task and self._task.key == started.key:
                    self._deliver(self._task, answer, is_new=True)

        try:
            # Stepping through a game cancels job after job, which must not end a worker that is loading a network.
            receive(self._worker.run(started.job, stopped, receive, LOADING_SECONDS))
        except Exception as error:
            with self.lock:
                if self._task and self._task.key == started.key and not cancelled:
                    self._end(self._task, reason_for(error))

    def _deliver(self, task: Task, answer: Answer, *, is_new: bool) -> None:
        self._outlets.show(answer)
        if answer.final and (is_new or task.owed):
            self._outlets.log_later(answer, task.game_id, task.owed)
        task.on_map(answer)
        if answer.final:
            self._end(task, None)

    def _end(self, task: Task, failure: str | None) -> None:
        self._task = None
        self._wanted.clear()
        task.on_end(failure)
