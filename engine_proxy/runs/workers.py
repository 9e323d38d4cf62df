"""Runs tasks in threads or on a Dask cluster. Each thread keeps its engines and networks from task to task."""

import threading
import uuid
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from importlib import import_module
from itertools import islice
from typing import Any, Protocol, TypeVar, cast

from explain.errors import EvaluatorError, InputError

_MOST_TOOLS = 4
_CONNECT_SECONDS = 10
_LEAST_CLUSTER_WINDOW = 64
"""Leaves work for the workers that join later."""
_WAKE_SECONDS = 0.5
"""On Windows, Ctrl-C does not end a wait."""


class _Closable(Protocol):
    def close(self) -> None: ...


Tool = TypeVar("Tool", bound=_Closable)
Made = TypeVar("Made")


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


def _work(batch: str, task: Callable[[Bench], Made]) -> Made:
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


class Workers:
    """They keep what they have opened until they are released."""

    def __init__(self, scheduler: str | None, warn: Callable[[str], None]) -> None:
        self._scheduler, self._warn, self._held = scheduler, warn, ExitStack()
        self._executor: Executor | None = None
        self._cluster_errors: tuple[type[BaseException], ...] = ()

    def answers(self, tasks: Iterable[Callable[[Bench], Made]], threads: int) -> Iterator[Made]:
        """As they come. Only a few tasks exist at a time. A cluster has its own number of threads."""
        if self._executor is None:
            self._batch = uuid.uuid4().hex
            self._executor = self._connect(self._scheduler) if self._scheduler else self._start(threads)
        submit, waiting = self._executor.submit, iter(tasks)
        running: list[Future[Any]] = []
        try:
            while running := running + [
                submit(_work, self._batch, task) for task in islice(waiting, self._window - len(running))
            ]:
                wait(running, _WAKE_SECONDS, FIRST_COMPLETED)
                # Finished work is handed over before any error is raised.
                for future in sorted(filter(Future.done, running), key=lambda each: bool(each.exception())):
                    running.remove(future)
                    yield future.result()
        except self._cluster_errors as error:
            raise EvaluatorError(f"the cluster failed, and the same command carries on: {error!r:.300}") from error

    def release(self) -> None:
        """Stops the tasks in hand, and closes every engine and network."""
        self._executor = None
        self._held.close()

    def _start(self, threads: int) -> Executor:
        executor, self._window = ThreadPoolExecutor(threads, "run"), threads + 1
        self._held.callback(_end, self._batch)
        self._held.callback(executor.shutdown, wait=False, cancel_futures=True)
        return executor

    def _connect(self, address: str) -> Executor:
        """Dask gives the tasks of a lost worker to the others."""
        try:
            distributed = import_module("distributed")
        except ImportError as error:
            raise InputError("--scheduler needs Dask: install engine-proxy again with its extra, [dask]") from error
        try:
            client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        self._held.enter_context(client)

        @self._held.callback
        def end_everywhere() -> None:
            with suppress(Exception):  # The cluster may be gone.
                client.run(_end, self._batch, on_error="ignore")

        if not (threads := sum(client.nthreads().values())):
            self._warn(f"the scheduler at {address} has no worker yet; waiting for one")
        self._window = max(_LEAST_CLUSTER_WINDOW, 2 * threads)
        self._cluster_errors = distributed.KilledWorker, distributed.CancelledError, CancelledError, OSError
        executor: Executor = client.get_executor(pure=False)
        return executor
