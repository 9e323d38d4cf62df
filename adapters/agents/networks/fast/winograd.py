"""Winograd's 3x3 convolution as ONNX matrix products, on planes laid out [y, x, batch, channel].

Cutting a line into tiles, padding it and transforming the tiles is one dense matrix, so no data is ever gathered or
scattered.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from onnx import ModelProto

from adapters.agents.networks.fast.channels_last import ChannelsLast, Convolution
from adapters.agents.networks.fast.draft import Draft
from adapters.agents.networks.fast.tiles import MAX_TILE, transforms
from adapters.agents.networks.layers import Floats

_MAX_KEPT_KERNELS = 96 * 96


class Winograd(ChannelsLast):
    order = (2, 3, 0, 1)

    def __init__(self, model: ModelProto, min_channels: int) -> None:
        """In a convolution with fewer than `min_channels`, the transforms would cost more than they save."""
        super().__init__(model)
        self._min_channels = min_channels
        self._spread: dict[str, str] = {}

    def _convolve(self, convolution: Convolution) -> str | None:
        x, weights, _, outputs, inputs, side, height, width = convolution
        if side != 3 or min(inputs, outputs) < self._min_channels:
            return None
        rows, columns = _axis_of(height), _axis_of(width)
        if x not in self._spread:
            self._spread[x] = _spread(self._draft, self._move(x), rows, columns, inputs)
        return _convolve(self._draft, self._spread[x], weights, rows, columns, inputs, outputs)


class _Axis(NamedTuple):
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
def _axis_of(length: int) -> _Axis:
    size = min(range(2, MAX_TILE + 1), key=lambda size: -(-length // size) * (size + 2))
    tiles, samples, of_a_tile = -(-length // size), size + 2, transforms(size)
    spread, gather = np.zeros((samples, tiles, tiles * size + 2)), np.zeros((tiles * size, samples, tiles))
    for tile in range(tiles):
        spread[:, tile, tile * size : tile * size + samples] = of_a_tile.spread
        gather[tile * size : (tile + 1) * size, :, tile] = of_a_tile.gather
    return _Axis(
        length,
        tiles,
        samples,
        spread[:, :, 1 : length + 1].reshape(-1, length).astype(np.float32),
        of_a_tile.kernel.astype(np.float32),
        gather[:length].reshape(length, -1).astype(np.float32),
    )


def _spread(draft: Draft, x: str, rows: _Axis, columns: _Axis, channels: int) -> str:
    """Gives [sample, tile and batch, channel], which every convolution of these planes can use."""
    x = draft.node("MatMul", draft.constant(rows.spread), draft.reshape(x, rows.length, -1))
    x = draft.node("MatMul", draft.constant(columns.spread), draft.reshape(x, len(rows.spread), columns.length, -1))
    x = draft.transpose(draft.reshape(x, rows.samples, rows.tiles, columns.samples, -1), 0, 2, 1, 3)
    return draft.reshape(x, rows.samples * columns.samples, -1, channels)


def _convolve(draft: Draft, spread_x: str, weights: str, rows: _Axis, columns: _Axis, inputs: int, outputs: int) -> str:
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
