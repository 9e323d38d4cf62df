"""Spreads requests over several processes of one engine. It knows no protocol."""

import queue
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple

import psutil

from adapters.agents.agent import Agent
from adapters.agents.engines.channel import Channel
from adapters.support.cores import usable_cores
from explain.errors import EvaluatorError
from explain.evaluation import Answers, Failure, Request, Result
from explain.explanation import EvaluatorInfo

POLL_SECONDS = 0.01
SLOW_SECONDS = 30.0
"""The time for one explanation by an engine that is slow to ask, unless the user sets another."""
_SHARE_OF_FREE_MEMORY = 0.5


class Cancelled(Exception):
    """A prober dropped its request, and is ready for the next."""


class Prober(ABC):
    """One engine process. Its attributes are known once it has started."""

    info: EvaluatorInfo
    searches = False
    can_judge = False
    """Whether, although it values every move at once, it obeys the `moves` and `effort` of a request with a `top`."""
    remembers = False
    """Whether its answers depend on the earlier ones of a series, so that each process must get its fixed share."""
    one_core = True
    """False if the engine brings its own threads or a GPU, so that more processes would not help."""

    def __init__(self, agent: Agent) -> None:
        assert agent.engine
        self.agent, self.options, self.channel = agent, agent.engine.options, Channel(agent.engine)

    @abstractmethod
    def start(self) -> None:
        """Waits until the engine is ready. Raises EvaluatorError if it never is."""

    @abstractmethod
    def answer(self, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        """Raises Cancelled soon after `cancelled()` turns true, and EvaluatorError if the process is lost."""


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

    def __init__(self, new_prober: Callable[[], Prober], processes: int | None) -> None:
        self._new_prober = new_prober
        self._probers: set[Prober] = set()
        self._lock = threading.Lock()
        self._closed = False
        first = self._start_prober()
        self.info, self.searches, self.can_judge = first.info, first.searches, first.can_judge
        self.processes = max(1, processes or (process_count(first.channel.memory()) if first.one_core else 1))
        shared = queue.SimpleQueue[_Job | None]()
        self._queues: list[queue.SimpleQueue[_Job | None]] = [
            queue.SimpleQueue() if first.remembers else shared for _ in range(self.processes)
        ]
        for jobs, prober in zip(self._queues, [first, *[None] * (self.processes - 1)], strict=True):
            threading.Thread(target=self._serve, args=[jobs, prober], name="engine pool", daemon=True).start()

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        if self._closed:
            raise EvaluatorError(f"the processes of {self.info.name} have been closed")
        cancelled = threading.Event()
        jobs = [_Job(request, cancelled, Future()) for request in requests]
        try:
            for index, job in enumerate(jobs):  # Each round starts one further on, as cheap and dear ones alternate.
                self._queues[sum(divmod(index, self.processes)) % self.processes].put(job)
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
            for prober in self._probers:
                prober.channel.close()
        for jobs in self._queues:
            jobs.put(None)

    def _start_prober(self) -> Prober:
        with self._lock:
            if self._closed:
                raise EvaluatorError("the engine's processes have been closed")
            prober = self._new_prober()
            self._probers.add(prober)
        try:
            prober.start()
        except BaseException:
            self._discard(prober)
            raise
        return prober

    def _discard(self, prober: Prober) -> None:
        prober.channel.close()
        with self._lock:
            self._probers.discard(prober)

    def _serve(self, jobs: queue.SimpleQueue[_Job | None], prober: Prober | None) -> None:
        with suppress(EvaluatorError):  # The first job tries again, and reports the error.
            prober = prober or self._start_prober()
        while job := jobs.get():
            if job.cancelled.is_set() or self._closed:
                continue
            try:
                prober = prober or self._start_prober()
                job.answer.set_result(prober.answer(job.request, job.cancelled.is_set))
            except Cancelled:
                pass
            except Exception as error:
                if prober:
                    self._discard(prober)
                    prober = None
                if isinstance(error, EvaluatorError):
                    job.answer.set_result(Failure(str(error)))
                else:
                    job.answer.set_exception(error)
