"""`advantage` for an evaluator that values every move at once, such as a policy network."""

import math
import re
import time
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from explain.evaluation import Request
from explain.evidence import DECIMALS, NOTABLE, Assessment, Check, Evidence, Role, Verdict, rounded
from explain.explanation import PROVEN, SKIPPED, EvaluatorInfo
from explain.method import Findings, Probe, Question, action_values
from explain.methods.advantage.effects import Effect, Trial, as_findings, by_point, flatness, removals
from explain.methods.advantage.grounds import Grounds
from explain.methods.advantage.lines import PART_WEIGHTS, PATH_WEIGHT, parts_in, shares_of, terms_of
from explain.methods.advantage.ordering import by_promise, first_guess, likely_to_matter, spread_out
from explain.methods.advantage.policy_shift import FULL_SCALE, PolicyShift, Values
from explain.position import Edit
from explain.root import Root

_FIRST_ROUND, _SECOND_ROUND = 23, 48
"""Edits in the rounds that look for the leading points. One more round takes the rest."""
_QUICK_ROUND, _QUICK_USUAL = 24, 140
"""For a quick map: the edits in each round after the first, and how many it usually takes."""
_QUICK_LEAST = 0.06 * FULL_SCALE
"""A quick map grows wherever it expects such an effect."""
_ALWAYS_WHOLE = 90
"""On a board of so few points, a quick map would save little."""
_GROUPS_TESTED = 4
_GROUPS_FORESEEN = 12
_AGAINST_WEIGHT = 0.5
"""Why a move is good is told first by what speaks for it. For a poor move, and between two, both sides count alike."""
_SAME_RESULT_WEIGHT = 0.25
"""Where results are proven, for an edit that changes only those of other moves."""
_SLIGHT = 1.0
"""In logits: a change below this, to odds less than e times smaller or larger, does not matter much."""
_DISLIKED = 3.5
"""A move that lies this many logits below the best one is disliked."""
_NOISE = 0.3
"""In logits: a network's answers differ about this much when the board is only turned."""
_LINE_WEIGHTS = PART_WEIGHTS | {"path": PATH_WEIGHT}
_EFFECT_WEIGHTS = {True: 0.39, False: 0.25}
"""Of a man and of an empty point: what the measured terms of a search add up to."""
_GLANCE, _GLANCES = 0.5, 3


class OnePass:
    def __init__(self, question: Question, info: EvaluatorInfo, root: Root) -> None:
        self._question, self._temperature, self._is_proven = question, info.temperature, info.unit == PROVEN
        self._at_once = info.device != "cpu"
        """A GPU idles between rounds. The map is the same."""
        self._root, self._checks = root, dict[str, Check]()
        self._original = Probe(Request(question.position))
        self._trials = [Trial(edit) for edit in question.position.gentle_edits(question.move, question.versus)]
        self._groups = [Trial(edit) for edit in question.position.group_edits(question.move)]
        after = question.position.play(question.move)
        self._sequel = [] if after.ending else [Probe(Request(after))]
        """The likely replies tell which points to try early."""
        self._count = sum(bool(trial.edit.position) for trial in self._trials)
        self._is_quick = question.effort < 1 and self._count > _ALWAYS_WHOLE
        self._skipped: list[str] = []
        self.planned = 2 + min(self._count, _QUICK_USUAL if self._is_quick else self._count)
        self.planned += len(self._groups[:_GROUPS_TESTED])

    def rounds(self) -> Iterator[Sequence[Probe]]:
        question, started = self._question, time.perf_counter()
        waiting = first_guess(question, [trial for trial in self._trials if trial.edit.position])
        if self._at_once and not self._is_quick:  # The rounds below then find little left to ask.
            yield from self._everything(waiting)
        else:
            yield [self._original, *self._sequel, *_asked(waiting[:_FIRST_ROUND])]
            seconds = (time.perf_counter() - started) * self._count / _FIRST_ROUND
            self._is_quick |= seconds > question.patience and self._count > _ALWAYS_WHOLE
        self._original.vital_result()
        probes = self._original, *self._sequel
        later = by_promise(waiting, _FIRST_ROUND, [self._policy(probe) for probe in probes if probe.result])
        if len(later) <= _SECOND_ROUND:
            self.planned = 0
        if self._is_quick:
            yield from self._promising(waiting, later)
            self._skipped = [trial.edit.point for trial in later if not trial.probes]
        else:
            yield _asked(later[:_SECOND_ROUND])
        self.catch_up()
        effects = by_point([*waiting[:_FIRST_ROUND], *later[:_SECOND_ROUND]])
        quiet = [group for group in self._groups if _is_quiet(group, effects)][:_GROUPS_TESTED]
        self.planned = 0
        yield _asked([*quiet, *(self._chain_mates(quiet) if self._is_quick else later[_SECOND_ROUND:])])
        if self._root.settle():
            self._checks = Grounds(question, self._root, _GLANCE, _GLANCES).find(self._removals())

    def _promising(self, trials: list[Trial], later: list[Trial]) -> Iterator[Sequence[Probe]]:
        """Follows the effects outwards, as along a ladder, until they fade."""
        board = self._question.position.describe()
        wanted = [*later[:_QUICK_ROUND], *spread_out(later, board)]
        while wanted:
            yield _asked(wanted)
            self.catch_up()
            wanted = likely_to_matter(trials, board, _QUICK_LEAST)[:_QUICK_ROUND]

    def _chain_mates(self, chains: list[Trial]) -> list[Trial]:
        """Stones share their chain's effect, so all are tested if it matters or is taken off whole."""
        strong = {point for point, effect in by_point(self._trials).items() if abs(effect.raw) >= NOTABLE * FULL_SCALE}
        chains = chains + [group for group in self._groups if strong.intersection(group.edit.changed)]
        points = {point for chain in chains for point in chain.edit.changed}
        return [trial for trial in self._trials if trial.edit.position and trial.edit.point in points]

    def _removals(self) -> list[tuple[Edit, float]]:
        """A group is taken off whole."""
        effects, groups = self._effects(), {point: group.edit for group in self._groups for point in group.edit.changed}
        found = (Trial(groups.get(t.edit.point, t.edit), (), effects.get(t.edit.point)) for t in self._trials)
        return list(dict(removals(trial for trial in found if trial.edit.point in effects)).items())

    def _everything(self, trials: list[Trial]) -> Iterator[Sequence[Probe]]:
        yield [self._original]
        self._original.vital_result()
        # Which groups are wanted is not yet known. The driver's cache keeps these answers for the last round.
        foreseen = [_probe(group) for group in self._groups[:_GROUPS_FORESEEN]]
        self.planned += len(foreseen)
        yield [*self._sequel, *_asked(trials), *foreseen]

    def _effects(self) -> dict[str, Effect]:
        self.catch_up()
        effects = by_point(self._trials)
        for trial in self._trials:
            if trial.edit.control and trial.effect:
                effects[trial.edit.point] = self._beyond_control(trial.edit.control, trial.effect)
        for group in self._groups:
            effects |= _shared(group, effects)
        return effects

    def findings(self) -> Findings:
        found = as_findings(self._trials, self._effects(), self._checks, FULL_SCALE)
        found.untested.update((point, SKIPPED) for point in self._skipped if point in found.untested)
        if len(re.findall(r"\d+", self._question.position.move_name(self._question.move))) > 1:
            found.scores.update(self._with_line(found.scores))
        if self._original.result:
            found.assessment.update(self._assessment)
            disliked: list[Verdict] = ["disliked"] if self._is_disliked else []
            found.assessment["verdicts"] = disliked + flatness(found)
        return found

    def _with_line(self, scores: dict[str, float]) -> dict[str, float]:
        """Where men move about, they rank as with an engine: by the effect, and by their part in the main line."""
        position, analysis = self._question.position, self._root.found
        line = analysis.move.line if analysis else [position.move_name(self._question.move)]
        parts, occupied = (
            parts_in(position, line, is_punished=False),
            {t.edit.point: t.edit.occupied for t in self._trials},
        )
        sums = {}
        for point, score in scores.items():
            terms = terms_of(shares_of(parts, point), occupied=occupied[point])
            sums[point] = _EFFECT_WEIGHTS[occupied[point]] * score + sum(
                _LINE_WEIGHTS[name] * terms[name] for name in terms
            )
        return {point: round(min(1.0, total), DECIMALS) for point, total in sums.items()}

    @cached_property
    def _values(self) -> Values:
        values: Values = action_values([self._original], self._temperature)[0]
        return values

    @cached_property
    def _is_disliked(self) -> bool:
        return bool(np.nanmax(self._values) - self._values[self._question.move] >= _DISLIKED * self._temperature)

    def _policy(self, probe: Probe) -> dict[str, float]:
        """By move name."""
        position, values = probe.request.position, action_values([probe], self._temperature)[0]
        moves = np.flatnonzero(position.legal)
        weights = np.exp((values[moves] - values[moves].max()) / self._temperature)
        return dict(zip(map(position.move_name, moves.tolist()), (weights / weights.sum()).tolist(), strict=True))

    def catch_up(self) -> None:
        fresh = [trial for trial in (*self._trials, *self._groups) if trial.effect is None and trial.is_answered]
        if not self._original.vital_result() or not fresh:
            return
        question = self._question
        after = action_values([trial.probes[0] for trial in fresh], self._temperature)
        shift = PolicyShift(self._values, after, question.move, question.versus, self._temperature)
        is_versus = question.versus is not None
        against = 1 if self._is_disliked or is_versus else _AGAINST_WEIGHT
        for trial, row in zip(fresh, shift.rows(), strict=True):
            edit, is_legal = trial.edit, not math.isnan(row.value)
            assert edit.position
            raw = row.drop if row.drop >= 0 else row.drop * against
            if self._is_proven and is_legal and not is_versus:
                raw = shift.value_before - row.value or raw * _SAME_RESULT_WEIGHT
            role: Role = "against" if raw < 0 else "for" if edit.occupied else "open"
            if not is_legal or (is_versus and row.margin is None):
                role = "required"
            elif edit.is_move and not self._is_proven and not 0 < raw > row.diversion:
                role = "threat"
            evidence: Evidence = {"edit": edit.note, "condition": edit.condition, "role": role, "legal": is_legal}
            evidence |= {"best": edit.position.move_name(row.best), "change": round(-row.drop, 4)}
            evidence |= {"value_before": shift.value_before, "probability_before": shift.probability_before}
            if is_legal:
                evidence |= {"value": row.value, "probability": row.probability}
            if is_versus:
                evidence |= rounded(margin_before=shift.margin_before, margin=row.margin)
            evidence["telling"] = role != "required" and (abs(raw) if edit.occupied or edit.is_move else raw) >= _NOISE
            trial.effect = Effect(raw, 0.0 if role == "required" else raw, evidence)

    def _beyond_control(self, control: Edit, effect: Effect) -> Effect:
        known = next(trial.effect for trial in self._trials if trial.edit is control) or effect
        if effect.evidence["role"] == "required":
            return effect
        raw = math.copysign(max(0, abs(effect.raw) - abs(known.raw)), effect.raw)
        return Effect(raw, raw, effect.evidence | {"telling": abs(raw) >= _NOISE})

    @cached_property
    def _assessment(self) -> Assessment:
        question, original = self._question, self._original.result
        assert original
        name = question.position.move_name
        value, probability = self._values[question.move], self._policy(self._original)[name(question.move)]
        found: Assessment = rounded(value=value, probability=probability, win=original.win, lead=original.lead)
        return found | {"best": name(int(np.nanargmax(self._values)))}


def _probe(trial: Trial) -> Probe:
    assert trial.edit.position
    return Probe(Request(trial.edit.position))


def _asked(trials: list[Trial]) -> list[Probe]:
    """The probes of those that have none yet."""
    probes: list[Probe] = []
    for trial in trials:
        if not trial.probes:
            trial.probes = (_probe(trial),)
            probes += trial.probes
    return probes


def _is_quiet(group: Trial, effects: dict[str, Effect]) -> bool:
    """Whether the group is near enough to have been probed, and no single member has made a difference."""
    sizes = [abs(effects[point].raw) for point in group.edit.changed if point in effects]
    return bool(sizes) and max(sizes) < _SLIGHT


def _shared(group: Trial, effects: dict[str, Effect]) -> dict[str, Effect]:
    """A group is one thing, with the largest effect of any member, or else that of removing them all.

    That is what is measured at each member. Their scores add up to it, so that a sum over points counts it once.
    """
    members = {
        point: effects[point]
        for point in group.edit.changed
        if point in effects and effects[point].evidence["role"] != "required"
    }
    if not members:
        return {}
    leader = max(members, key=lambda point: abs(members[point].raw))
    whole, total = members[leader], sum(abs(effect.raw) for effect in members.values())
    if group.effect and abs(group.effect.measured) > max(2 * abs(whole.raw), _SLIGHT):
        raw, measured, evidence = group.effect
        return dict.fromkeys(members, Effect(raw / len(members), measured, evidence | {"group": next(iter(members))}))
    shared: Evidence = {"role": whole.evidence["role"], "telling": whole.evidence["telling"], "group": leader}
    return {
        point: Effect(total and whole.raw * abs(own.raw) / total, whole.measured, own.evidence | shared)
        for point, own in members.items()
    }
