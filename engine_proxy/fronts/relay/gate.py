"""Keeps the client's later commands waiting while a requested explanation runs."""

import queue
import threading
from collections import deque
from collections.abc import Callable
from typing import NoReturn

Work = Callable[[], Callable[[], None] | None]
"""It may return a last step, such as writing its reply. No line comes between that and the lines that waited."""


class Gate:
    """Each line is handled with an event, which is set if the client interrupts after sending that line."""

    def __init__(self, handle: Callable[[bytes, threading.Event], None]) -> None:
        self._handle = handle
        self._lock = threading.RLock()
        self._held: deque[tuple[bytes, threading.Event]] = deque()
        self._interrupted = threading.Event()
        self._works: queue.SimpleQueue[tuple[Work, threading.Event]] = queue.SimpleQueue()
        self._latest_done = threading.Event()
        self._latest_done.set()
        self._is_closed = self._is_shut = False

    def serve(self) -> NoReturn:
        """Does the work for which the gate is closed. It needs a thread of its own."""
        while True:
            work, done = self._works.get()
            last_step = work()
            with self._lock:
                if last_step:
                    last_step()
                if done is self._latest_done:
                    self._open()
            done.set()

    def submit(self, line: bytes, *, urgent: bool = False) -> None:
        """An urgent line passes those that wait."""
        with self._lock:
            if self._is_closed and not urgent:
                self._held.append((line, self._interrupted))
            elif not self._is_shut:
                self._handle(line, self._interrupted)

    def close_during(self, work: Work) -> None:
        """Called by the handler. The work runs after any earlier work."""
        self._is_closed, self._latest_done = True, threading.Event()
        self._works.put((work, self._latest_done))

    def interrupt(self) -> None:
        interrupted, self._interrupted = self._interrupted, threading.Event()
        interrupted.set()

    def force_open(self) -> None:
        """Lets every waiting line through, although the work has not ended."""
        with self._lock:
            while self._is_closed:
                self._open()

    def shut(self) -> None:
        """Interrupts the work, and handles no more lines."""
        self._is_shut = True
        self.interrupt()

    def wait(self, seconds: float) -> bool:
        """Whether the work that has been started so far ends in time."""
        return self._latest_done.wait(seconds)

    def wait_while_closed(self, seconds: float) -> None:
        if self._is_closed:
            self.wait(seconds)

    def _open(self) -> None:
        self._is_closed = False
        while self._held and not self._is_closed and not self._is_shut:
            self._handle(*self._held.popleft())
