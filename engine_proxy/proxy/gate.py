"""Keeps the client's later commands waiting while a requested explanation runs."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait


class Gate:
    """Each line is handled with an event, which is set if the client interrupts after sending that line."""

    def __init__(self, handle: Callable[[bytes, threading.Event], None]) -> None:
        self._handle = handle
        self._lock = threading.RLock()
        self._held: deque[tuple[bytes, threading.Event]] = deque()
        self._interrupted = threading.Event()
        self._executor = ThreadPoolExecutor(1)
        self._latest: Future[None] | None = None
        self._blocker: object | None = None

    def submit(self, line: bytes, *, urgent: bool = False) -> None:
        """An urgent line passes those that wait."""
        with self._lock:
            if self._blocker and not urgent:
                self._held.append((line, self._interrupted))
            else:
                self._handle(line, self._interrupted)

    def close_during(self, work: Callable[[], None]) -> None:
        """Called by the handler. The work runs in another thread, after any earlier work."""
        blocker = self._blocker = object()

        def run() -> None:
            try:
                work()
            finally:
                with self._lock:
                    if self._blocker is blocker:
                        self._open()

        self._latest = self._executor.submit(run)

    def interrupt(self) -> None:
        interrupted, self._interrupted = self._interrupted, threading.Event()
        interrupted.set()

    def force_open(self) -> None:
        """Lets every waiting line through, although the work has not ended."""
        with self._lock:
            while self._blocker:
                self._open()

    def wait(self, seconds: float | None) -> None:
        """Waits for the work that has been started so far."""
        if self._latest and not self._latest.done():
            wait([self._latest], seconds)

    def wait_while_closed(self, seconds: float) -> None:
        if self._blocker:
            self.wait(seconds)

    def _open(self) -> None:
        self._blocker = None
        while self._held and not self._blocker:
            self._handle(*self._held.popleft())
