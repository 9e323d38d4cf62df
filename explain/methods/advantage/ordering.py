"""Which edits to try first, so that an unfinished map already holds the leading points. No score depends on it."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from explain.method import Question
from explain.methods.advantage.effects import Trial

_POINTS_OF_A_MOTIF = 2
_HALF_AS_PROMISING = 20
"""The place in the game's own order at which an edit promises half as much as the first."""
_POLICY_WEIGHT = 0.3
_HEAT_WEIGHT = 3.0


def first_guess(question: Question, trials: Sequence[Trial]) -> list[Trial]:
    """The game's own order, for each move in turn, after the points on which a tactic rests."""
    position = question.position
    named = [point for motif in position.motifs(question.move) for point in motif.points[:_POINTS_OF_A_MOTIF]]
    orders = [[trial.edit.point for trial in trials]]
    if question.versus is not None:
        orders.append([edit.point for edit in position.edits(question.versus)])
    points = dict.fromkeys([*named, *(point for both in zip_longest(*orders) for point in both)])
    ranks = {point: rank for rank, point in enumerate(points)}
    return sorted(trials, key=lambda trial: ranks[trial.edit.point])


def by_promise(trials: Sequence[Trial], done: int, policies: Sequence[Mapping[str, float]]) -> list[Trial]:
    """All but the first `done`. Where moves are named after points, those that either side would play move up."""
    promise = {rank: 1 / (1 + rank / _HALF_AS_PROMISING) for rank in range(done, len(trials))}
    for policy in policies:
        peak = max(policy.values())
        for rank in promise:
            promise[rank] += _POLICY_WEIGHT * (policy.get(trials[rank].edit.point, 0) / peak) ** 0.25
    return [trials[rank] for rank in sorted(promise, key=lambda rank: -promise[rank])]


def near_findings(trials: Sequence[Trial], sizes: Mapping[str, float], board: Mapping[str, Any]) -> list[Trial]:
    """Keeps their order, but for those that lie beside points with large effects, which move up."""
    first, columns = board.get("first_row", 1), board["columns"]
    places = {f"{column}{first + y}": (x, y) for x, column in enumerate(columns) for y in range(len(board["board"]))}
    known, asked = np.array([places[point] for point in sizes]), np.array([places[each.edit.point] for each in trials])
    squares = np.square(asked[:, None] - known).sum(axis=2)
    heat = (np.array(list(sizes.values())) / np.maximum(squares, 1)).max(axis=1) / (max(sizes.values()) or 1)
    promise = 1 / (1 + np.arange(len(trials)) / _HALF_AS_PROMISING) + _HEAT_WEIGHT * heat
    return [trials[rank] for rank in np.argsort(-promise, kind="stable")]
