"""The process in which a proxy's explanations are made.

Here a crash in a GPU driver, a library that prints, or an import that holds the interpreter cannot disturb a game.
"""

import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from engine_proxy.config.settings import Settings
from engine_proxy.explainer import Explainer
from engine_proxy.fronts.relay.streams import in_background, write_all
from engine_proxy.fronts.subject import resolve
from engine_proxy.garbage import collect_rarely
from engine_proxy.service.jobs import Answer, Job
from explain.driver import Progress
from explain.errors import EvaluatorError, ExplainError
from explain.explanation import Explanation

_FIRST_GAP_SECONDS = 0.015
_NICENESS = 3
"""Leaves the playing engine two thirds of a core that both want. Any lower class on Windows would get none of it."""


def serve() -> NoReturn:
    collect_rarely()
    if sys.platform != "win32":
        os.nice(_NICENESS)
    replies = os.dup(1)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[tuple[Job, threading.Event]] = queue.SimpleQueue()
    in_background(lambda: _read_messages(jobs))
    explainer = Explainer(Settings())

    def send(message: Answer | ExplainError) -> None:
        write_all(replies, pickle.dumps(message))

    while True:
        try:
            send(_answer(explainer, *jobs.get(), send))
        except ExplainError as error:
            if isinstance(error, EvaluatorError):
                explainer.close()  # The next job starts afresh.
            send(error)


def _read_messages(jobs: queue.SimpleQueue[tuple[Job, threading.Event]]) -> NoReturn:
    cancelled = threading.Event()
    try:
        with os.fdopen(os.dup(0), "rb") as stream:
            while True:
                if isinstance(message := pickle.load(stream), Job):
                    cancelled = threading.Event()
                    jobs.put((message, cancelled))
                else:
                    cancelled.set()
    finally:
        os._exit(0)  # The proxy is gone, so nobody wants the work in hand.


class _Partials:
    """Sent when the driver asks whether to go on, which is after a batch's last result and before the next wait."""

    def __init__(self, every: float | None, send: Callable[[Explanation], None]) -> None:
        self._every, self._send = every, send
        self._unsent: Progress | None = None
        self._due, self._gap = 0.0, _FIRST_GAP_SECONDS
        self._thread = threading.current_thread()

    def note(self, progress: Progress) -> None:
        self._unsent = progress

    def send_if_due(self) -> None:
        is_due = time.monotonic() >= self._due and threading.current_thread() is self._thread
        if self._every is None or self._unsent is None or not is_due:
            return
        found, self._unsent = self._unsent.partial(), None
        if found.scores:
            self._send(found)
            self._due, self._gap = time.monotonic() + self._gap, min(self._gap * 2, self._every)


def _answer(explainer: Explainer, job: Job, cancelled: threading.Event, send: Callable[[Answer], None]) -> Answer:
    subject = resolve(job.query, job.situation)
    partials = _Partials(job.partial_every, lambda found: send(Answer(found, subject.history.ply, final=False)))

    def stopped() -> bool:
        if not cancelled.is_set():
            partials.send_if_due()
        return cancelled.is_set()

    explanation = explainer.explain_subject(
        job.agent,
        subject,
        replace(job.settings, method=job.query.method or job.settings.method),
        versus=job.query.versus,
        stopped=stopped,
        on_progress=partials.note,
    )
    return Answer(explanation, subject.history.ply)


if __name__ == "__main__":
    serve()
