"""Explanations and evaluations of records and boards, for Python and the command line."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from os import PathLike, fspath
from typing import Any, NamedTuple, Self

import numpy as np

from adapters.agents.python_agents import PythonAgent
from adapters.agents.search.policy import softmax
from adapters.games.board import Board
from adapters.games.game import game_named
from adapters.games.reading import as_record_text, read_record
from adapters.records.history import History
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.own_method import AnyMethod, method_name
from engine_proxy.render.progress import progress_bar
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Evaluate, Explain, Foresee
from engine_proxy.service.log import Log
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from explain.driver import require_unfinished
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Failure, Request, never
from explain.explanation import EvaluatorInfo, Explanation, Progress
from explain.method import Probe, action_values

Source = Any
"""A file, a FEN, the text of a record, a `Board`, or a board or a game of python-chess or sgfmill."""
_AT_ONCE = 16
"""Positions whose edits are evaluated together. Their answers fit in the cache."""


class LogError(InputError):
    """The explanation was made, and only its line in the log is missing."""

    def __init__(self, message: str, explanation: Explanation) -> None:
        super().__init__(message)
        self.explanation = explanation


class Evaluation(NamedTuple):
    """What the agent makes of a board, for the side to move."""

    best: str
    values: dict[str, float]
    """Of each legal move, the best first."""
    policy: dict[str, float]
    win: float | None
    lead: float | None
    evaluator: EvaluatorInfo


class Explainer:
    """Explains moves. It keeps the network or engines loaded until it is closed, and serves one thread."""

    def __init__(self, settings: Settings | None = None, *, agent: PythonAgent | None = None) -> None:
        """`agent` is a `ModelAgent`, a `FunctionAgent` or a bare function, to explain in place of an engine."""
        self.settings = settings or Settings()
        if agent is not None and (self.settings.engine or self.settings.model):
            raise InputError("give either an agent, or settings with an engine or a model")
        self._desk, self._is_unchanging = Desk(agent), False
        self._service = Service(self._desk)

    def explain(
        self,
        source: Source,
        *,
        number: int = 1,
        at: int | None = None,
        move: Any = None,
        versus: Any = None,
        method: AnyMethod | None = None,
        stopped: Callable[[], bool] = never,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Explanation:
        """Explains a move in game `number` of the source, after `at` moves (by default all).

        `move` is a move, `"played"` for the record's next one, or None for the agent's own choice.
        """
        with self.unchanging():
            return self._explained(*self._job(source, number, at, move, versus, method), stopped, on_progress)

    def explain_many(
        self, sources: Iterable[Source], *, moves: Iterable[Any] | None = None, method: AnyMethod | None = None
    ) -> list[Explanation]:
        """The last position of each source, with a progress bar. All are checked before any is evaluated."""
        listed = _listed(sources)
        chosen = [None] * len(listed) if moves is None else list(moves)
        if len(chosen) != len(listed):
            raise InputError(f"there are {len(chosen)} moves for {len(listed)} positions")
        jobs = [self._job(source, 1, None, move, None, method) for source, move in zip(listed, chosen, strict=True)]
        found: list[Explanation] = []
        with self.unchanging(), progress_bar("Explaining") as advance:
            for (agent, _), run in groupby(enumerate(jobs), lambda each: (each[1][0].agent, each[0] // _AT_ONCE)):
                alike = [each for _, each in run]
                self._service.run(Foresee(agent, [job for job, _ in alike]))
                for job, label in alike:
                    found.append(self._explained(job, label, never, None))
                    advance(len(found), len(jobs))
        return found

    def board(self, source: Source, *, number: int = 1, at: int | None = None) -> Board:
        """The position that `explain` would take."""
        if isinstance(source, Board) and at is None:
            return source
        return Board(_subject(self._read(source, number)[0], at, None).history.position())

    def evaluate(self, source: Source, *, number: int = 1, at: int | None = None) -> Evaluation:
        """The answer from which maps are made: a network's one pass, or an engine's search of every move."""
        return self.evaluate_many([self.board(source, number=number, at=at)])[0]

    def evaluate_many(self, sources: Iterable[Source], *, move: str | None = None) -> list[Evaluation]:
        """In batches. Given a `move`, a search spends its depth only on that one and on the leading few."""
        found = []
        with self.unchanging():
            for game, run in groupby(map(self.board, _listed(sources)), lambda board: board.game):
                positions = [board.position for board in run]
                for position in positions:
                    require_unfinished(position)
                requests = [Request(each, focus=None if move is None else each.parse_move(move)) for each in positions]
                info, answers = self._service.run(Evaluate(locate_agent(self.settings, game), requests))
                found += [_evaluation(*each, info) for each in zip(requests, answers, strict=True)]
        return found

    @contextmanager
    def unchanging(self) -> Iterator[None]:
        """A promise that an agent in Python stays as it is, so that the calls within may share its answers."""
        was_unchanging, self._is_unchanging = self._is_unchanging, True
        if not was_unchanging:
            self._desk.forget_own_agent()
        try:
            yield
        finally:
            self._is_unchanging = was_unchanging

    def close(self) -> None:
        self._service.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, source: Source, number: int) -> tuple[History, str]:
        """With its name in a log."""
        if isinstance(source, Board):
            return game_named(source.game).editor.replayed(source.details), "board"
        text = str(fspath(source)) if isinstance(source, str | PathLike) else as_record_text(source)
        record = read_record(text, number, self.settings.variant, self.settings.encoding, self.settings.line)
        return record.history(), f"{record.label if record.is_text else text}#{number}"

    def _job(
        self, source: Source, number: int, at: int | None, move: Any, versus: Any, method: AnyMethod | None
    ) -> tuple[Explain, str]:
        history, label = self._read(source, number)
        subject = _subject(history, at, _move_text(move, history))
        require_unfinished(position := subject.history.position())
        if subject.move:
            position.parse_move(subject.move)
        settings = replace(self.settings, method=method_name(method or self.settings.method))
        return Explain(locate_agent(settings, history.game), settings, subject, _move_text(versus, history)), label

    def _explained(
        self, job: Explain, label: str, stopped: Callable[[], bool], on_progress: Callable[[Progress], None] | None
    ) -> Explanation:
        log = Log(self.settings.log) if self.settings.log else None
        explanation, ply, _ = self._service.run(job, stopped, on_progress and (lambda now, _: on_progress(now)))
        if log:
            try:
                log.append(explanation, label, ply)
            except InputError as error:
                raise LogError(str(error), explanation) from error
        return explanation


def _listed(sources: Iterable[Source]) -> list[Source]:
    if isinstance(sources, str | PathLike | Board):
        raise InputError("give a list of positions, and not one alone")
    return list(sources)


def _move_text(move: Any, history: History) -> str | None:
    """sgfmill's point is a row from the bottom and a column. python-chess's move prints as UCI."""
    if not isinstance(move, tuple):
        return None if move is None else str(move)
    columns = history.position().describe()["columns"]
    if len(move) != 2 or move[1] not in range(len(columns)) or not isinstance(move[0], int):
        raise InputError(f"{move!r:.40} is not a row and a column of the board")
    return f"{columns[move[1]]}{move[0] + 1}"


def _subject(history: History, at: int | None, move: str | None) -> Subject:
    ply = history.ply if at is None else at
    if not 0 <= ply <= history.ply:
        raise InputError(f"there is no position after {ply} moves: the game has {history.ply}")
    if move != "played":
        return Subject(history.at(ply), move, "evaluator" if move is None else "user")
    if ply == history.ply:
        raise InputError(f"no move was played after move {ply}, the last of the game; choose an earlier position")
    return Subject(history.at(ply), history.move_at(ply), "played")


def _evaluation(request: Request, answer: Any, info: EvaluatorInfo) -> Evaluation:
    if isinstance(answer, Failure):
        raise EvaluatorError(f"the position could not be evaluated: {answer.reason}")
    probe = Probe(request)
    probe.answer = answer
    values = action_values([probe], info.temperature)[0]
    moves = np.argsort(-values, kind="stable")[: request.position.legal.sum()]
    names = list(map(request.position.move_name, moves.tolist()))
    by_move = (
        dict(zip(names, row[moves].tolist(), strict=True)) for row in (values, softmax(values, info.temperature))
    )
    return Evaluation(names[0], next(by_move), next(by_move), answer.win, answer.lead, info)
