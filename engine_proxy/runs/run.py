"""A run that can be killed at any moment. Its log is its only state: work is to do until its line is there."""

import os
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Protocol, Self

from filelock import FileLock, Timeout

from adapters.support.files import errors_about, remove_drafts, save
from engine_proxy.render.progress import progress_bar
from engine_proxy.runs.workers import Bench, Workers
from engine_proxy.service.log import Line, Log
from engine_proxy.service.log_index import LogIndex
from engine_proxy.web.report import write_report
from explain.errors import InputError
from explain.evaluation import Failure

LOG_NAME = "explanations.jsonl"
REPORT_NAME = "report.html"
_MOST_WARNINGS = 1000


class Step(Protocol):
    """Makes one line of the log. It may be pickled, and may run more than once."""

    @property
    def id(self) -> str: ...

    def __call__(self, bench: Bench) -> Line | Failure: ...


class Run:
    def __init__(self, log: Path, scheduler: str | None = None, copy: str | None = None) -> None:
        """Each new line also goes to the log `copy`."""
        self.failures = 0
        self.workers, self._warned = Workers(scheduler, self.warn), set[str]()
        self._logs = [Log(path) for path in dict.fromkeys(Path(name).resolve() for name in (log, copy) if name)]
        self.index = LogIndex(log)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self.index.close)
            with errors_about(self.index.path):
                if self.index.encoding.startswith(("utf_16", "utf_32")):
                    raise InputError("lines can be added only to a log that is saved as UTF-8")
                try:
                    stack.enter_context(FileLock(f"{self.index.path}.run.lock", timeout=0))
                except Timeout as error:
                    raise InputError("another run is writing it") from error
            self._mend()
            stack.callback(self.workers.release)
            self._held = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        with self._held, suppress(InputError, OSError):
            self._mend()

    def claim(self, game: str, setup: str) -> None:
        """Refuses to mix two setups in one log."""
        if any(logged == game and other != setup for logged, other in self.index.runs):
            raise InputError(
                f"{self.index.path} was begun with other engines or settings; restore those to carry on, "
                "or give another --out"
            )

    def do(self, title: str, tasks: Callable[[], Iterable[Step]], threads: int = 1) -> None:
        """Does those tasks that have no line yet. They are listed twice, first to be counted."""

        def owed() -> Iterable[Step]:
            return (task for task in tasks() if not self.index.has(task.id))

        self.index.catch_up()
        if not (total := sum(1 for _ in owed())):
            return
        with progress_bar(title) as advance:
            advance(0, total)
            for done, answer in enumerate(self.workers.answers(owed(), threads), 1):
                if isinstance(answer, Failure):
                    self.failures += 1
                    self.warn(answer.reason)
                else:
                    self.write(answer)
                advance(done, total)
        self.index.catch_up()

    def write(self, line: Line) -> None:
        for log in self._logs:
            log.write(line)

    def warn(self, text: str) -> None:
        """Says each thing once."""
        if text not in self._warned:
            if len(self._warned) < _MOST_WARNINGS:
                self._warned.add(text)
            print("engine-proxy:", " ".join(text.split()), file=sys.stderr)

    def save(self, path: Path, texts: Iterable[str]) -> None:
        remove_drafts(path)
        save(path, (text.encode(errors="replace") for text in texts))

    def report(self, path: Path) -> Path | None:
        """None if there is nothing to show."""
        self.workers.release()
        self.index.catch_up()
        if not any(self.index.lines(pending=False)):
            return None
        remove_drafts(path)
        write_report(self.index.path, path)
        return path

    def _mend(self) -> None:
        """Cuts off the half line that a kill or a full disk leaves, since other readers of JSON would stop at it."""
        path = self.index.path
        if self.index.catch_up():
            with errors_about(path), FileLock(f"{self._logs[0].path}.lock", timeout=10):
                if self.index.catch_up():
                    with path.open("rb") as file:
                        os.truncate(path, sum(len(line) for line in file if line.endswith(b"\n")))
