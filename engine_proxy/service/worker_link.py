"""A proxy's end of its worker process, which is started when first needed and again after a crash."""

import math
import pickle
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from adapters.agents.agent import EngineCommand
from adapters.support.guardian import describe_exit
from adapters.support.stillness import Stillness, patience
from engine_proxy.fronts.relay.streams import Child, decoded, in_background, read_lines
from engine_proxy.service.jobs import Answer, Cancel, Job
from explain.errors import EvaluatorError, ExplainError

# -P keeps a user's own `explain.py` in the current folder from being imported in place of ours.
_COMMAND = (sys.executable, "-P", "-m", "engine_proxy.service.worker")
_POLL_SECONDS = 0.005
_CLOSING_SECONDS = 30
"""How long a cancelled job may take to close. The first start compiles code, and cannot be hurried."""
LOADING_SECONDS = 300
"""How long a job may take beyond its time budget, which starts once the network is loaded."""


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

    def answer(
        self, job: Job, stopped: Callable[[], bool], on_partial: Callable[[Answer], None], closing: float
    ) -> Answer | ExplainError:
        """After an exception the job may still be answered, so this worker can take no other."""
        self.child.write(pickle.dumps(job))
        deadline = time.monotonic() + (job.settings.seconds or math.inf) + LOADING_SECONDS
        stillness, limit, is_cancelled = Stillness(self.child.pid), patience(), False
        while time.monotonic() < deadline and stillness.seconds(limit) < limit:
            if not is_cancelled and stopped():
                self.child.write(pickle.dumps(Cancel()))
                deadline, is_cancelled = min(deadline, time.monotonic() + closing), True
            try:
                message = self.messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if isinstance(message, ExplainError) or message.final:
                return message
            on_partial(message)
            stillness.reset()
        raise EvaluatorError("the explaining process hung, and was ended")


class WorkerLink:
    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._one_at_a_time = threading.Lock()
        self._closed = False

    def run(
        self,
        job: Job,
        stopped: Callable[[], bool],
        on_partial: Callable[[Answer], None],
        closing: float = _CLOSING_SECONDS,
    ) -> Answer:
        with self._one_at_a_time:
            if self._closed:
                raise EvaluatorError("the proxy is closing")
            if (worker := self._worker) is None or not worker.alive:
                worker = self._worker = _Worker()
            try:
                answer = worker.answer(job, stopped, on_partial, closing)
            except Exception:
                self._kill()
                raise
        if isinstance(answer, ExplainError):
            raise answer
        return answer

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.child.kill()
