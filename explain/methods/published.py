"""The methods from the literature: one edit for each point, every move valued, one formula."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import cast

import numpy as np
from numpy.typing import NDArray

from explain.errors import InputError
from explain.evaluation import Evaluator, Request, Result
from explain.evidence import Assessment, Evidence
from explain.formulas import Comparison, Floats, harmonic_score, min_max
from explain.method import Findings, Probe, Question, action_values
from explain.position import Edit

Formula = Callable[[Comparison, Question], tuple[Floats, dict[str, Floats]]]
"""Gives each edit's raw score, and the named terms that led to it. A score of NaN becomes the largest of the map."""

_DECIMALS = 6


def sarfa(change: Comparison, question: Question) -> tuple[Floats, dict[str, Floats]]:
    drop, relevance = change.probability_before - change.probability_after, change.relevance()
    importance = drop if question.importance == "probability" else abs(change.value_before - change.value_after)
    illegal = np.isnan(change.value_after)
    terms = {"dp": np.where(illegal, np.nan, drop), "K": relevance, "KL": 1 / relevance - 1}
    return np.where(illegal, 1, harmonic_score(importance, relevance)), terms


def threat(change: Comparison, question: Question) -> tuple[Floats, dict[str, Floats]]:
    divergence = change.divergence()
    return divergence, {"KL": divergence}


def iyer(change: Comparison, question: Question) -> tuple[Floats, dict[str, Floats]]:
    return change.value_before - change.value_after, {}


def greydanus(change: Comparison, question: Question) -> tuple[Floats, dict[str, Floats]]:
    return change.half_squared_distance(), {}


class PointByPoint:
    def __init__(
        self, question: Question, evaluator: Evaluator, root: object, *, occupied: Formula, empty: Formula | None = None
    ) -> None:
        if question.versus is not None:
            raise InputError("this method explains one move, and cannot compare two")
        self._question, self._temperature = question, evaluator.info.temperature
        self._formulas = {True: occupied} | ({False: empty} if empty else {})
        focus = question.move if question.effort <= 1 else None
        self._original = Probe(Request(question.position, focus=focus))
        self._tests: list[tuple[Edit, Probe]] = []
        self._untestable: dict[str, str] = {}
        self._raw: dict[str, float] = {}
        self._evidence: dict[str, Evidence] = {}
        for edit in question.position.edits(question.move):
            if edit.occupied not in self._formulas:
                self._untestable[edit.point] = "the method tests only occupied points"
            elif edit.position is None:
                self._untestable[edit.point] = edit.note
            else:
                self._tests.append((edit, Probe(Request(edit.position, focus=focus))))

    @property
    def planned(self) -> int:
        return 1 + len(self._tests)

    def rounds(self) -> Iterator[Sequence[Probe]]:
        yield [self._original, *(probe for _, probe in self._tests)]

    def catch_up(self) -> None:
        if not self._original.vital_result():
            return
        fresh = [(edit, probe) for edit, probe in self._tests if edit.point not in self._raw and probe.result]
        for occupied, formula in self._formulas.items():
            if tested := [(edit, probe) for edit, probe in fresh if edit.occupied == occupied]:
                self._measure(formula, tested)

    def findings(self) -> Findings:
        self.catch_up()
        found = Findings({}, {}, {}, dict(self._untestable), {}, {}, {"importance": self._question.importance})
        found.untested.update((edit.point, probe.obstacle) for edit, probe in self._tests if probe.result is None)
        if original := self._original.result:
            found.assessment.update(self._assessment(original._replace(values=self._values)))
        for occupied in self._formulas:
            points = [edit.point for edit, _ in self._tests if edit.occupied == occupied and edit.point in self._raw]
            raw = np.array([self._raw[point] for point in points])
            raw[np.isnan(raw)] = np.fmax.reduce(abs(raw), initial=0) or 1
            found.scores.update(zip(points, min_max(abs(raw)).round(_DECIMALS).tolist(), strict=True))
            found.raw.update(zip(points, raw.round(_DECIMALS).tolist(), strict=True))
            found.evidence.update((point, self._evidence[point]) for point in points)
        found.measured.update((point, raw) for point, raw in found.raw.items() if found.evidence[point]["legal"])
        return found

    @cached_property
    def _values(self) -> NDArray[np.float32]:
        values: NDArray[np.float32] = action_values([self._original], self._temperature)[0]
        return values

    def _measure(self, formula: Formula, tested: list[tuple[Edit, Probe]]) -> None:
        after = action_values([probe for _, probe in tested], self._temperature)
        change = Comparison(self._values, after, self._question.move, self._temperature)
        raw, terms = formula(change, self._question)
        legal = ~np.isnan(change.value_after)
        terms |= {
            "value": change.value_after,
            "probability_before": np.where(legal, change.probability_before, np.nan),
            "probability": np.where(legal, change.probability_after, np.nan),
        }
        self._raw.update(zip((edit.point for edit, _ in tested), raw.tolist(), strict=True))
        against = (raw.round(_DECIMALS) < 0).tolist()
        rows = np.stack(list(terms.values()), axis=1).round(_DECIMALS).tolist()
        for (edit, _), is_legal, is_against, row in zip(tested, legal.tolist(), against, rows, strict=True):
            numbers = {name: number for name, number in zip(terms, row, strict=True) if not math.isnan(number)}
            role = ("against" if is_against else "for") if edit.occupied else "threat" if edit.is_move else "open"
            role = role if is_legal else "required"
            self._evidence[edit.point] = cast(Evidence, {"edit": edit.note, "role": role, "legal": is_legal, **numbers})

    def _assessment(self, original: Result) -> Assessment:
        move = self._question.move
        unchanged = Comparison(original.values, original.values[None], move, self._temperature)
        numbers = {
            "value": unchanged.value_before,
            "probability": unchanged.probability_before[0],
            "win": original.win,
            "lead": original.lead,
        }
        best = self._question.position.move_name(int(np.nanargmax(original.values)))
        known = {name: round(float(n), _DECIMALS) for name, n in numbers.items() if n is not None}
        return cast(Assessment, known | {"best": best})


PAPER = partial(PointByPoint, occupied=sarfa, empty=threat)
SARFA = partial(PointByPoint, occupied=sarfa)
IYER = partial(PointByPoint, occupied=iyer)
GREYDANUS = partial(PointByPoint, occupied=greydanus)
