"""The process in which a proxy's jobs are done.

Here a crash in a GPU driver, a library that prints, or an import that holds the interpreter cannot disturb a game.
"""

import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from adapters.support.libraries import naming_missing_libraries
from adapters.support.processes import collect_rarely, in_background, take_input, write_all
from engine_proxy.service.desk import Desk
from engine_proxy.service.worker_link import Order, Partial
from explain.errors import EvaluatorError, ExplainError
from explain.explanation import Progress

_FIRST_GAP_SECONDS, _LONGEST_GAP_SECONDS = 0.015, 0.5
"""Between partial maps."""
_NICENESS = 3
"""Leaves the playing engine two thirds of a core that both want. Any lower class on Windows would get none of it."""


def serve() -> NoReturn:
    collect_rarely()
    if sys.platform != "win32":
        with suppress(OSError):
            os.nice(_NICENESS)
    take_input()
    replies = os.dup(1)
    os.dup2(2, 1)
    jobs: queue.SimpleQueue[tuple[Order, threading.Event]] = queue.SimpleQueue()
    in_background(lambda: _read_messages(jobs))
    desk = Desk()

    def send(message: object) -> None:
        write_all(replies, pickle.dumps(message))

    while True:
        try:
            with naming_missing_libraries():
                send(_answer(desk, *jobs.get(), send))
        except ExplainError as error:
            if isinstance(error, EvaluatorError):
                desk.close()  # The next job starts afresh.
            send(error)


def _read_messages(jobs: queue.SimpleQueue[tuple[Order, threading.Event]]) -> NoReturn:
    cancelled = threading.Event()
    try:
        with os.fdopen(take_input(), "rb") as stream:
            while True:
                if isinstance(message := pickle.load(stream), Order):
                    cancelled = threading.Event()
                    jobs.put((message, cancelled))
                else:
                    cancelled.set()
    finally:
        os._exit(0)  # The proxy is gone, so nobody wants the work in hand.


class _Partials:
    """Sent when the driver asks whether to go on, which is after a batch's last result and before the next wait."""

    def __init__(self, send: Callable[[Partial], None]) -> None:
        self._send = send
        self._unsent: tuple[Progress, int] | None = None
        self._due, self._gap = 0.0, _FIRST_GAP_SECONDS
        self._thread = threading.current_thread()

    def note(self, progress: Progress, ply: int) -> None:
        self._unsent = progress, ply

    def send_if_due(self) -> None:
        if self._unsent is None or time.monotonic() < self._due or threading.current_thread() is not self._thread:
            return
        (progress, ply), self._unsent = self._unsent, None
        if getattr(found := progress.partial(), "scores", True):  # A map is sent once it shows something.
            self._send(Partial(found, progress.done, progress.total, ply))
            self._due, self._gap = time.monotonic() + self._gap, min(self._gap * 2, _LONGEST_GAP_SECONDS)


def _answer(desk: Desk, order: Order, cancelled: threading.Event, send: Callable[[Partial], None]) -> object:
    partials = _Partials(send)

    def stopped() -> bool:
        if not cancelled.is_set():
            partials.send_if_due()
        return cancelled.is_set()

    return desk.do(order.job, stopped, partials.note if order.wants_partials else None)


if __name__ == "__main__":
    serve()
