"""The process in which a proxy's explanations are made.

Here a crash in a GPU driver, a library that prints, or an import that holds the interpreter cannot disturb a game.
"""

import os
import pickle
import queue
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn

from engine_proxy.explainer import Explainer
from engine_proxy.proxy.jobs import Answer, Job
from engine_proxy.proxy.streams import in_background, write_all
from engine_proxy.settings import Settings
from engine_proxy.subject import resolve
from explain.driver import Progress
from explain.errors import EvaluatorError, ExplainError


def serve() -> NoReturn:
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


def _answer(explainer: Explainer, job: Job, cancelled: threading.Event, send: Callable[[Answer], None]) -> Answer:
    subject = resolve(job.query, job.situation)
    last_sent = time.monotonic()

    def send_partial(progress: Progress) -> None:
        nonlocal last_sent
        if job.partial_every is not None and time.monotonic() - last_sent >= job.partial_every:
            send(Answer(progress.partial(), subject.history.ply, final=False))
            last_sent = time.monotonic()

    explanation = explainer.explain_subject(
        job.agent,
        subject,
        replace(job.settings, method=job.query.method or job.settings.method),
        versus=job.query.versus,
        stopped=cancelled.is_set,
        on_progress=send_partial,
    )
    return Answer(explanation, subject.history.ply)


if __name__ == "__main__":
    serve()
