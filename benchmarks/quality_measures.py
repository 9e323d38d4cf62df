"""How good a map is. A mapper gives a case's scores; untested points count as 0."""

import math
import random
from collections.abc import Callable, Sequence
from statistics import mean
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.quality_cases import Case, places, removable, turned, without
from explain.analysis import EFFORTS
from explain.driver import Driver
from explain.evaluation import Request
from explain.explanation import Progress
from explain.formulas import Comparison
from explain.method import Question
from explain.position import Position

Scores = dict[str, float]
Mapper = Callable[[Case], Scores]
_DISTANT = 4
_RANDOM_DRAWS = 3


def geometry(case: Case) -> Scores:
    """Knows only how far each point lies from the path of the move."""
    where = places(case.position)
    name = case.position.move_name(case.move)
    ends = np.array(
        [where[end] for end in (name, name[:2], name[2:4]) if end in where][: 1 if name in where else 2] or [(0, 0)]
    )
    path = np.linspace(ends[0], ends[-1], 15)
    return {point: 1 / (1 + min(math.dist(place, step) for step in path)) for point, place in where.items()}


def roc_auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a labelled point outscores an unlabelled one; ties count half."""
    flags, values = np.asarray(labels, np.bool_), np.asarray(scores)
    return float(np.sign(values[flags][:, None] - values[~flags]).mean() + 1) / 2


def pooled_auc(cases: Sequence[Case], mapper: Mapper, points: Callable[[Position], Any]) -> float:
    maps = [(case, mapper(case)) for case in cases]
    rows = [(point in case.labels, scores.get(point, 0.0)) for case, scores in maps for point in points(case.position)]
    return roc_auc(*zip(*rows, strict=True))


def measured_auc(driver: Driver, cases: Sequence[Case], points: Callable[[Position], Any]) -> float:
    """Among the points at which the move stays legal."""
    rows = []
    for case in cases:
        measured = driver.explain(Question(case.position, case.move), "advantage").measured
        rows += [(point in case.labels, abs(measured[point])) for point in points(case.position) if point in measured]
    return roc_auc(*zip(*rows, strict=True))


def breaker_stands_out(case: Case, scores: Scores) -> bool:
    where = places(case.position)
    origin = np.array(where[case.position.move_name(case.move)])
    distant = [point for point in removable(case.position) if abs(where[point] - origin).max() >= _DISTANT]
    breaker = max(scores.get(point, 0) for point in case.labels)
    return breaker > 0 and all(breaker >= 2 * scores.get(point, 0) for point in distant if point not in case.labels)


def ranked(case: Case, scores: Scores) -> list[str]:
    return sorted(removable(case.position), key=lambda point: -scores.get(point, 0))


def probability_drop(driver: Driver, case: Case, ranking: list[str]) -> float:
    """Removes together the first three that leave the move legal."""
    removed: list[str] = []
    edited = case
    for point in ranking:
        if len(removed) < 3 and (smaller := without(case, [*removed, point])):
            removed, edited = [*removed, point], smaller
    before, after = (driver.evaluate(Request(each.position)).values for each in (case, edited))
    change = Comparison(before, after[None], case.move, driver.evaluator.info.temperature)
    return float(change.probability_before[0] - change.probability_after[0])


def random_drop(driver: Driver, case: Case) -> float:
    points, chance = removable(case.position), random.Random(case.move)
    return mean(probability_drop(driver, case, chance.sample(points, len(points))) for _ in range(_RANDOM_DRAWS))


def low_scorer(case: Case, maps: Sequence[Scores]) -> Case | None:
    """The case without the one stone or piece whose highest score in any of the maps is lowest."""
    points = sorted(removable(case.position), key=lambda point: max(scores.get(point, 0) for scores in maps))
    return next(filter(None, (without(case, [point]) for point in points)), None)


def leaders_lost(case: Case, other: Case, mapper: Mapper, names: dict[str, str] | None = None) -> int:
    """How many of the top five stones or pieces are no longer among them in the other case."""
    after = {names[point] if names else point for point in ranked(other, mapper(other))[:5]}
    return len(set(ranked(case, mapper(case))[:5]) - after)


def leaders_lost_by_turning(case: Case, mapper: Mapper) -> int:
    other, names = turned(case)
    return leaders_lost(case, other, mapper, names)


def method_mapper(driver: Driver, method: str) -> Mapper:
    known: dict[object, Scores] = {}

    def mapper(case: Case) -> Scores:
        if (key := (case.position.key, case.move)) not in known:
            known[key] = driver.explain(Question(case.position, case.move), method).scores
        return known[key]

    return mapper


def early_leaders(driver: Driver, case: Case, checkpoints: Sequence[int]) -> list[int]:
    """How many of the final top ten points the default map holds after each number of evaluations."""
    early: list[list[str]] = []

    def watch(progress: Progress) -> None:
        if progress.done in checkpoints:
            early.append(progress.partial().top(10))

    final = set(driver.explain(Question(case.position, case.move), "advantage", on_progress=watch).top(10))
    return [len(final.intersection(points)) for points in early]


def quick_leaders(driver: Driver, case: Case) -> int:
    """How many of the top ten measured points a quick map keeps."""
    maps = (
        driver.explain(Question(case.position, case.move, effort=EFFORTS[name]), "advantage")
        for name in ("normal", "quick")
    )
    whole, quick = (
        {*[point for point in found.top(len(found.scores)) if point in found.measured][:10]} for found in maps
    )
    return len(whole & quick)


def correlation(cases: Sequence[Case], first: Driver, second: Driver) -> float:
    """Of what two agents measure, pooled over the points."""
    pairs = []
    for case in cases:
        one, other = (
            each.explain(Question(case.position, case.move), "advantage").measured for each in (first, second)
        )
        pairs += [(one[point], other[point]) for point in one]
    return float(np.corrcoef(np.array(pairs).T)[0, 1])
