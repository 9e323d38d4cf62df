"""The published formulas, each applied to many edits at once."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Comparison:
    """The policy before and after each edit, over the moves that have a value in both."""

    def __init__(self, before: NDArray[np.float32], after: NDArray[np.float32], move: int, temperature: float) -> None:
        """`before` is one row of action values, and `after` has one for each edit. NaN marks a missing move."""
        valued = np.flatnonzero(~np.isnan(before))
        self.value_before, self.value_after = float(before[move]), after[:, move].astype(np.float64)
        self._before = before[None, valued].astype(np.float64) / temperature
        self._after = after[:, valued].astype(np.float64) / temperature
        self._shared = ~np.isnan(self._after)
        self._move = int(np.searchsorted(valued, move))

    @cached_property
    def _policies(self) -> tuple["_Policy", "_Policy"]:
        return _Policy(self._before, self._shared), _Policy(self._after, self._shared)

    @property
    def probability_before(self) -> Floats:
        return self._policies[0].probabilities[:, self._move]

    @property
    def probability_after(self) -> Floats:
        return self._policies[1].probabilities[:, self._move]

    def relevance(self) -> Floats:
        """K: 1 if the edit leaves the other moves in proportion, and towards 0 the more it reorders them."""
        others = self._shared.copy()
        others[:, self._move] = False
        return 1 / (1 + _Policy(self._after, others).divergence(_Policy(self._before, others)))

    def divergence(self) -> Floats:
        before, after = self._policies
        return before.divergence(after)

    def half_squared_distance(self) -> Floats:
        before, after = self._policies
        distances: Floats = np.square(before.probabilities - after.probabilities).sum(axis=1) / 2
        return distances


class _Policy:
    """A softmax over the flagged moves of each row. Kept as logarithms, since a mate makes probabilities vanish."""

    def __init__(self, logits: Floats, among: Flags) -> None:
        masked = np.where(among, logits, -np.inf)
        shifted = masked - masked.max(axis=1, keepdims=True, initial=np.finfo(np.float64).min)
        weights = np.exp(shifted)
        totals = np.maximum(weights.sum(axis=1, keepdims=True), 1)  # Below 1 only for a row with no move.
        self.probabilities: Floats = weights / totals
        self._logarithms: Floats = np.where(among, shifted - np.log(totals), 0)

    def divergence(self, other: "_Policy") -> Floats:
        """KL(self || other)."""
        divergences: Floats = (self.probabilities * (self._logarithms - other._logarithms)).sum(axis=1)
        return np.maximum(divergences, 0)


def harmonic_score(importance: Floats, relevance: Floats) -> Floats:
    importance = np.maximum(importance, 0)
    return 2 * relevance * importance / (relevance + importance)


def min_max(values: Floats) -> Floats:
    """Scales to 0..1. Equal values all give 0."""
    if not len(values) or values.min() == values.max():
        return np.zeros_like(values)
    scaled: Floats = (values - values.min()) / (values.max() - values.min())
    return scaled
