"""A proxy's end of its worker process, which is started when first needed and again after a crash."""

import pickle
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from adapters.agent import EngineCommand
from engine_proxy.proxy.jobs import Answer, Cancel, Job
from engine_proxy.proxy.streams import Child, decoded, describe_exit, in_background, read_lines
from explain.errors import EvaluatorError, ExplainError

# -P keeps a user's own `explain.py` in the current folder from being imported in place of ours.
_COMMAND = (sys.executable, "-P", "-m", "engine_proxy.proxy.worker")
_POLL_SECONDS = 0.005
_PATIENCE_SECONDS = 30
"""How long a cancelled job may take to close. The first start compiles code, and cannot be hurried."""


class _Worker:
    def __init__(self) -> None:
        self.child = Child(EngineCommand(_COMMAND, Path.cwd()))
        self.messages: queue.SimpleQueue[Answer | ExplainError] = queue.SimpleQueue()
        self.alive = True
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._error_reader = in_background(lambda: self._last_words.extend(read_lines(self.child.errors)))
        in_background(self._read_messages)

    def _read_messages(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError), self.child.output as stream:
            while True:
                self.messages.put(pickle.load(stream))
        self.alive = False
        self._error_reader.join(0.5)
        said = "".join(f": {decoded(line).strip()}" for line in self._last_words)
        self.messages.put(EvaluatorError(f"the explaining process {describe_exit(self.child.kill())}{said}"))


class WorkerLink:
    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._one_at_a_time = threading.Lock()
        self._closed = False

    def run(
        self,
        job: Job,
        stopped: Callable[[], bool],
        on_partial: Callable[[Answer], None] | None = None,
        patience: float | None = None,
    ) -> Answer:
        with self._one_at_a_time:
            if self._closed:
                raise EvaluatorError("the proxy is closing")
            if self._worker is None or not self._worker.alive:
                self._worker = _Worker()
            worker, cancelled_at = self._worker, None
            worker.child.write(pickle.dumps(job))
            while True:
                if cancelled_at is None and stopped():
                    worker.child.write(pickle.dumps(Cancel()))
                    cancelled_at = time.monotonic()
                if cancelled_at is not None and time.monotonic() - cancelled_at > (patience or _PATIENCE_SECONDS):
                    self._kill()
                    raise EvaluatorError("the explaining process hung, and was ended")
                try:
                    message = worker.messages.get(timeout=_POLL_SECONDS)
                except queue.Empty:
                    continue
                if isinstance(message, ExplainError):
                    raise message
                if message.final:
                    return message
                if on_partial:
                    on_partial(message)

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.child.kill()


def reason_for(error: Exception) -> str:
    """Any failure of an explanation becomes an error reply, so that the game goes on."""
    return str(error) if isinstance(error, ExplainError) else f"internal error: {error!r}"
