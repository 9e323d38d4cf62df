"""How good each method's maps are, on a set of positions. Untested points count as 0."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from adapters.games.board import Board
from adapters.games.game import game_named
from adapters.games.wording import counted
from adapters.support.files import errors_about
from engine_proxy.config.settings import Settings
from engine_proxy.explainer import Explainer
from engine_proxy.own_method import AnyMethod, method_name
from engine_proxy.render.progress import progress_bar
from engine_proxy.research.baselines import BASELINES, RandomAgent
from engine_proxy.research.cases import Case, read_cases
from engine_proxy.research.statistics import Estimate, correlation, estimate, mean, roc_auc
from explain.errors import InputError
from explain.explanation import EvaluatorInfo
from explain.methods import METHODS

MEASURES = ("auc", "deletion", "insertion", "stability", "randomisation")
STEPS = (0, 1, 2, 3, 5, 8)
"""The numbers of men at which the curves are taken."""
_LEADERS = 5
_STATISTICS: dict[str, Callable[..., float]] = {
    "auc": roc_auc,
    "auc_all": roc_auc,
    "auc_measured": roc_auc,
    "deletion": mean,
    "insertion": mean,
    "stability": mean,
    "randomisation": correlation,
}
Rows = list[tuple[float, ...]]


@dataclass(frozen=True)
class Scorecard:
    evaluator: EvaluatorInfo
    positions: int
    estimates: dict[str, dict[str, Estimate]]
    """By method, and then by measure."""
    curves: dict[str, dict[str, list[float]]]
    """By method, and then `deletion` or `insertion`: the move's mean probability after each of `STEPS`."""

    def to_rows(self) -> list[dict[str, Any]]:
        """For `pandas.DataFrame`."""
        return [
            {"method": method, "measure": measure, **found._asdict()}
            for method, estimates in self.estimates.items()
            for measure, found in estimates.items()
        ]

    def __repr__(self) -> str:
        names = [name for name in _STATISTICS if any(name in each for each in self.estimates.values())]
        rows = [[method, *(str(each.get(name, "")) for name in names)] for method, each in self.estimates.items()]
        widths = [max(map(len, column)) for column in zip(["method", *names], *rows, strict=True)]
        table = [["method", *names], ["-" * width for width in widths], *rows]
        lines = [f"| {' | '.join(map(str.ljust, row, widths))} |" for row in table]
        return "\n".join([f"{self.evaluator.name}, {counted(self.positions, 'position')}, 95% intervals", "", *lines])

    def _repr_markdown_(self) -> str:
        return repr(self)


def score_methods(
    explainer: Explainer,
    cases: str | Path | Iterable[Case],
    methods: Sequence[AnyMethod] = METHODS,
    measures: Collection[str] = MEASURES,
) -> Scorecard:
    """`cases` may be a file. The two baselines, `geometry` and `random`, are always added."""
    if strays := [name for name in measures if name not in MEASURES]:
        raise InputError(f"unknown measure {strays[0]!r}; the known ones are {', '.join(MEASURES)}")
    names = list(dict.fromkeys(map(method_name, methods)))
    listed = read_cases(cases) if isinstance(cases, str | Path) else list(cases)
    if not (listed and names) or len(names) < len(methods):
        raise InputError("give at least one position, and one or more methods that have different names")
    if taken := [name for name in names if name in BASELINES]:
        raise InputError(f"{taken[0]} is the name of a baseline; give your method another")
    if set(measures) <= {"auc"} and not any(case.labels for case in listed):
        raise InputError("there is nothing to measure: auc needs positions with labels")
    boards = [_board(explainer, case, number) for number, case in enumerate(listed, 1)]
    rows: dict[str, dict[str, list[Rows]]] = defaultdict(lambda: defaultdict(list))
    with progress_bar("Measuring") as advance, explainer.unchanging():
        for done, (case, board) in enumerate(zip(listed, boards, strict=True)):
            advance(done, len(listed))
            with errors_about(f"position {done + 1}"):
                trial = _Trial(explainer, case, board, names)
                for method, measure, found in trial.rows(measures):
                    rows[method][measure].append(found)
    if all(point in _men(board) for case, board in zip(listed, boards, strict=True) for point in case.labels):
        for each in rows.values():
            each.pop("auc_all", None)
    estimates = {
        method: {name: figure for name, found in each.items() if (figure := estimate(_STATISTICS[name], found))}
        for method, each in rows.items()
    }
    curves: dict[str, dict[str, list[float]]] = {
        method: {name: _mean_curve(each[name]) for name in ("deletion", "insertion") if name in each}
        for method, each in rows.items()
    }
    return Scorecard(trial.evaluator, len(listed), estimates, curves)


def _board(explainer: Explainer, case: Case, number: int) -> Board:
    """Refuses a faulty case before any work is done."""
    with errors_about(f"position {number}"):
        board = explainer.board(case.source, at=case.at)
        if strays := [point for point in case.labels if point not in board.points]:
            raise InputError(f"the label {strays[0]!r:.20} is not a point of the board")
        if case.move not in (None, "played"):
            board.after(str(case.move))
        return board


def _mean_curve(positions: list[Rows]) -> list[float]:
    return [sum(value for (value,) in step) / len(step) for step in zip(*positions, strict=True)]


def _men(board: Board) -> list[str]:
    return [point for point, man in board.points.items() if man not in f".{game_named(board.game).editor.kings}"]


class _Map(NamedTuple):
    scores: Mapping[str, float]
    measured: Mapping[str, float]

    def ranking(self, board: Board) -> list[str]:
        return sorted(_men(board), key=lambda point: -self.scores.get(point, 0))


class _Trial:
    """One position, and each method's map of it."""

    def __init__(self, explainer: Explainer, case: Case, board: Board, methods: Sequence[str]) -> None:
        self._explainer, self._board, self._labels, self._methods = explainer, board, case.labels, methods
        first = explainer.explain(case.source, at=case.at, move=case.move, method=methods[0])
        self._move, self.evaluator = first.move, first.evaluator
        self._maps = {name: self._map(explainer, name, case.source, case.at) for name in methods[1:]}
        self._maps = {methods[0]: _Map(first.scores, first.measured), **self._maps}
        self._maps |= {name: _Map(baseline(board, self._move), {}) for name, baseline in BASELINES.items()}

    def rows(self, measures: Collection[str]) -> Iterator[tuple[str, str, Rows]]:
        board, men = self._board, _men(self._board)
        for name, found in self._maps.items():
            if "auc" in measures and self._labels:
                for measure, points in (("auc", men), ("auc_all", board.points)):
                    yield name, measure, [(point in self._labels, found.scores.get(point, 0)) for point in points]
                tested = (point for point, man in board.points.items() if man != "." and point in found.measured)
                yield name, "auc_measured", [(point in self._labels, abs(found.measured[point])) for point in tested]
            if "deletion" in measures:
                boards = list(self._thinned(found.ranking(board), STEPS[-1]).values())
                yield name, "deletion", self._curve([[board, *boards][min(step, len(boards))] for step in STEPS])
            if "insertion" in measures:
                boards = [board, *self._thinned(found.ranking(board)[::-1], len(men)).values()][::-1]
                yield name, "insertion", self._curve([boards[min(step, len(boards) - 1)] for step in STEPS])
        if "stability" in measures:
            yield from self._stability()
        if "randomisation" in measures:
            yield from self._randomisation()

    def _map(self, explainer: Explainer, method: str, source: Any, at: int | None = None) -> _Map:
        found = explainer.explain(source, at=at, move=self._move, method=method)
        return _Map(found.scores, found.measured)

    def _thinned(self, points: Iterable[str], most: int) -> dict[str, Board]:
        """Takes men off one after another, but for those without which the board is invalid or the move illegal."""
        board, boards = self._board, dict[str, Board]()
        for point in points:
            with suppress(InputError):
                if len(boards) < most:
                    (smaller := board.without(point)).position.parse_move(self._move)
                    board = boards[point] = smaller
        return boards

    def _curve(self, boards: list[Board]) -> Rows:
        return [(found.policy[self._move],) for found in self._explainer.evaluate_many(boards, move=self._move)]

    def _stability(self) -> Iterator[tuple[str, str, Rows]]:
        """The share of the leading men that stay so, without the man that all the methods care least about."""
        maps = {name: self._maps[name] for name in self._methods}
        idle = sorted(_men(self._board), key=lambda point: max(each.scores.get(point, 0) for each in maps.values()))
        for other in self._thinned(idle, 1).values():
            for name, found in maps.items():
                after = self._map(self._explainer, name, other).ranking(other)[:_LEADERS]
                if before := found.ranking(other)[:_LEADERS]:
                    yield name, "stability", [(len({*before} & {*after}) / len(before),)]

    def _randomisation(self) -> Iterator[tuple[str, str, Rows]]:
        agent = RandomAgent(searches="depth" in self.evaluator.settings)
        with Explainer(replace(Settings(), importance=self._explainer.settings.importance), agent=agent) as other:
            for name in self._methods:
                real, made_up = self._maps[name].measured, self._map(other, name, self._board).measured
                yield name, "randomisation", [(abs(real[p]), abs(made_up[p])) for p in real if p in made_up]
