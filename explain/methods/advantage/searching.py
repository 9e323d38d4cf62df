"""`advantage` for an evaluator that searches: every edit is screened quickly, and the leading ones searched again."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from statistics import median
from typing import NamedTuple, cast

import numpy as np

from explain.analysis import Option
from explain.evaluation import Request
from explain.evidence import Check, Evidence, Role, rounded
from explain.method import Findings, Probe, Question
from explain.methods.advantage.effects import Effect, Trial, as_findings, by_point, flatness, removals
from explain.methods.advantage.grounds import Grounds
from explain.methods.advantage.lines import PART_WEIGHTS, PATH_WEIGHT, PLIES, Parts, parts_in, shares_of, terms_of
from explain.methods.advantage.readings import Change, Reading, change
from explain.position import Edit, Position
from explain.root import Root

WEIGHTS = {"worth": 0.09, "margin": 0.16, "surplus": 0.14, **PART_WEIGHTS}
"""Of a man's terms. Fitted by benchmarks/quality_fit.py, as are the next."""
EMPTY_WEIGHTS = {"block": 0.25, "path": PATH_WEIGHT}
_SCREEN, _CLOSE = 0.1, 1.0
"""Efforts: for every edit, and for the leading ones."""
_GLIMPSE = 0.025
"""For the rival of a move on a board with one more man, which counts only if the move itself suffers."""
_CLOSE_LOOKS, _CLOSE_LOOKS_AT_RIVALS = 14, 4
_BLOCKER_DOUBT = 0.25
"""A quick search misjudges one more pawn far less often than a missing piece, which is therefore looked at first."""
_LIKE_EDITS = 5
_SLIGHT_HARM = 0.03
_NOISE, _FAR_NOISE = 0.3, 0.6
"""A smaller effect is within what searches of this size make up: in the main lines, and away from them."""
_OFTEN, _ALWAYS = 0.5, 0.8
"""Parts in the main lines."""
_MISTAKE, _VITAL = 2.0, 0.5
"""A severity, and a surplus."""
_DRAWN_PLIES = 4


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
        self._screen, self._close = _SCREEN * question.effort, _CLOSE * question.effort
        mate = (root.found.move.mate or 0) if root.found else 0
        self._mate, glimpse = mate if mate > 0 else None, _GLIMPSE * question.effort
        self._roots = {effort: self._pair(position, effort) for effort in (self._screen, self._close)}
        self._roots[glimpse] = self._pair(position, self._screen, glimpse)
        edits = position.gentle_edits(question.move, question.versus)
        self._untestable = [Trial(edit) for edit in edits if not edit.position]
        self._screening = {
            edit: self._pair(
                edit.position, self._screen, None if edit.occupied or question.versus is not None else glimpse
            )
            for edit in edits
            if edit.position
        }
        self._closer: dict[Edit, _Pair] = {}
        self._traces: dict[tuple[str, ...], Parts] = {}
        self._checks: dict[str, Check] = {}
        self._is_screening = True
        self.planned = 2 * (len(self._roots) + len(self._screening)) + _CLOSE_LOOKS + _CLOSE_LOOKS_AT_RIVALS

    def rounds(self) -> Iterator[Sequence[Probe]]:
        pairs = [*self._roots.values(), *self._screening.values()]
        yield [probe for pair in pairs for probe in pair.probes]
        self._root.settle()
        self._traces.clear()
        doubts = {
            trial.edit: abs(trial.effect.raw) * (1 if trial.edit.occupied else _BLOCKER_DOUBT)
            for trial in self._trials()
            if trial.effect and trial.effect.evidence["role"] != "required"
        }
        for rank, edit in enumerate(sorted(doubts, key=lambda edit: -doubts[edit])[:_CLOSE_LOOKS]):
            # The move's own worth needs the depth. Its best rival is mostly plain at a glance.
            is_thorough = rank < _CLOSE_LOOKS_AT_RIVALS or self._question.versus is not None
            for each in filter(None, (edit, edit.control)):
                assert each.position
                close = self._pair(each.position, self._close)
                self._closer.setdefault(
                    each, close if is_thorough else close._replace(rival=self._screening[each].rival)
                )
        self.planned = 0
        yield [probe for pair in self._closer.values() for probe in pair.probes if probe.answer is None]
        self._is_screening = False
        if self._root.found:
            self._checks = Grounds(self._question, self._root, self._close, _CLOSE_LOOKS).find(removals(self._trials()))

    def catch_up(self) -> None:
        """The searches need the same cores, so nothing is gained by working beside them."""

    def findings(self) -> Findings:
        trials = self._trials()
        effects = by_point(trials)
        found = as_findings([*self._untestable, *trials], effects, self._checks, 1.0)
        # A man on whom the whole game hangs matters, although other moves need it as much.
        is_vital = any(effect.evidence["terms"].get("surplus", 0) >= _VITAL for effect in effects.values())
        found.assessment["verdicts"] = [] if is_vital else flatness(found)
        found.settings["weights"] = WEIGHTS | EMPTY_WEIGHTS
        return found

    def _pair(self, position: Position, effort: float, rivals_effort: float | None = None) -> _Pair:
        move, versus = self._question.move, self._question.versus
        legal = np.flatnonzero(position.legal).tolist()
        rivals = tuple(other for other in legal if other != move and versus in (None, other))
        own = Request(position, (move,), 1, effort, mate=self._mate)
        other = Request(position, rivals, 1, rivals_effort or effort, mate=self._mate)
        return _Pair(Probe(own) if move in legal else None, Probe(other) if rivals else None)

    def _trials(self) -> list[Trial]:
        """Each edit with the best look that it has had."""
        pairs = self._screening | {edit: pair for edit, pair in self._closer.items() if pair.is_answered}
        trials = [Trial(edit, pair.probes) for edit, pair in pairs.items()]
        if not all(probe.vital_result() for probe in self._roots[self._screen].probes):
            return trials
        readings = {edit: (self._before(pair), pair.read()) for edit, pair in pairs.items() if pair.is_answered}
        versus = self._question.versus is not None
        changes = {
            edit: change(*two, edit.material, self._temperature, versus=versus) for edit, two in readings.items()
        }
        changes, parts, line = _net(changes), self._parts(), self._line()
        for trial in trials:
            if (edit := trial.edit) in readings:
                is_sure = self._is_screening or edit in self._closer
                trial.effect = _effect(edit, changes[edit], parts, is_sure=is_sure, is_in_line=edit.point in line)
                trial.effect.evidence.update(self._numbers(self._checked(edit) or readings[edit][1]))
        return trials

    def _checked(self, edit: Edit) -> Reading | None:
        check = self._checks.get(edit.point) if self._question.versus is None else None
        return Reading(Option.from_record(check["move"]), Option.from_record(check["rival"])) if check else None

    def _numbers(self, after: Reading) -> Evidence:
        """What they were before is the root analysis's to say."""
        found: Evidence = {"legal": bool(after.move)}
        if not after.move or (self._question.versus is not None and not after.rival):
            found |= {"role": "required", "telling": False}
        root = self._root.found
        for suffix, (move, rival) in (("_before", (root.move, root.rival) if root else (None, None)), ("", after)):
            if move:
                numbers = rounded(value=move.value, win=move.win, margin=move.value - rival.value if rival else None)
                found |= cast(Evidence, {name + suffix: number for name, number in numbers.items()})
        if any(after):
            found["best"] = max(filter(None, after), key=lambda choice: choice.value).line[0]
        return found

    def _line(self) -> set[str]:
        """The points on which the first moves of the verdict's line start and end."""
        line = self._root.found.move.line[:_DRAWN_PLIES] if self._root.found else ()
        return set(re.findall(r"[A-Za-z]\d+", " ".join(line)))

    def _before(self, pair: _Pair) -> Reading:
        """Searches of one size are compared, or all that the smaller overlooks would be put down to the edit."""
        peers = [
            self._roots[probe.request.effort if probe else self._close].read()[side] for side, probe in enumerate(pair)
        ]
        return Reading(*(peer or quick for peer, quick in zip(peers, self._roots[self._screen].read(), strict=True)))

    def _parts(self) -> Parts:
        """Averaged over the move's main lines with and without edits, since any one line is partly chance."""
        sides, roots = 1 if self._question.versus is None else 2, (self._roots[self._screen], self._roots[self._close])
        pairs = [pair for pair in (*roots, *self._closer.values()) if pair.is_answered]
        totals: Parts = defaultdict(float)
        lines = [(probe.request.position, probe.option) for pair in pairs for probe in pair[:sides] if probe]
        if analysis := self._root.found:
            lines += [(self._question.position, found) for found in (analysis.move, analysis.rival)[:sides]]
        for position, found in lines:
            assert found
            if (line := found.line[:PLIES]) not in self._traces:
                self._traces[line] = parts_in(
                    position, line, is_punished=bool(analysis and analysis.severity >= _MISTAKE)
                )
            for key, size in self._traces[line].items():
                totals[key] += size / (len(pairs) + bool(analysis))
        return totals


def _net(changes: dict[Edit, Change]) -> dict[Edit, Change]:
    """Takes off what an added man does wherever it stands, and what an edit's control does by itself."""
    counts = Counter(edit.note for edit in changes if not edit.occupied)
    for note in (note for note, count in counts.items() if count >= _LIKE_EDITS):
        alike = {edit: each for edit, each in changes.items() if edit.note == note}
        usual = Change(*map(median, zip(*alike.values(), strict=True)))._replace(harm=0)
        for edit, each in alike.items():
            if each.worth < 1:
                changes[edit] = each.beyond(usual)
    return changes | {
        edit: each.beyond(changes.get(edit.control, each)) for edit, each in changes.items() if edit.control
    }


def _effect(edit: Edit, measured: Change, parts: Parts, *, is_sure: bool, is_in_line: bool) -> Effect:
    shares, terms = shares_of(parts, edit.point), {"block": measured.worth}
    if edit.occupied:
        terms = {"worth": measured.worth, "margin": math.sqrt(measured.margin), "surplus": measured.surplus}
    terms |= terms_of(shares, occupied=edit.occupied)
    size = sum((WEIGHTS if edit.occupied else EMPTY_WEIGHTS)[name] * term for name, term in terms.items())
    if edit.occupied:  # Away from the play, an edit that only makes something else urgent would hurt any move.
        is_clear = abs(measured.effect) >= (_NOISE if max(shares.values()) >= _OFTEN else _FAR_NOISE)
    else:  # That a made-up man would help the move is far-fetched.
        is_clear = measured.effect >= _NOISE and terms["path"] >= _OFTEN
    is_telling = is_clear and (is_sure or terms.get("path", 0) >= _ALWAYS)
    helps = measured.effect < 0 if measured.effect else measured.harm < -_SLIGHT_HARM
    role: Role = "against" if helps else "for" if edit.occupied else "open"
    if is_in_line and not is_telling:
        role = "line"
    evidence: Evidence = {"edit": edit.note, "condition": edit.condition, "role": role, "telling": is_telling}
    return Effect(-size if helps else size, measured.effect, evidence | {"terms": rounded(**terms)})
