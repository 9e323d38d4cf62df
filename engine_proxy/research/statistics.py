"""The figures of a set of positions, each with its interval."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from explain.values import Floats

_DRAWS = 400


class Estimate(NamedTuple):
    """With the 95% interval that drawing the positions again, with replacement, gives."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.3f} ({self.low:.3f} to {self.high:.3f})"


def roc_auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """The chance that a labelled point outscores an unlabelled one; ties count half. NaN without both kinds."""
    flags, values = np.asarray(labels, np.bool_), np.asarray(scores, np.float64)
    if flags.all() or not flags.any():
        return np.nan
    others = np.sort(values[~flags])
    below = np.searchsorted(others, values[flags], "left") + np.searchsorted(others, values[flags], "right")
    return float(below.mean() / 2 / len(others))


def correlation(first: Floats, second: Floats) -> float:
    return float(np.corrcoef(first, second)[0, 1]) if np.ptp(first) and np.ptp(second) else np.nan


def mean(values: Floats) -> float:
    return float(values.mean())


def estimate(statistic: Callable[..., float], positions: Sequence[Sequence[Sequence[float]]]) -> Estimate | None:
    """Each position has rows of numbers. The statistic gets their columns, pooled. None if it is undefined."""
    tables = [np.array(rows, np.float64) for rows in positions if rows]
    if not tables or np.isnan(value := statistic(*np.concatenate(tables).T)):
        return None
    draws = np.random.default_rng(0).integers(len(tables), size=(_DRAWS, len(tables)))
    values = [statistic(*np.concatenate([tables[index] for index in draw]).T) for draw in draws]
    return Estimate(value, *np.nanpercentile([value, *values], (2.5, 97.5)).tolist())
