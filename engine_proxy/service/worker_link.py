"""A service's end of its worker process, which is started when first needed and again after a crash."""

import math
import pickle
import queue
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar, cast

from adapters.support.processes import Child, EngineCommand, LastWords, in_background
from adapters.support.stillness import Stillness, patience
from engine_proxy.service.jobs import Job, OnProgress
from explain.errors import EvaluatorError, ExplainError
from explain.explanation import Explanation, Progress

# -P keeps the scripts in the user's folder from being imported.
_COMMAND = (sys.executable, "-P", "-m", "engine_proxy.service.worker")
_POLL_SECONDS = 0.005
_CLOSING_SECONDS = 30
"""How long a cancelled job may take to close. The first start compiles code, and cannot be hurried."""
_LOADING_SECONDS = 300
"""How long a job may take beyond its time budget, which starts once the network is loaded."""


T = TypeVar("T")


class Order(NamedTuple):
    job: Job[Any]
    wants_partials: bool


class Cancel(NamedTuple):
    """Ends the latest job early. It is still answered."""


class Partial(NamedTuple):
    explanation: Explanation
    done: int
    total: int
    ply: int


class _Worker:
    def __init__(self) -> None:
        self.child = Child(EngineCommand(_COMMAND, Path.cwd()))
        self.messages: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.alive = True
        self._last_words = LastWords(self.child)
        in_background(self._read_messages)

    def _read_messages(self) -> None:
        with suppress(EOFError, pickle.UnpicklingError), self.child.output as stream:
            while True:
                self.messages.put(pickle.load(stream))
        self.alive = False
        self.messages.put(EvaluatorError(f"the explaining process {self._last_words.obituary(self.child.kill())}"))

    def answer(self, job: Job[Any], stopped: Callable[[], bool], on_progress: OnProgress | None, closing: float) -> Any:
        """After an exception the job may still be answered, so this worker can take no other."""
        self.child.write(pickle.dumps(Order(job, on_progress is not None)))
        deadline = time.monotonic() + (job.seconds or math.inf) + _LOADING_SECONDS
        stillness, limit, is_cancelled = Stillness(self.child.pid), patience(), False
        while time.monotonic() < deadline and stillness.seconds(limit) < limit:
            if not is_cancelled and stopped():
                self.child.write(pickle.dumps(Cancel()))
                deadline, is_cancelled = min(deadline, time.monotonic() + closing), True
            try:
                message = self.messages.get(timeout=_POLL_SECONDS)
            except queue.Empty:
                continue
            if not (on_progress and isinstance(message, Partial)):
                return message
            on_progress(_as_progress(message), message.ply)
            stillness.reset()
        raise EvaluatorError("the explaining process hung, and was ended")


def _as_progress(partial: Partial) -> Progress:
    return Progress(partial.done, partial.total, lambda: partial.explanation)


class WorkerLink:
    def __init__(self) -> None:
        self._worker: _Worker | None = None
        self._closed = False

    def do(self, job: Job[T], stopped: Callable[[], bool], on_progress: OnProgress | None, patient: bool) -> T:
        if self._closed:
            raise EvaluatorError("the proxy is closing")
        if (worker := self._worker) is None or not worker.alive:
            worker = self._worker = _Worker()
        try:
            answer = worker.answer(job, stopped, on_progress, _LOADING_SECONDS if patient else _CLOSING_SECONDS)
        except Exception:
            self._kill()
            raise
        if isinstance(answer, ExplainError):
            raise answer
        return cast(T, answer)

    def close(self) -> None:
        self._closed = True
        self._kill()

    def _kill(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker.child.kill()
