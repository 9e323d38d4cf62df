"""Runs tasks in threads or on a Dask cluster. Each thread keeps its engines and networks from task to task."""

import threading
import uuid
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from importlib import import_module
from itertools import islice
from typing import Protocol, TypeVar, cast

from explain.errors import EvaluatorError, InputError

_MOST_TOOLS = 4
_CONNECT_SECONDS = 10
_WAKE_SECONDS = 0.5
"""On Windows, Ctrl-C does not end a wait."""


class _Closable(Protocol):
    def close(self) -> None: ...


Tool = TypeVar("Tool", bound=_Closable)
Answer = TypeVar("Answer")


class Bench:
    """What one thread holds open for one batch of tasks."""

    def __init__(self, batch: str) -> None:
        self.batch, self.in_use = batch, threading.Lock()
        self._tools: dict[Hashable, _Closable] = {}

    def stopped(self) -> bool:
        """Once true, nobody waits for the answer."""
        return self.batch in _ended

    def keep(self, key: Hashable, make: Callable[[], Tool]) -> Tool:
        if key not in self._tools and len(self._tools) == _MOST_TOOLS:
            self.drop(next(iter(self._tools)))
        self._tools[key] = self._tools.pop(key) if key in self._tools else make()
        return cast(Tool, self._tools[key])

    def drop(self, key: Hashable) -> None:
        self._tools.pop(key).close()

    def clear(self) -> None:
        with self.in_use:
            for key in list(self._tools):
                self.drop(key)


_benches: dict[int, Bench] = {}
_ended: set[str] = set()


def _work(batch: str, task: Callable[[Bench], Answer]) -> Answer:
    bench = _benches.get(threading.get_ident())
    if bench is None or bench.batch != batch:
        if bench:  # Left on a cluster by a run that was killed.
            bench.clear()
        bench = _benches[threading.get_ident()] = Bench(batch)
    with bench.in_use:
        if bench.stopped():
            raise EvaluatorError("the run has ended")
        return task(bench)


def _end(batch: str) -> None:
    _ended.add(batch)
    for bench in list(_benches.values()):
        if bench.batch == batch:
            bench.clear()


def run_in_threads(tasks: Iterable[Callable[[Bench], Answer]], threads: int) -> Generator[Answer, None, None]:
    batch, executor = uuid.uuid4().hex, ThreadPoolExecutor(threads, "run")
    try:
        yield from _answers(executor, batch, tasks, threads + 1)
    finally:
        executor.shutdown(wait=False, cancel_futures=True)
        _end(batch)


def run_on_cluster(
    tasks: Iterable[Callable[[Bench], Answer]], address: str, warn: Callable[[str], None]
) -> Generator[Answer, None, None]:
    """Dask gives the tasks of a lost worker to the others."""
    try:
        distributed = import_module("distributed")
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'engine-proxy[dask]'") from error
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
    batch = uuid.uuid4().hex
    with client:
        if not (threads := sum(client.nthreads().values())):
            warn(f"the scheduler at {address} has no worker yet; waiting for one")
        try:
            yield from _answers(client.get_executor(pure=False), batch, tasks, max(64, 2 * threads))
        except (distributed.KilledWorker, distributed.CancelledError, OSError) as error:
            raise EvaluatorError(f"the cluster failed, and the same command carries on: {error!r:.300}") from error
        finally:
            with suppress(Exception):  # The cluster may be gone.
                client.run(_end, batch, on_error="ignore")


def _answers(
    executor: Executor, batch: str, tasks: Iterable[Callable[[Bench], Answer]], window: int
) -> Iterator[Answer]:
    """As they come. Only `window` tasks exist at a time."""
    waiting = iter(tasks)
    running: list[Future[Answer]] = []
    while running := running + [executor.submit(_work, batch, task) for task in islice(waiting, window - len(running))]:
        wait(running, _WAKE_SECONDS, FIRST_COMPLETED)
        # Finished work is handed over before any error is raised.
        for future in sorted((each for each in running if each.done()), key=lambda each: bool(each.exception())):
            running.remove(future)
            yield future.result()
