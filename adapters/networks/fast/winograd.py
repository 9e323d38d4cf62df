"""Winograd's 3x3 convolution as matrix products, on planes laid out [y, x, batch, channel].

A tile of 5x5 outputs takes 49 multiplications in place of 225. Cutting a line into tiles, padding it and
transforming the tiles is one dense matrix, so no data is ever gathered or scattered.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import polynomial

from adapters.networks.fast.draft import Draft
from adapters.networks.layers import Floats

_POINTS = (0, 1, -1, 0.5, -2, -0.5)
"""Where the polynomials are sampled, besides infinity. Larger tiles would need more, and lose float32's accuracy."""
_MAX_KEPT_KERNELS = 96 * 96


class Axis(NamedTuple):
    """The transforms along one side of the board."""

    length: int
    tiles: int
    samples: int
    spread: Floats
    """[samples * tiles, length]"""
    kernel: Floats
    """[samples, 3]"""
    gather: Floats
    """[length, samples * tiles]"""


@cache
def axis_of(length: int) -> Axis:
    size = min(range(2, len(_POINTS)), key=lambda size: -(-length // size) * (size + 2))
    tiles, samples, points = -(-length // size), size + 2, np.array(_POINTS[: size + 1])

    def powers(count: int) -> np.ndarray:
        return np.vstack([np.vander(points, count, increasing=True), np.eye(count)[-1]])

    # Lagrange's polynomials, whose divisors move into the kernel's transform, and the one for infinity.
    bases = [polynomial.polyfromroots(np.delete(points, number)) for number in range(len(points))]
    divisors = np.array([*map(polynomial.polyval, points, bases), 1])
    tile_in = np.array([*(np.append(basis, 0) for basis in bases), polynomial.polyfromroots(points)])
    spread, gather = np.zeros((samples, tiles, tiles * size + 2)), np.zeros((tiles * size, samples, tiles))
    for tile in range(tiles):
        spread[:, tile, tile * size : tile * size + samples] = tile_in
        gather[tile * size : (tile + 1) * size, :, tile] = powers(size).T
    return Axis(
        length,
        tiles,
        samples,
        spread[:, :, 1 : length + 1].reshape(-1, length).astype(np.float32),
        (powers(3) / divisors[:, None]).astype(np.float32),
        gather[:length].reshape(length, -1).astype(np.float32),
    )


def spread(draft: Draft, x: str, rows: Axis, columns: Axis, channels: int) -> str:
    """Gives [sample, tile and batch, channel], which every convolution of these planes can use."""
    x = draft.node("MatMul", draft.constant(rows.spread), draft.reshape(x, rows.length, -1))
    x = draft.node("MatMul", draft.constant(columns.spread), draft.reshape(x, len(rows.spread), columns.length, -1))
    x = draft.transpose(draft.reshape(x, rows.samples, rows.tiles, columns.samples, -1), 0, 2, 1, 3)
    return draft.reshape(x, rows.samples * columns.samples, -1, channels)


def convolve(draft: Draft, spread_x: str, weights: str, rows: Axis, columns: Axis, inputs: int, outputs: int) -> str:
    transform = draft.constant(np.kron(rows.kernel, columns.kernel))
    if inputs * outputs > _MAX_KEPT_KERNELS:
        # Transformed weights are five times as large, and those of a wide network would take gigabytes. Adding a zero
        # that depends on the batch has them made just before each use, which costs little beside the use.
        corner = draft.node("Slice", spread_x, draft.integers(0, 0, 0), draft.integers(1, 1, 1))
        transform = draft.node("Add", transform, draft.node("Sub", corner, corner))
    flat = draft.reshape(draft.transpose(weights, 2, 3, 1, 0), 9, -1)
    kernels = draft.node("MatMul", transform, flat)
    x = draft.node("MatMul", spread_x, draft.reshape(kernels, -1, inputs, outputs))
    x = draft.transpose(draft.reshape(x, rows.samples, columns.samples, rows.tiles, -1), 0, 2, 1, 3)
    x = draft.node(
        "MatMul", draft.constant(columns.gather), draft.reshape(x, len(rows.spread), len(columns.spread), -1)
    )
    x = draft.node("MatMul", draft.constant(rows.gather), draft.reshape(x, len(rows.spread), -1))
    return draft.reshape(x, rows.length, columns.length, -1, outputs)
