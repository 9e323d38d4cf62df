"""Explanations of records and FENs, for Python and the command line."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

from adapters.agents.python_agents import PythonAgent
from adapters.games.reading import read_record
from adapters.records.history import History
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Explain
from engine_proxy.service.log import Log
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from explain.errors import InputError
from explain.evaluation import never
from explain.explanation import Explanation, Progress


class LogError(InputError):
    """The explanation was made, and only its line in the log is missing."""

    def __init__(self, message: str, explanation: Explanation) -> None:
        super().__init__(message)
        self.explanation = explanation


class Explainer:
    """Explains moves. It keeps the network or engines loaded until it is closed, and serves one thread."""

    def __init__(self, settings: Settings | None = None, *, agent: PythonAgent | None = None) -> None:
        """`agent` is a `ModelAgent`, a `FunctionAgent` or a bare function, to explain in place of an engine."""
        self.settings = settings or Settings()
        if agent is not None and (self.settings.engine or self.settings.model):
            raise InputError("give either an agent, or settings with an engine or a model")
        self._service = Service(Desk(agent))

    def explain(
        self,
        source: str | Path,
        *,
        number: int = 1,
        at: int | None = None,
        move: str | None = None,
        versus: str | None = None,
        method: str | None = None,
        stopped: Callable[[], bool] = never,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Explanation:
        """Explains a move in game `number` of a record file, or in a FEN, after `at` moves (by default all).

        `move` is a move, `"played"` for the record's next one, or None for the agent's own choice.
        """
        record = read_record(str(source), number, self.settings.variant, self.settings.encoding, self.settings.line)
        subject = _subject(record.history(), at, move)
        log = Log(self.settings.log) if self.settings.log else None
        settings = replace(self.settings, method=method or self.settings.method)
        job = Explain(locate_agent(settings, subject.history.game), settings, subject, versus)
        explanation = self._service.run(job, stopped, on_progress and (lambda now, _: on_progress(now))).explanation
        if log:
            try:
                log.append(explanation, f"{source}#{number}", subject.history.ply)
            except InputError as error:
                raise LogError(str(error), explanation) from error
        return explanation

    def close(self) -> None:
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _subject(history: History, at: int | None, move: str | None) -> Subject:
    ply = history.ply if at is None else at
    if not 0 <= ply <= history.ply:
        raise InputError(f"there is no position after {ply} moves: the game has {history.ply}")
    if move != "played":
        return Subject(history.at(ply), move, "evaluator" if move is None else "user")
    if ply == history.ply:
        raise InputError(f"no move was played after move {ply}, the last of the game; choose an earlier position")
    return Subject(history.at(ply), history.move_at(ply), "played")
