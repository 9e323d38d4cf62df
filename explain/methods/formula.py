"""A method that is one formula: one edit for each point, and every move valued."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, cast

import numpy as np

from explain.errors import InputError
from explain.evaluation import Evaluator, Request, Result
from explain.evidence import Assessment, Evidence
from explain.method import Findings, Probe, Question, action_values
from explain.position import Edit
from explain.values import Floats, Values

Score = Callable[[Values, Values], Any]
"""Of the values before an edit and after it: a number, or a pair of that and a dict of terms for the record.

A score of NaN becomes the largest of the map.
"""
_DECIMALS = 6
_ROUGH = 0.25
"""The effort for empty points that have a formula of their own. They are many, and most change little."""


@dataclass(frozen=True)
class Formula:
    score: Score
    _: KW_ONLY
    empty: Score | Literal["same"] | None = "same"
    """For empty points: the same score, none, or another one, which is then scaled on its own."""
    batched: bool = False
    """Whether the functions take the values of many edits at once."""

    def __call__(self, question: Question, evaluator: Evaluator, root: object) -> "PointByPoint":
        return PointByPoint(question, evaluator.info.temperature, self)

    def edits(self, question: Question) -> Sequence[Edit]:
        return question.position.edits(question.move)


@dataclass
class _Part:
    """The edits that share a formula and a scale."""

    score: Score
    original: Probe
    tests: list[tuple[Edit, Probe]]


class PointByPoint:
    def __init__(self, question: Question, temperature: float, formula: Formula) -> None:
        if question.versus is not None:
            raise InputError("this method explains one move, and cannot compare two")
        self._question, self._temperature, self._is_batched = question, temperature, formula.batched
        request = Request(question.position, focus=question.move if question.effort <= 1 else None)
        men = _Part(formula.score, Probe(request), [])
        empty = men if formula.empty == "same" else None
        if callable(formula.empty):
            empty = _Part(formula.empty, Probe(request._replace(effort=_ROUGH)), [])
        self._parts = [men, empty] if empty and empty is not men else [men]
        self._untestable: dict[str, str] = {}
        self._raw: dict[str, float] = {}
        self._evidence: dict[str, Evidence] = {}
        for edit in formula.edits(question):
            if not (part := men if edit.occupied else empty):
                self._untestable[edit.point] = "the method tests only occupied points"
            elif edit.position is None:
                self._untestable[edit.point] = edit.note
            else:
                part.tests.append((edit, Probe(part.original.request._replace(position=edit.position))))
        self._probes = [probe for part in self._parts for probe in (part.original, *(p for _, p in part.tests))]
        self.planned = len(self._probes)

    def rounds(self) -> Iterator[Sequence[Probe]]:
        yield self._probes
        # A process that has hung must not cost the whole map.
        failed = [part.original for part in self._parts if not part.original.result]
        yield failed
        for original in failed:
            original.vital_result()

    def catch_up(self) -> None:
        for part in self._parts:
            fresh = [(edit, probe) for edit, probe in part.tests if edit.point not in self._raw and probe.result]
            if part.original.result and fresh:
                self._measure(part, fresh)

    def findings(self) -> Findings:
        self.catch_up()
        found = Findings({}, {}, {}, dict(self._untestable), {}, {}, {"importance": self._question.importance})
        if original := self._parts[0].original.result:
            found.assessment.update(self._assessment(original))
        for part in self._parts:
            found.untested.update((edit.point, probe.obstacle) for edit, probe in part.tests if probe.result is None)
            points = [edit.point for edit, _ in part.tests if edit.point in self._raw]
            raw = np.array([self._raw[point] for point in points])
            raw[np.isnan(raw)] = np.fmax.reduce(abs(raw), initial=0) or 1
            found.scores.update(zip(points, _min_max(abs(raw)).round(_DECIMALS).tolist(), strict=True))
            found.raw.update(zip(points, raw.round(_DECIMALS).tolist(), strict=True))
            found.evidence.update((point, self._evidence[point]) for point in points)
        found.measured.update((point, raw) for point, raw in found.raw.items() if found.evidence[point]["legal"])
        return found

    def _values(self, original: Probe, probes: list[Probe]) -> tuple[Values, Values]:
        rows = action_values([original, *probes], self._temperature)
        moves = np.flatnonzero(~np.isnan(rows[0]))
        after, move = rows[1:, moves].astype(np.float64), int(np.searchsorted(moves, self._question.move))
        results = [cast(Result, probe.result) for probe in (original, *probes)]
        numbers = np.array([(result.win, result.lead) for result in results], np.float64).T
        return (
            Values(
                np.where(np.isnan(after), np.nan, rows[0, moves].astype(np.float64)),
                move,
                self._temperature,
                *numbers[:, [0] * len(after)],
            ),
            Values(after, move, self._temperature, *numbers[:, 1:]),
        )

    def _scored(self, score: Score, before: Values, after: Values) -> tuple[Floats, dict[str, Floats]]:
        count = len(after.values)
        answers = (
            [score(before, after)] if self._is_batched else [score(before.row(n), after.row(n)) for n in range(count)]
        )
        pairs = [answer if isinstance(answer, tuple) else (answer, {}) for answer in answers]
        try:
            raw = np.array([+number for number, _ in pairs], np.float64).reshape(count)
            terms = {
                str(name): np.array([each[name] for _, each in pairs], np.float64).reshape(count)
                for name in pairs[0][1]
            }
        except (TypeError, ValueError, KeyError) as error:
            raise InputError(f"a method must give one number for each edit, and gave {answers[0]!r:.80}") from error
        return np.where(np.isinf(raw), np.nan, raw), terms

    def _measure(self, part: _Part, tested: list[tuple[Edit, Probe]]) -> None:
        before, after = self._values(part.original, [probe for _, probe in tested])
        (raw, terms), legal = self._scored(part.score, before, after), ~np.isnan(after.value)
        terms |= {
            "value": after.value,
            "probability_before": np.where(legal, before.probability, np.nan),
            "probability": np.where(legal, after.probability, np.nan),
        }
        self._raw.update(zip((edit.point for edit, _ in tested), raw.tolist(), strict=True))
        against = (raw.round(_DECIMALS) < 0).tolist()
        rows = np.stack(list(terms.values()), axis=1).round(_DECIMALS).tolist()
        for (edit, _), is_legal, is_against, row in zip(tested, legal.tolist(), against, rows, strict=True):
            numbers = {name: number for name, number in zip(terms, row, strict=True) if math.isfinite(number)}
            role = ("against" if is_against else "for") if edit.occupied else "threat" if edit.is_move else "open"
            role = role if is_legal else "required"
            self._evidence[edit.point] = cast(Evidence, {**numbers, "edit": edit.note, "role": role, "legal": is_legal})

    def _assessment(self, original: Result) -> Assessment:
        values = action_values([self._parts[0].original], self._temperature)[0].astype(np.float64)
        seen = Values(values, self._question.move, self._temperature)
        numbers = {"value": seen.value, "probability": seen.probability, "win": original.win, "lead": original.lead}
        best = self._question.position.move_name(int(np.nanargmax(values)))
        known = {name: round(float(n), _DECIMALS) for name, n in numbers.items() if n is not None}
        return cast(Assessment, known | {"best": best})


def _min_max(values: Floats) -> Floats:
    """Scales to 0..1. Equal values all give 0."""
    if not len(values) or values.min() == values.max():
        return np.zeros_like(values)
    scaled: Floats = (values - values.min()) / (values.max() - values.min())
    return scaled
