"""The one way to an explanation, for the fronts, the pages, the runs and Python. It needs no GUI and no game in play.

It holds any number of jobs. The agent already uses every core, so it works on the most urgent one. A job that has to
give way goes on later, from the evaluations that the driver has cached.
"""

import itertools
import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol, TypeVar

from adapters.support.processes import in_background
from engine_proxy.service.jobs import Job, OnProgress
from explain.evaluation import never
from explain.explanation import Progress

T = TypeVar("T")
_POLL_SECONDS = 0.02


class Workplace(Protocol):
    """A `Desk` in this process, or a `WorkerLink` to one in another."""

    def do(self, job: Job[T], stopped: Callable[[], bool], on_progress: OnProgress | None, patient: bool) -> T:
        """If `patient`, nobody waits for the job, so once stopped it may still finish loading a network."""

    def close(self) -> None: ...


class _Ticket(NamedTuple):
    id: int
    priority: int
    job: Job[Any]
    ready: Callable[[], bool]
    on_progress: OnProgress | None
    on_end: Callable[[Any], object]


class Service:
    def __init__(self, workplace: Workplace) -> None:
        self._workplace, self._working = workplace, threading.RLock()
        self._awaited: deque[None] = deque()
        self._tickets: dict[int, _Ticket] = {}
        self._ids, self._listing = itertools.count(1), threading.Lock()
        self._is_serving = False

    def run(self, job: Job[T], stopped: Callable[[], bool] = never, on_progress: OnProgress | None = None) -> T:
        """Does a job in the calling thread, ahead of all submitted ones. If stopped, it gives what has been found."""
        self._awaited.append(None)
        try:
            with self._working:
                return self._workplace.do(job, stopped, on_progress, patient=False)
        finally:
            self._awaited.pop()

    def submit(
        self,
        job: Job[T],
        on_end: Callable[[T | Exception], object],
        on_progress: OnProgress | None = None,
        *,
        priority: int = 0,
        ready: Callable[[], bool] = lambda: True,
    ) -> int:
        """Returns the job's id at once. It is done in the background while `ready()`, the highest priority first."""
        with self._listing:
            ticket = _Ticket(next(self._ids), priority, job, ready, on_progress, on_end)
            self._tickets[ticket.id] = ticket
            if not self._is_serving:
                self._is_serving = True
                in_background(self._serve)
        return ticket.id

    def cancel(self, identity: int) -> None:
        """The job gets no answer, unless that is already on its way."""
        self._tickets.pop(identity, None)

    def close(self) -> None:
        self._tickets.clear()
        self._workplace.close()

    def _next(self) -> _Ticket | None:
        ready = () if self._awaited else (ticket for ticket in self._tickets.copy().values() if ticket.ready())
        return max(ready, key=lambda ticket: ticket.priority, default=None)

    def _serve(self) -> None:
        while True:
            with self._listing:
                self._is_serving = bool(self._tickets)
                if not self._is_serving:
                    return
            if ticket := self._next():
                self._work_on(ticket)
            else:
                time.sleep(_POLL_SECONDS)

    def _work_on(self, ticket: _Ticket) -> None:
        gave_way = False

        def stopped() -> bool:
            nonlocal gave_way
            gave_way = gave_way or self._next() is not ticket
            return gave_way

        def report(progress: Progress, ply: int) -> None:
            if ticket.on_progress and not gave_way:
                ticket.on_progress(progress, ply)

        try:
            with self._working:
                outcome = self._workplace.do(ticket.job, stopped, report if ticket.on_progress else None, patient=True)
        except Exception as error:
            outcome = error
        if not gave_way and self._tickets.pop(ticket.id, None) is not None:
            try:
                ticket.on_end(outcome)
            except Exception:  # One client's fault must not leave the others' jobs undone.
                logging.getLogger(__name__).exception("A job's answer could not be delivered.")
