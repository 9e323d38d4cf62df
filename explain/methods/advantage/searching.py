"""`advantage` for an evaluator that searches: the move and its best rival, screened quickly and then looked at again."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from explain.evaluation import Request
from explain.method import Findings, Probe, Question
from explain.methods.advantage.effects import Effect, Trial, as_findings, by_point, rounded
from explain.methods.advantage.judgement import Option, judge
from explain.position import Position

WEIGHTS = {"worth": 0.45, "margin": 0.15, "acts": 0.15, "serves": 0.15, "touched": 0.1}
"""Fitted by benchmarks/quality_fit.py."""
_SCREEN, _CLOSE, _ROOT = 0.1, 1.0, 3.0
"""Efforts: for every edit, for the leading edits, and for the unedited position."""
_LOOKED_AT_AGAIN = 20
_LINE_PLIES = 8
_LINE_DECAY = 0.75
"""What is left of a square's part in a line with each further pair of moves."""
_VALUE_SCALE = 4 / math.log(10)
"""Four logits, or pawns, make the odds of a game ten times better."""
_UNRIVALLED = 10.0
"""The margin of a move that has no alternative."""
_SLIGHT = 0.1
_DISLIKED, _FORCED = 0.15, 0.25
"""Differences in prospects between the move and its best rival."""


class Reading(NamedTuple):
    """Either is None if it is illegal."""

    move: Option | None
    rival: Option | None


class Searching:
    def __init__(self, question: Question, temperature: float) -> None:
        self._question, self._temperature = question, temperature
        position = question.position
        self._roots = {effort: self._probes(position, effort) for effort in (_ROOT, _SCREEN, _CLOSE)}
        self._alternatives = Probe(Request(position, None, 1, _ROOT))
        self._screening = [self._trial(Trial(edit), _SCREEN) for edit in position.gentle_edits(question.move)]
        self._closer: dict[int, Trial] = {}
        self._parts: dict[tuple[str, ...], dict[tuple[str, str], float]] = {}
        self.planned = 6 + 2 * _LOOKED_AT_AGAIN + sum(len(trial.probes) for trial in self._screening)

    def rounds(self) -> Iterator[Sequence[Probe]]:
        roots = [*self._roots[_ROOT], *self._roots[_SCREEN], *self._roots[_CLOSE]]
        if self._question.versus is not None:
            roots.append(self._alternatives)
        yield [*roots, *(probe for trial in self._screening for probe in trial.probes)]
        scores = self.findings().scores
        doubtful = [
            (index, trial.edit)
            for index, trial in enumerate(self._screening)
            if trial.effect and trial.effect.evidence["legal"]
        ]
        # Squares are blocked by one pawn, which a quick search reads more surely than the loss of a piece.
        doubtful.sort(key=lambda item: -scores[item[1].point] * (1 if item[1].occupied else 0.3))
        self._closer = {index: self._trial(Trial(edit), _CLOSE) for index, edit in doubtful[:_LOOKED_AT_AGAIN]}
        self.planned = 0
        yield [probe for trial in self._closer.values() for probe in trial.probes]

    def findings(self) -> Findings:
        if not all(probe.vital_result() for probe in self._roots[_ROOT]):
            return as_findings(self._screening, {}, 1.0)
        trials = [
            closer if (closer := self._closer.get(index)) and closer.is_answered else trial
            for index, trial in enumerate(self._screening)
        ]
        root = self._read(self._roots[_ROOT])
        parts = self._parts_in_lines(root, trials)
        for trial in trials:
            if trial.is_answered:
                trial.effect = self._effect(trial, root, parts)
        effects = by_point(trials)
        found = as_findings(trials, effects, 1.0)
        found.assessment.update(self._assessment(root, effects))
        found.settings["weights"] = dict(WEIGHTS)
        return found

    def _probes(self, position: Position, effort: float) -> tuple[Probe, ...]:
        """For the move and for its rivals, as far as they are legal."""
        move, versus = self._question.move, self._question.versus
        legal = np.flatnonzero(position.legal).tolist()
        rivals = tuple(other for other in legal if other != move and versus in (None, other))
        sets = [(move,) if move in legal else (), rivals]
        return tuple(Probe(Request(position, moves, 1, effort)) for moves in sets if moves)

    def _trial(self, trial: Trial, effort: float) -> Trial:
        if position := trial.edit.position:
            trial.probes = self._probes(position, effort) or (Probe(Request(position, None, 1, effort)),)
        return trial

    def _read(self, probes: Sequence[Probe]) -> Reading:
        options = {
            probe.request.moves == (self._question.move,): _option(probe) for probe in probes if probe.request.moves
        }
        return Reading(options.get(True), options.get(False))

    def _parts_in_lines(self, root: Reading, trials: list[Trial]) -> dict[tuple[str, str], float]:
        """How large a part each point plays, by point and kind of part, averaged over the move's main lines."""
        readings = [root, *(self._read(probes) for probes in self._roots.values() if all(p.result for p in probes))]
        sides = 1 if self._question.versus is None else 2
        lines = [option.line[:_LINE_PLIES] for reading in readings for option in reading[:sides] if option]
        parts: dict[tuple[str, str], float] = {}
        for line in lines:
            if line not in self._parts:
                marks = sorted(self._question.position.trace(line), key=lambda mark: -mark.ply)
                self._parts[line] = {(mark.point, mark.part): _LINE_DECAY ** (mark.ply // 2) for mark in marks}
            for key, size in self._parts[line].items():
                parts[key] = parts.get(key, 0) + size / len(readings)
        return parts

    def _effect(self, trial: Trial, root: Reading, parts: dict[tuple[str, str], float]) -> Effect:
        edit, after, peers = trial.edit, self._read(trial.probes), self._roots[trial.probes[0].request.effort]
        # Searches of one size are compared, or all that the smaller overlooks would be put down to the edit.
        before = self._read(peers) if all(probe.result for probe in peers) else root
        assert before.move
        terms, direction = self._changes(before, after)
        terms |= {part: min(1.0, parts.get((edit.point, part), 0)) for part in ("acts", "serves", "touched")}
        size = sum(WEIGHTS[name] * term for name, term in terms.items())
        if edit.occupied:
            role = "for" if direction >= 0 else "against"
        else:
            is_needed = terms["acts"] or terms["serves"] or terms["touched"] or not after.move
            role = "open" if direction >= 0 and is_needed else "threat"
        evidence: dict[str, Any] = {"edit": edit.note, "condition": edit.condition, "role": role}
        evidence |= {"legal": bool(after.move), "terms": rounded(**terms)}
        for suffix, (move, rival) in (("_before", before), ("", after)):
            if move:
                margin = rival and move.value - rival.value
                numbers = rounded(value=move.value, win=move.win, margin=margin)
                evidence |= {name + suffix: number for name, number in numbers.items()}
        if options := [option for option in after if option]:
            evidence["best"] = max(options, key=lambda option: option.value).line[0]
        return Effect(size if direction >= 0 else -size, evidence)

    def _changes(self, before: Reading, after: Reading) -> tuple[dict[str, float], float]:
        """The measured terms, each 0..1, and a number that is negative if the edit helps the move."""
        assert before.move
        if self._question.versus is not None and not after.rival:
            return dict.fromkeys(("worth", "margin"), float(bool(after.move))), -1 if after.move else 0
        if not after.move:
            return {"worth": 1.0, "margin": 1.0}, 1
        worth = self._prospects(before.move) - self._prospects(after.move)
        margins = self._margin(before), self._margin(after)
        stretch = min(1.0, abs(_signed_log(margins[0]) - _signed_log(margins[1])) / 3)
        preference = _logistic(margins[0]) - _logistic(margins[1])
        terms = {"worth": math.sqrt(abs(worth) * stretch), "margin": math.sqrt(max(0, preference))}
        return terms, preference + worth + 0.02

    def _prospects(self, option: Option) -> float:
        """0..1. An engine's own odds reach 100% so early that they hide most of what an edit does."""
        return _logistic(option.value / self._temperature / _VALUE_SCALE)

    def _margin(self, reading: Reading) -> float:
        assert reading.move
        return (reading.move.value - reading.rival.value) / self._temperature if reading.rival else _UNRIVALLED

    def _assessment(self, root: Reading, effects: dict[str, Effect]) -> dict[str, Any]:
        move, rival = root
        assert move
        options = [move, rival, _option(self._alternatives) if self._alternatives.result else None]
        best = max(filter(None, options), key=lambda option: option.value)
        own = self._prospects(move)
        disliked = self._prospects(best) - own >= _DISLIKED
        forced = self._question.versus is None and rival is not None and own - self._prospects(rival) >= _FORCED
        found = {**rounded(value=move.value, win=best.win, lead=best.lead), "best": best.line[0]}
        judged = judge(self._question, move, rival, disliked=disliked, forced=forced)
        measured = [effect.evidence["terms"]["worth"] for effect in effects.values() if effect.evidence["legal"]]
        if max(measured, default=0) < _SLIGHT:
            judged["verdicts"].append("flat")
        return found | judged


def _option(probe: Probe) -> Option:
    result = probe.result
    assert result
    move = int(np.nanargmax(result.values))
    line = result.line or (probe.request.position.move_name(move),)
    return Option(line, float(result.values[move]), result.win, result.lead)


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2


def _signed_log(x: float) -> float:
    return math.copysign(math.log1p(abs(x)), x)
