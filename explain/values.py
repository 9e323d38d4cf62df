"""What a formula sees of the agent's answers, before an edit and after it."""

from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Values:
    """The agent's view of one board, over the moves that are legal both before the edit and after it.

    For a batched formula, each attribute has one more axis in front, with an entry for each edit.
    """

    def __init__(self, values: Floats, move: int, temperature: float, win: Any = np.nan, lead: Any = np.nan) -> None:
        self.values = values
        """Q of each move that was legal before the edit. NaN on both sides where it no longer is."""
        self.move, self.temperature = move, temperature
        """The index of the explained move; and what `values` are divided by to give logits."""
        self.win, self.lead = win, lead
        """The mover's chance, and margin. NaN if the agent gives none."""

    @property
    def value(self) -> Any:
        """Q of the explained move."""
        return self.values[..., self.move][()]

    @property
    def probability(self) -> Any:
        """That of the explained move."""
        return self.policy[..., self.move][()]

    @property
    def best(self) -> Any:
        """The highest value."""
        return np.fmax.reduce(self.values, axis=-1)

    @property
    def policy(self) -> Floats:
        """The softmax of the values, and 0 where they are NaN."""
        return self._softmax[0]

    @property
    def others(self) -> Self:
        """As if the explained move were illegal."""
        values = self.values.copy()
        values[..., self.move] = np.nan
        return type(self)(values, self.move, self.temperature, self.win, self.lead)

    def divergence(self, other: Self) -> Any:
        """KL(self || other), of the policies."""
        return np.maximum((self.policy * (self._softmax[1] - other._softmax[1])).sum(axis=-1), 0)

    def row(self, index: int) -> Self:
        return type(self)(self.values[index], self.move, self.temperature, self.win[index], self.lead[index])

    @cached_property
    def _softmax(self) -> tuple[Floats, Floats]:
        """With its logarithms, since a mate makes probabilities vanish."""
        is_missing = np.isnan(self.values)
        masked = np.where(is_missing, -np.inf, self.values / self.temperature)
        shifted = masked - masked.max(axis=-1, keepdims=True, initial=np.finfo(np.float64).min)
        weights = np.exp(shifted)
        totals = np.maximum(weights.sum(axis=-1, keepdims=True), 1)  # Below 1 only where there is no move.
        return weights / totals, np.where(is_missing, 0, shifted - np.log(totals))
