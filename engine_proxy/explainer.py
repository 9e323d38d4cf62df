"""The one way from a position to an `Explanation`, for the protocols, the command line and Python."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.agents.lookahead import Lookahead
from adapters.agents.python_agents import Board, as_evaluator
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.subject import Subject
from engine_proxy.service.log import Log
from explain.driver import Driver, Progress, never, require_unfinished
from explain.errors import InputError
from explain.evaluation import Evaluator
from explain.explanation import Explanation
from explain.method import Question


class LogError(InputError):
    """The explanation was made, and only its line in the log is missing."""

    def __init__(self, message: str, explanation: Explanation) -> None:
        super().__init__(message)
        self.explanation = explanation


class Explainer:
    """Explains moves. It keeps the network or engines loaded until it is closed, and serves one thread."""

    def __init__(
        self, settings: Settings | None = None, *, agent: Evaluator | Callable[[Board], Any] | None = None
    ) -> None:
        """`agent` is a `ModelAgent`, a `FunctionAgent` or a bare function, to explain in place of an engine."""
        self.settings = settings or Settings()
        if agent is not None and (self.settings.engine or self.settings.model):
            raise InputError("give either an agent, or settings with an engine or a model")
        self._own = None if agent is None else as_evaluator(agent)
        self._open: tuple[Agent, Driver] | None = None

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
        subject = read_subject(str(source), number, at, move)
        log = Log(self.settings.log) if self.settings.log else None
        explanation = self.explain_subject(
            locate_agent(self.settings, subject.history.game),
            subject,
            replace(self.settings, method=method or self.settings.method),
            versus=versus,
            stopped=stopped,
            on_progress=on_progress,
        )
        if log:
            try:
                log.append(explanation, f"{source}#{number}", subject.history.ply)
            except InputError as error:
                raise LogError(str(error), explanation) from error
        return explanation

    def explain_subject(
        self,
        agent: Agent,
        subject: Subject,
        settings: Settings,
        *,
        versus: str | None = None,
        stopped: Callable[[], bool] = never,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Explanation:
        position = subject.history.position()
        require_unfinished(position)
        # Moves are checked first, since loading a large network takes seconds.
        move = None if subject.move is None else position.parse_move(subject.move)
        other = None if versus is None else position.parse_move(versus)
        driver = self.driver(agent)
        if move is None:
            move = driver.best_move(position)
        if isinstance(driver.evaluator, Lookahead):
            driver = Driver(driver.evaluator.trying([move] if other is None else [move, other]))
        question = Question(position, move, other, subject.chosen_by, settings.importance)
        seconds = settings.seconds or driver.evaluator.info.settings.get("default_seconds")
        found = driver.explain(question, settings.method, seconds=seconds, stopped=stopped, on_progress=on_progress)
        if seconds and not settings.seconds and not found.complete and found.seconds >= seconds:
            budget = f"this engine is slow to ask, so the work ended after {seconds:g} s; --seconds allows more"
            notice = "; ".join(filter(None, [found.evaluator.notice, budget]))
            return replace(found, evaluator=replace(found.evaluator, notice=notice))
        return found

    def driver(self, agent: Agent) -> Driver:
        if self._open is None or self._open[0] != agent:
            self.close()
            self._open = agent, Driver(open_evaluator(agent, self._own))
        return self._open[1]

    def close(self) -> None:
        if self._open:
            self._open[1].evaluator.close()
            self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_subject(source: str, number: int, at: int | None, move: str | None) -> Subject:
    from adapters.games.reading import read_game  # A proxy's worker reads no records, and starts sooner without this.

    history = read_game(source, number)
    ply = history.ply if at is None else at
    if not 0 <= ply <= history.ply:
        raise InputError(f"there is no position after {ply} moves: the game has {history.ply}")
    if move != "played":
        return Subject(history.at(ply), move, "evaluator" if move is None else "user")
    if ply == history.ply:
        raise InputError(f"no move was played after move {ply}, the last of the game; choose an earlier position")
    return Subject(history.at(ply), history.move_at(ply), "played")
