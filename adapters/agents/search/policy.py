"""From action values to a choice of move."""

import numpy as np
from numpy.typing import NDArray


def softmax(values: NDArray[np.floating], temperature: float = 1.0) -> NDArray[np.float64]:
    """A NaN gets no probability."""
    odds = np.nan_to_num(np.exp((values.astype(np.float64) - np.nanmax(values)) / temperature))
    return np.asarray(odds / odds.sum())


def draw(values: NDArray[np.floating], temperature: float, random: np.random.Generator) -> int:
    """An index, drawn from the softmax. At temperature 0 it is that of the highest value."""
    if temperature <= 0:
        return int(np.nanargmax(values))
    return int(np.nanargmax(values + temperature * random.gumbel(size=len(values))))
