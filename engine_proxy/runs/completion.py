"""Completes the lines that proxies have left pending in a log."""

import shlex
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from engine_proxy.runs.explaining import ExplainMove, Judge
from engine_proxy.runs.review import ReviewResult
from engine_proxy.runs.run import LOG_NAME, REPORT_NAME, Run
from engine_proxy.runs.workers import Bench
from engine_proxy.service.log import Line
from engine_proxy.service.log_index import LogIndex
from engine_proxy.service.pending import Pending
from explain.errors import InputError
from explain.evaluation import Failure


@dataclass(frozen=True)
class _Complete:
    line: Line
    seconds: float | None

    @property
    def id(self) -> str:
        return str(self.line["id"])

    def __call__(self, bench: Bench) -> Line | Failure:
        try:
            owed = Pending.from_record(self.line)
        except InputError as error:
            return Failure(str(error))
        judge = Judge(owed.agent, replace(owed.settings, seconds=self.seconds))
        return ExplainMove(self.id, owed.game_id, judge, owed.subject)(bench)


def complete_log(
    log: Path, out: Path | None, *, trust: bool, seconds: float | None = None, scheduler: str | None = None
) -> ReviewResult:
    """Appends to the log itself; or, with `out`, leaves it alone and writes one there with one line for each id."""
    with closing(LogIndex(log)) as source:
        source.catch_up()
        if not trust and (first := next(source.lines(pending=True), None)):
            raise InputError(
                f"completing {log} runs the engine commands written in it, the first of which is {_command(first)}; "
                "if your own proxies wrote the log, add --trust"
            )
        target, report = (out / LOG_NAME, out / REPORT_NAME) if out else (log, log.with_name(f"{log.stem}.html"))

        def tasks() -> Iterator[_Complete]:
            return (_Complete(line, seconds) for line in source.lines(pending=True))

        with Run(target, scheduler) as run:
            for line in source.lines(pending=False):
                if not run.index.has(line["id"]):
                    run.write(line)
            run.do("Explaining", tasks)
            games = {task.line.get("game_id") for task in tasks()}
            completed = sum(run.index.has(task.id) for task in tasks())
            return ReviewResult(len(games), completed, run.failures, target, run.report(report))


def _command(line: Line) -> str:
    try:
        return ascii(shlex.join(line["pending"]["settings"]["engine"]))[:500]
    except (KeyError, TypeError):
        return "damaged"
