"""Gathers the rounds of supervised examples on every core, ahead of the training that uses them."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from itertools import count, islice
from multiprocessing.sharedctypes import Synchronized
from multiprocessing.synchronize import Event
from pathlib import Path

import psutil

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.games.game import variant_of
from adapters.games.reading import read_games
from adapters.records.formats import Record
from adapters.support.cores import usable_cores
from engine_proxy.builtin.training.examples import save_examples
from engine_proxy.builtin.training.lessons import Lessons, Recorded, read_record
from engine_proxy.builtin.training.plan import Plan
from explain.errors import EvaluatorError

_ROUNDS_AHEAD = 8
"""For each process. Rounds are used in order, so that a seed decides the result, and some take far longer."""
_stopping: Event


def supply(plan: Plan, teacher: Agent | None, paths: Iterator[Path], first: int) -> Generator[list[str], None, None]:
    """Writes the rounds from `first` on, one to each path. Yields as each is ready, with the games left out of it."""
    assert plan.supervised
    stage, context = plan.supervised, multiprocessing.get_context("spawn")
    records = islice(_endless(stage.records, plan.game), first * stage.games, None) if stage.records else iter(())
    processes, stopping = stage.processes or max(1, len(usable_cores()) - 1), context.Event()
    pool = ProcessPoolExecutor(processes, context, _settle, (stopping, context.Value("i"), processes))
    orders = (
        pool.submit(
            _gather,
            plan,
            teacher,
            number,
            [read_record(each, plan.game) for each in islice(records, stage.games)],
            path,
        )
        for number, path in zip(count(first), paths)
    )
    try:
        pending: deque[Future[list[str]]] = deque(islice(orders, _ROUNDS_AHEAD * processes))
        while pending:
            yield pending.popleft().result()
            pending.extend(islice(orders, 1))
    except BrokenProcessPool as error:
        raise EvaluatorError("a process that gathers positions has died; is there enough memory?") from error
    finally:
        stopping.set()
        pool.shutdown(cancel_futures=True)


def _endless(files: tuple[str, ...], game: str) -> Iterator[Record]:
    while True:
        for file in files:
            yield from read_games(file, variant_of(game))


def _settle(stopping: Event, started: "Synchronized[int]", processes: int) -> None:
    """Gives this process its own share of the cores, which sets the number of its teacher's threads."""
    global _stopping
    _stopping = stopping
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    with started.get_lock():
        number, started.value = started.value, started.value + 1
    process, cores = psutil.Process(), usable_cores()
    if hasattr(process, "cpu_affinity"):
        share = max(1, len(cores) // processes)
        process.cpu_affinity(cores[number * share % len(cores) :][:share])


def _die_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


@cache
def _lessons(plan: Plan, teacher: Agent | None) -> Lessons:
    assert plan.supervised
    return Lessons(plan, plan.supervised, open_evaluator(teacher) if teacher else None, _stopping.is_set)


def _gather(plan: Plan, teacher: Agent | None, number: int, records: list[Recorded | str], path: Path) -> list[str]:
    if _stopping.is_set():
        return []
    lessons = _lessons(plan, teacher)
    groups, faults = lessons.from_records(records) if records else (lessons.from_play(number), [])
    if not _stopping.is_set():
        save_examples(path, groups)
    return faults
