"""Spreads requests over several processes of one engine. It knows no protocol."""

import queue
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple, Protocol

import psutil

from adapters.support.cores import usable_cores
from explain.errors import EvaluatorError
from explain.evaluation import Failure, Request, Result
from explain.explanation import EvaluatorInfo

POLL_SECONDS = 0.01
SLOW_SECONDS = 30.0
"""The time for one explanation by an engine that is slow to ask, unless the user sets another."""
_SHARE_OF_FREE_MEMORY = 0.5


class Cancelled(Exception):
    """A worker dropped its request, and is ready for the next."""


class Worker(Protocol):
    """One engine process."""

    @property
    def info(self) -> EvaluatorInfo: ...

    @property
    def searches(self) -> bool:
        """As for an `Evaluator`. Like `info` and `one_core`, it is known once the engine has started."""

    @property
    def one_core(self) -> bool:
        """False if the engine brings its own threads or a GPU, so that more processes would not help."""

    def start(self) -> None:
        """Waits until the engine is ready. Raises EvaluatorError if it never is."""

    def answer(self, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        """Raises Cancelled soon after `cancelled()` turns true, and EvaluatorError if the process is lost."""

    def memory(self) -> int: ...

    def close(self) -> None:
        """Ends the process at once. Any thread may call it."""


class _Job(NamedTuple):
    request: Request
    cancelled: threading.Event
    answer: Future[Result | Failure]


def process_count(bytes_each: int) -> int:
    """One for each core that we may use, as far as memory allows. The first is already running."""
    room = psutil.virtual_memory().available * _SHARE_OF_FREE_MEMORY
    return min(len(usable_cores()), 1 + int(room / max(bytes_each, 1)))


class EnginePool:
    batch_size = 4096

    def __init__(self, new_worker: Callable[[], Worker], processes: int | None) -> None:
        self._new_worker = new_worker
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._workers: set[Worker] = set()
        self._lock = threading.Lock()
        self._closed = False
        first = self._start_worker()
        self.info, self.searches = first.info, first.searches
        self.processes = max(1, processes or (process_count(first.memory()) if first.one_core else 1))
        for worker in [first, *[None] * (self.processes - 1)]:
            threading.Thread(target=self._serve, args=[worker], name="engine pool", daemon=True).start()

    def evaluate(
        self, requests: Sequence[Request], stopped: Callable[[], bool]
    ) -> Generator[Result | Failure, None, None]:
        if self._closed:
            raise EvaluatorError(f"the processes of {self.info.name} have been closed")
        cancelled = threading.Event()
        jobs = [_Job(request, cancelled, Future()) for request in requests]
        try:
            for job in jobs:
                self._jobs.put(job)
            for job in jobs:
                answer = None
                while answer is None:
                    with suppress(TimeoutError):
                        answer = job.answer.result(POLL_SECONDS)
                    if stopped() or self._closed:
                        return
                yield answer
        finally:
            cancelled.set()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._workers:
                worker.close()
        for _ in range(self.processes):
            self._jobs.put(None)

    def _start_worker(self) -> Worker:
        with self._lock:
            if self._closed:
                raise EvaluatorError("the engine's processes have been closed")
            worker = self._new_worker()
            self._workers.add(worker)
        try:
            worker.start()
        except BaseException:
            self._discard(worker)
            raise
        return worker

    def _discard(self, worker: Worker) -> None:
        worker.close()
        with self._lock:
            self._workers.discard(worker)

    def _serve(self, worker: Worker | None) -> None:
        with suppress(EvaluatorError):  # The first job tries again, and reports the error.
            worker = worker or self._start_worker()
        while job := self._jobs.get():
            if job.cancelled.is_set() or self._closed:
                continue
            try:
                worker = worker or self._start_worker()
                job.answer.set_result(worker.answer(job.request, job.cancelled.is_set))
            except Cancelled:
                pass
            except Exception as error:
                if worker:
                    self._discard(worker)
                    worker = None
                if isinstance(error, EvaluatorError):
                    job.answer.set_result(Failure(str(error)))
                else:
                    job.answer.set_exception(error)
