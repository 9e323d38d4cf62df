"""What edits did to the move, and the map that follows from that."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from explain.evidence import DECIMALS, NOTABLE, Check, Evidence, Verdict
from explain.explanation import NOT_REACHED
from explain.method import Findings, Probe
from explain.position import Edit


class Effect(NamedTuple):
    raw: float
    """Positive if the edit harms the move."""
    measured: float
    """The part of that which the agent's answers alone give."""
    evidence: Evidence


@dataclass(slots=True)
class Trial:
    edit: Edit
    probes: tuple[Probe, ...] = ()
    effect: Effect | None = None

    @property
    def obstacle(self) -> str:
        if self.edit.position is None:
            return self.edit.note
        return next((probe.obstacle for probe in self.probes if probe.result is None), NOT_REACHED)

    @property
    def is_answered(self) -> bool:
        return bool(self.probes) and all(probe.result for probe in self.probes)


def by_point(trials: Iterable[Trial]) -> dict[str, Effect]:
    """Several edits of one point are averaged, and the strongest gives the evidence."""
    grouped: dict[str, list[Effect]] = {}
    for trial in trials:
        if trial.effect:
            grouped.setdefault(trial.edit.point, []).append(trial.effect)
    return {point: effects[0] if len(effects) == 1 else _mean(effects) for point, effects in grouped.items()}


def _mean(effects: list[Effect]) -> Effect:
    """An edit that leaves the move legal shows that the rules do not require the point."""
    effects = [effect for effect in effects if effect.evidence["role"] != "required"] or effects
    strongest = max(effects, key=lambda effect: (effect.evidence["telling"], abs(effect.raw)))
    raw = sum(abs(effect.raw) for effect in effects) / len(effects)
    measured = sum(abs(effect.measured) for effect in effects) / len(effects)
    return Effect(math.copysign(raw, strongest.raw), math.copysign(measured, strongest.raw), strongest.evidence)


def as_findings(
    trials: Iterable[Trial], effects: Mapping[str, Effect], checks: Mapping[str, Check], full_scale: float
) -> Findings:
    return Findings(
        scores={point: round(min(1.0, abs(effect.raw) / full_scale), DECIMALS) for point, effect in effects.items()},
        raw={point: round(effect.raw, DECIMALS) for point, effect in effects.items()},
        measured={
            point: round(effect.measured, DECIMALS) for point, effect in effects.items() if effect.evidence["legal"]
        },
        untested={trial.edit.point: trial.obstacle for trial in trials if trial.edit.point not in effects},
        evidence={point: effect.evidence for point, effect in effects.items()}
        | {point: effects[point].evidence | {"check": check} for point, check in checks.items()},
        assessment={},
        settings={"full_scale": full_scale},
    )


def removals(trials: Iterable[Trial]) -> list[tuple[Edit, float]]:
    """Those that stand above the noise, with their effects, the highest score first."""
    told = [(trial.edit, trial.effect) for trial in trials if trial.effect and trial.edit.is_removal]
    told.sort(key=lambda pair: -abs(pair[1].raw))
    return [(edit, effect.measured) for edit, effect in told if effect.evidence["telling"]]


def flatness(found: Findings) -> list[Verdict]:
    """The verdict "flat", if no edit but the opponent's threats has a notable effect."""
    least = NOTABLE * found.settings["full_scale"]
    told = (point for point, evidence in found.evidence.items() if evidence["telling"] and evidence["role"] != "threat")
    return [] if any(abs(found.measured[point]) >= least for point in told) else ["flat"]
