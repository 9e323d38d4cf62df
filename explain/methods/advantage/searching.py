"""`advantage` for an evaluator that searches: every edit is screened quickly, and the leading ones searched again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple, cast

import numpy as np

from explain.evaluation import Request
from explain.evidence import Evidence, Role, rounded
from explain.method import Findings, Probe, Question
from explain.methods.advantage.effects import Effect, Trial, as_findings, by_point, flatness
from explain.methods.advantage.readings import Change, Reading, change
from explain.position import Edit, Position
from explain.root import Root

WEIGHTS = {"worth": 0.27, "margin": 0.21, "acts": 0.31, "serves": 0.15, "touched": 0.06}
"""Fitted by benchmarks/quality_fit.py."""
_PARTS = ("acts", "serves", "touched")
_SCREEN, _CLOSE = 0.1, 1.0
"""Efforts: for every edit, and for the leading ones."""
_CLOSE_LOOKS, _CLOSE_LOOKS_AT_RIVALS = 14, 4
_BLOCKER_DOUBT = 0.25
"""A quick search misjudges one more pawn far less often than a missing piece, which is therefore looked at first."""
_LIKE_EDITS = 5
_LINE_PLIES = 12
_LINE_DECAY = 0.85
"""What is left of a point's part in a line with each further pair of moves."""
_NOISE = 0.03

Parts = dict[tuple[str, str], float]
"""How large a part each point plays in a line, by point and kind of part."""


class _Pair(NamedTuple):
    """The searches of one position. Either is None if it has no legal move to search."""

    move: Probe | None
    rival: Probe | None

    @property
    def probes(self) -> tuple[Probe, ...]:
        return tuple(filter(None, self))

    @property
    def is_answered(self) -> bool:
        return all(probe.result for probe in self.probes)

    def read(self) -> Reading:
        return Reading(*(probe.option if probe else None for probe in self))


class Searching:
    def __init__(self, question: Question, temperature: float, root: Root) -> None:
        self._question, self._temperature, self._root = question, temperature, root
        position = question.position
        self._roots = {effort: self._pair(position, effort) for effort in (_SCREEN, _CLOSE)}
        edits = position.gentle_edits(question.move)
        self._untestable = [Trial(edit) for edit in edits if not edit.position]
        self._screening = {edit: self._pair(edit.position, _SCREEN) for edit in edits if edit.position}
        self._closer: dict[Edit, _Pair] = {}
        self._traces: dict[tuple[str, ...], Parts] = {}
        self.planned = 2 * (len(self._roots) + len(self._screening)) + _CLOSE_LOOKS + _CLOSE_LOOKS_AT_RIVALS

    def rounds(self) -> Iterator[Sequence[Probe]]:
        pairs = [*self._roots.values(), *self._screening.values()]
        yield [probe for pair in pairs for probe in pair.probes]
        self._root.settle()
        doubts = {
            trial.edit: abs(trial.effect.raw) * (1 if trial.edit.occupied else _BLOCKER_DOUBT)
            for trial in self._trials()
            if trial.effect and trial.effect.evidence["legal"]
        }
        for rank, edit in enumerate(sorted(doubts, key=lambda edit: -doubts[edit])[:_CLOSE_LOOKS]):
            # The move's own worth needs the depth. Its best rival is mostly plain at a glance.
            is_thorough = rank < _CLOSE_LOOKS_AT_RIVALS or self._question.versus is not None
            for each in filter(None, (edit, edit.control)):
                assert each.position
                close = self._pair(each.position, _CLOSE)
                self._closer.setdefault(
                    each, close if is_thorough else close._replace(rival=self._screening[each].rival)
                )
        self.planned = 0
        yield [probe for pair in self._closer.values() for probe in pair.probes if probe.answer is None]

    def catch_up(self) -> None:
        """The searches need the same cores, so nothing is gained by working beside them."""

    def findings(self) -> Findings:
        trials = self._trials()
        effects = by_point(trials)
        found = as_findings([*self._untestable, *trials], effects, 1.0)
        found.assessment["verdicts"] = flatness(effects)
        found.settings["weights"] = dict(WEIGHTS)
        return found

    def _pair(self, position: Position, effort: float) -> _Pair:
        move, versus = self._question.move, self._question.versus
        legal = np.flatnonzero(position.legal).tolist()
        rivals = tuple(other for other in legal if other != move and versus in (None, other))
        sets = (move,) if move in legal else (), rivals
        return _Pair(*(Probe(Request(position, moves, 1, effort)) if moves else None for moves in sets))

    def _trials(self) -> list[Trial]:
        """Each edit with the best look that it has had."""
        pairs = self._screening | {edit: pair for edit, pair in self._closer.items() if pair.is_answered}
        trials = [Trial(edit, pair.probes) for edit, pair in pairs.items()]
        if not all(probe.vital_result() for probe in self._roots[_SCREEN].probes):
            return trials
        readings = {edit: (self._before(pair), pair.read()) for edit, pair in pairs.items() if pair.is_answered}
        versus = self._question.versus is not None
        changes = _net({edit: change(*two, self._temperature, versus=versus) for edit, two in readings.items()})
        parts = self._parts()
        for trial in trials:
            if trial.edit in readings:
                trial.effect = _effect(trial.edit, *readings[trial.edit], changes[trial.edit], parts, versus)
        return trials

    def _before(self, pair: _Pair) -> Reading:
        """Searches of one size are compared, or all that the smaller overlooks would be put down to the edit."""
        peers = [self._roots[probe.request.effort if probe else _CLOSE].read()[side] for side, probe in enumerate(pair)]
        return Reading(*(peer or quick for peer, quick in zip(peers, self._roots[_SCREEN].read(), strict=True)))

    def _parts(self) -> Parts:
        """Averaged over the move's main lines with and without edits, since any one line is partly chance."""
        sides = 1 if self._question.versus is None else 2
        pairs = [pair for pair in (*self._roots.values(), *self._closer.values()) if pair.is_answered]
        totals: Parts = defaultdict(float)
        lines = [(probe.request.position, probe.option) for pair in pairs for probe in pair[:sides] if probe]
        if analysis := self._root.found:
            lines += [(self._question.position, found) for found in (analysis.move, analysis.rival)[:sides]]
        for position, found in lines:
            assert found
            if (line := found.line[:_LINE_PLIES]) not in self._traces:
                marks = sorted(position.trace(line), key=lambda mark: -mark.ply)
                self._traces[line] = {(mark.point, mark.part): _LINE_DECAY ** (mark.ply // 2) for mark in marks}
            for key, size in self._traces[line].items():
                totals[key] += size / (len(pairs) + bool(analysis))
        return totals


def _net(changes: dict[Edit, Change]) -> dict[Edit, Change]:
    """Takes off what an added man does wherever it stands, and what an edit's control does by itself."""
    counts = Counter(edit.note for edit in changes if not edit.occupied)
    for note in (note for note, count in counts.items() if count >= _LIKE_EDITS):
        alike = {edit: each for edit, each in changes.items() if edit.note == note}
        worth, margin = (median(column) for column in list(zip(*alike.values(), strict=True))[:2])
        for edit, each in alike.items():
            if each.worth < 1:
                changes[edit] = each.beyond(Change(worth, margin, 0))
    return changes | {
        edit: each.beyond(changes.get(edit.control, each)) for edit, each in changes.items() if edit.control
    }


def _effect(edit: Edit, before: Reading, after: Reading, measured: Change, parts: Parts, versus: bool) -> Effect:
    terms = {"worth": measured.worth, "margin": measured.margin}
    terms |= {part: min(1.0, parts.get((edit.point, part), 0)) for part in _PARTS}
    size, helps = sum(WEIGHTS[name] * term for name, term in terms.items()), measured.harm < -_NOISE
    own = WEIGHTS["worth"] * measured.worth + WEIGHTS["margin"] * measured.margin
    role: Role = "against" if helps else "for" if edit.occupied else "open"
    if not after.move or (versus and not after.rival):
        role, own = "required", 0
    elif own < size / 2:
        role = "line"
    evidence: Evidence = {"edit": edit.note, "condition": edit.condition, "role": role}
    evidence |= {"legal": bool(after.move), "telling": measured.is_telling, "terms": rounded(**terms)}
    for suffix, (move, rival) in (("_before", before), ("", after)):
        if move:
            numbers = rounded(value=move.value, win=move.win, margin=move.value - rival.value if rival else None)
            evidence |= cast(Evidence, {name + suffix: number for name, number in numbers.items()})
    if any(after):
        evidence["best"] = max(filter(None, after), key=lambda choice: choice.value).line[0]
    return Effect(-size if helps else size, -own if helps else own, evidence)
