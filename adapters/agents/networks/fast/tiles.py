"""Winograd's transforms. A tile of 5x5 outputs of a 3x3 convolution takes 49 multiplications in place of 225."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial
from numpy.typing import NDArray

_POINTS = (0, 1, -1, 0.5, -2, -0.5)
"""Where the polynomials are sampled, besides infinity. Larger tiles would need more, and lose float32's accuracy."""
MAX_TILE = len(_POINTS) - 1


class Transforms(NamedTuple):
    """Along one side of a tile, which has two more samples than outputs."""

    spread: NDArray[np.float64]
    """[sample, input]"""
    kernel: NDArray[np.float64]
    """[sample, 3]"""
    gather: NDArray[np.float64]
    """[output, sample]"""


def transforms(size: int) -> Transforms:
    points = np.array(_POINTS[: size + 1])

    def powers(count: int) -> NDArray[np.float64]:
        return np.vstack([np.vander(points, count, increasing=True), np.eye(count)[-1]])

    # Lagrange's polynomials, whose divisors move into the kernel's transform, and the one for infinity.
    bases = [polynomial.polyfromroots(np.delete(points, number)) for number in range(len(points))]
    divisors = np.array([*map(polynomial.polyval, points, bases), 1])
    spread = np.array([*(np.append(basis, 0) for basis in bases), polynomial.polyfromroots(points)])
    return Transforms(spread, powers(3) / divisors[:, None], powers(size).T)
