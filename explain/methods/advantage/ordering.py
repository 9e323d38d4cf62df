"""Which edits to try first, so that an unfinished map already holds the leading points. No score depends on it."""

from collections.abc import Mapping, Sequence
from itertools import compress, zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explain.method import Question
from explain.methods.advantage.effects import Trial

_POINTS_OF_A_MOTIF = 2
_HALF_AS_PROMISING = 20
"""The place in the game's own order at which an edit promises half as much as the first."""
_POLICY_WEIGHT = 0.3
_LATTICE = 4
_UNLIKE_WEIGHT = 0.1
"""A stone's effect says little about the empty point beside it, and the other way round."""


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


def spread_out(trials: Sequence[Trial], board: Mapping[str, Any]) -> list[Trial]:
    """A lattice over the board, which finds the regions that matter far from the move."""
    return list(compress(trials, (_places(trials, board) % _LATTICE == 1).all(axis=1)))


def likely_to_matter(trials: Sequence[Trial], board: Mapping[str, Any], least: float) -> list[Trial]:
    """The untried ones whose tried neighbours have a mean effect of `least` or more, the highest first."""
    tried = np.array([bool(trial.probes) for trial in trials])
    known = [(index, abs(trial.effect.raw)) for index, trial in enumerate(trials) if trial.effect]
    if not known:
        return []
    (sources, sizes), places = map(np.array, zip(*known, strict=True)), _places(trials, board)
    occupied = np.array([trial.edit.occupied for trial in trials])
    squares = np.maximum(np.square(places[:, None] - places[sources]).sum(axis=2), 1)
    weights = np.where(occupied[:, None] == occupied[sources], 1, _UNLIKE_WEIGHT) / squares**2
    expected = np.where(tried, 0, weights @ sizes / weights.sum(axis=1))
    return [trials[index] for index in np.argsort(-expected, kind="stable") if expected[index] >= least]


def _places(trials: Sequence[Trial], board: Mapping[str, Any]) -> NDArray[np.int64]:
    first, columns = board.get("first_row", 1), board["columns"]
    places = {f"{column}{first + y}": (x, y) for x, column in enumerate(columns) for y in range(len(board["board"]))}
    return np.array([places[trial.edit.point] for trial in trials])
