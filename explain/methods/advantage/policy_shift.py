"""How edits move one move's logit against those of the others."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explain.evidence import DECIMALS

Values = NDArray[np.float32]
FULL_SCALE = 8.0
"""The drop, in logits, that scores 1. It takes a move from 98% to 2%."""


class Shift(NamedTuple):
    drop: float
    """Of the move's advantage, in logits."""
    diversion: float
    """How much more the move's odds fall, because the edit makes some other move urgent."""
    value: float
    """NaN if the move is now illegal."""
    probability: float
    best: int
    margin: float | None
    """Over the move to compare with, if there is one and both are legal."""


class PolicyShift:
    def __init__(self, before: Values, after: Values, move: int, versus: int | None, temperature: float) -> None:
        """`after` has one row for each edit. NaN marks an illegal move."""
        self._before, self._after, self._move, self._versus = before, after, move, versus
        self._temperature = temperature
        self.value_before = round(float(before[move]), DECIMALS)
        logits = before[None] / np.float32(temperature)
        self.probability_before = round(float(np.exp(logits[0, move] - _log_sum(logits)[0])), DECIMALS)
        self.margin_before = None if versus is None else float(before[move] - before[versus])

    def rows(self) -> Iterator[Shift]:
        move, values = self._move, self._after
        before, after = self._before / np.float32(self._temperature), values / np.float32(self._temperature)
        others = np.flatnonzero(~np.isnan(before))
        others = others[others != move]
        shifts = before[others] - after[:, others]
        own, is_illegal = before[move] - after[:, move], np.isnan(after[:, move])
        # A move that the edit has made legal is left out, as in the published methods.
        odds_before = before[move] - _log_sum(np.where(np.isnan(shifts), np.nan, before[others]))
        odds = after[:, move] - _log_sum(after[:, others])
        chances = np.exp(after[:, move] - _log_sum(after))
        margins: list[float | None] = [None] * len(values)
        if self._versus is None:
            drops = _agreed(own - _median(shifts), odds_before - odds)
            if not len(others):  # The only legal move has no odds, but can lose its probability to new moves.
                drops = FULL_SCALE * (1 - chances)
            drops[is_illegal] = FULL_SCALE
        else:
            rival_is_illegal = np.isnan(after[:, self._versus])
            drops = own - (before[self._versus] - after[:, self._versus])
            drops = np.where(np.isnan(drops), FULL_SCALE * (1.0 * is_illegal - rival_is_illegal), drops)
            differences = (values[:, move] - values[:, self._versus]).tolist()
            margins = [None if np.isnan(difference) else difference for difference in differences]
        diversions = np.nan_to_num(odds_before - odds - drops)
        columns = np.array([drops, diversions, values[:, move], chances], np.float64)
        best = np.where(np.isnan(values), -np.inf, values).argmax(axis=1).tolist()
        return map(Shift, *columns.round(DECIMALS).tolist(), best, margins)


def _agreed(first: Values, second: Values) -> Values:
    """The smaller of two changes, or 0 if they differ in sign."""
    agreed: Values = np.nan_to_num(np.clip(first, np.minimum(second, 0), np.maximum(second, 0)))
    return agreed


def _median(rows: Values) -> Values:
    """Of each row's numbers. Many times faster than `nanmedian`."""
    ordered = np.sort(np.pad(rows, ((0, 0), (0, 1)), constant_values=np.nan), axis=1)
    counts, each = (~np.isnan(rows)).sum(axis=1), np.arange(len(rows))
    medians: Values = (ordered[each, (counts - 1) // 2] + ordered[each, counts // 2]) / 2
    return medians


def _log_sum(rows: Values) -> Values:
    """Of the exponentials of each row's numbers. Very low for a row that has none."""
    peaks = np.fmax.reduce(rows, axis=1, initial=-1e4)
    weights = np.fmax(np.exp(rows - peaks[:, None]), 0)
    sums: Values = peaks + np.log(np.maximum(weights.sum(axis=1), 1))
    return sums
