"""A convolution and what follows it, in compiled code, on planes laid out [batch, y, x, channel].

The outputs are made a strip of `WIDTH` channels at a time. Each position's sums are finished while still in the cache.
"""

from typing import NamedTuple

import numpy as np

from adapters.agents.networks.fast.lanes import WIDTH, Lanes, at_least, at_most, linear_map, load, splat, store, zeros
from adapters.agents.networks.fast.plan import MISH, POINTWISE, RELU, WINOGRAD
from adapters.agents.networks.fast.tiles import MAX_TILE, transforms
from adapters.agents.networks.layers import Floats
from adapters.support.compiled import helper, vector_kernel

_TILE, _SIDE = MAX_TILE, MAX_TILE + 2
_SAMPLES = _SIDE * _SIDE
_TRANSFORMS = transforms(_TILE)
_spread, _gather = linear_map(_TRANSFORMS.spread), linear_map(_TRANSFORMS.gather)
_KERNEL = _TRANSFORMS.kernel.astype(np.float32)
_ROWS = 6
"""Multiplied at once. Their sums fill 12 of AVX2's 16 registers."""


class Epilogue(NamedTuple):
    """raw = sums + bias + vector + residual, and gated = activation(raw * scale + offset). An array may be empty."""

    terms: Floats
    """[bias, scale and offset; channel]"""
    vector: Floats
    """[batch, channel]"""
    residual: Floats
    raw: Floats
    gated: Floats
    activation: int


def packed(weights: Floats) -> Floats:
    """A view of ONNX's [output, input, y, x] as [strip, y, x, input, lane]."""
    return weights.reshape(-1, WIDTH, *weights.shape[1:]).transpose(0, 3, 4, 2, 1)


def scratch_size(count: int, height: int, width: int, channels: int) -> int:
    rows = _tile_rows(count, height, width)
    return (height * width + _SAMPLES + 4 * channels + _SAMPLES * (rows + 1)) * WIDTH + _SAMPLES * rows * channels


@vector_kernel
def convolve(
    way: int,
    x: Floats,
    weights: Floats,
    scratch: Floats,
    terms: Floats,
    vector: Floats,
    residual: Floats,
    raw: Floats,
    gated: Floats,
    activation: int,
) -> None:
    """The last arguments are those of an `Epilogue`, which Python would be slow to pass whole."""
    count, height, width, _ = x.shape
    ending, sums = Epilogue(terms, vector, residual, raw, gated, activation), scratch[: height * width * WIDTH]
    if way == WINOGRAD:
        _winograd(x, weights, sums, scratch[len(sums) :], ending)
        return
    for position in range(count):
        for strip in range(len(weights)):
            if way == POINTWISE:
                _pointwise(x[position], weights[strip], sums)
            else:
                _sparse(x[position], weights[strip], sums)
            _finish(sums, position, strip, ending)


@helper
def _multiply(x: Floats, start: int, depth: int, weights: Floats, sums: Floats, target: int, step: int) -> None:
    """`_ROWS` rows of `depth` numbers, times weights laid out [depth, lane]."""
    s0 = s1 = s2 = s3 = s4 = s5 = zeros()
    for channel in range(depth):
        lanes, first = load(weights, channel * WIDTH), start + channel
        s0 += splat(x, first) * lanes
        s1 += splat(x, first + depth) * lanes
        s2 += splat(x, first + 2 * depth) * lanes
        s3 += splat(x, first + 3 * depth) * lanes
        s4 += splat(x, first + 4 * depth) * lanes
        s5 += splat(x, first + 5 * depth) * lanes
    store(sums, target, s0)
    store(sums, target + step, s1)
    store(sums, target + 2 * step, s2)
    store(sums, target + 3 * step, s3)
    store(sums, target + 4 * step, s4)
    store(sums, target + 5 * step, s5)


@helper
def _pointwise(x: Floats, weights: Floats, sums: Floats) -> None:
    height, width, channels = x.shape
    for point in range(0, height * width, _ROWS):
        first = min(point, height * width - _ROWS)
        _multiply(x, first * channels, channels, weights, sums, first * WIDTH, WIDTH)


@helper
def _sparse(x: Floats, weights: Floats, sums: Floats) -> None:
    """For the planes that describe a position, nine tenths of which are zeros."""
    height, width, channels = x.shape
    side, reach = len(weights), len(weights) // 2
    for start in range(0, len(sums), WIDTH):
        store(sums, start, zeros())
    for row in range(height):
        for column in range(width):
            for channel in range(channels):
                value = x[row, column, channel]
                if value == 0:
                    continue
                for to_row in range(max(0, row - reach), min(height, row + reach + 1)):
                    for to_column in range(max(0, column - reach), min(width, column + reach + 1)):
                        tap = (row - to_row + reach) * side + column - to_column + reach
                        target = (to_row * width + to_column) * WIDTH
                        store(
                            sums, target, load(sums, target) + value * load(weights, (tap * channels + channel) * WIDTH)
                        )


@helper
def _tile_rows(count: int, height: int, width: int) -> int:
    return -(-count * -(-height // _TILE) * -(-width // _TILE) // _ROWS) * _ROWS


@helper
def _winograd(x: Floats, weights: Floats, sums: Floats, scratch: Floats, ending: Epilogue) -> None:
    count, height, width, channels = x.shape
    rows = _tile_rows(count, height, width)
    tile, scratch = scratch[: _SAMPLES * WIDTH], scratch[_SAMPLES * WIDTH :]
    kernels, scratch = scratch[: 4 * channels * WIDTH], scratch[4 * channels * WIDTH :]
    products, samples = scratch[: rows * _SAMPLES * WIDTH], scratch[rows * _SAMPLES * WIDTH :]
    # Without the padding, a tile's samples would compete for the same few lines of the cache.
    sample_size = rows * channels + WIDTH
    _spread_tiles(x, tile, samples, rows, sample_size)
    for strip in range(len(weights)):
        _multiply_samples(samples, rows, sample_size, weights[strip], kernels, products)
        start = 0
        for position in range(count):
            for top in range(0, height, _TILE):
                for left in range(0, width, _TILE):
                    _gather_tile(products, start, tile)
                    start += _SAMPLES * WIDTH
                    for row in range(top, min(top + _TILE, height)):
                        for column in range(left, min(left + _TILE, width)):
                            lanes = load(tile, ((row - top) * _SIDE + column - left) * WIDTH)
                            store(sums, (row * width + column) * WIDTH, lanes)
            _finish(sums, position, strip, ending)


@helper
def _spread_tiles(x: Floats, tile: Floats, samples: Floats, rows: int, sample_size: int) -> None:
    """Into [sample, tile, channel]. The tiles that fill up the rows are zeros."""
    count, height, width, channels = x.shape
    across, down = -(-width // _TILE), -(-height // _TILE)
    for number in range(rows):
        position, top, left = (
            number // (across * down),
            number // across % down * _TILE - 1,
            number % across * _TILE - 1,
        )
        for channel in range(0, channels, WIDTH):
            for row in range(top, top + _SIDE):
                line = (row - top) * _SIDE * WIDTH
                start = ((position * height + row) * width + left) * channels + channel
                is_on_board = position < count and 0 <= row < height
                for step in range(_SIDE):
                    lanes = load(x, start + step * channels) if is_on_board and 0 <= left + step < width else zeros()
                    store(tile, line + step * WIDTH, lanes)
                _spread(tile, line, WIDTH, tile, line, WIDTH)
            for column in range(_SIDE):
                target = column * sample_size + number * channels + channel
                _spread(tile, column * WIDTH, _SIDE * WIDTH, samples, target, _SIDE * sample_size)


@helper
def _multiply_samples(
    samples: Floats, rows: int, sample_size: int, weights: Floats, kernels: Floats, products: Floats
) -> None:
    """Into [tile, sample, lane]. Transformed weights are five times as large, so each is made just before its use."""
    channels = weights.shape[2]
    sampled, halfway = kernels[: channels * WIDTH], kernels[channels * WIDTH :]
    for down in range(_SIDE):
        _mix_thirds(weights, down, halfway)
        for across in range(_SIDE):
            _mix_thirds(halfway, across, sampled)
            sample = down * _SIDE + across
            for row in range(0, rows, _ROWS):
                start, target = sample * sample_size + row * channels, (row * _SAMPLES + sample) * WIDTH
                _multiply(samples, start, channels, sampled, products, target, _SAMPLES * WIDTH)


@helper
def _mix_thirds(source: Floats, sample: int, target: Floats) -> None:
    first, second, third, size = _KERNEL[sample, 0], _KERNEL[sample, 1], _KERNEL[sample, 2], len(target)
    for at in range(0, size, WIDTH):
        store(
            target,
            at,
            first * load(source, at) + second * load(source, at + size) + third * load(source, at + 2 * size),
        )


@helper
def _gather_tile(products: Floats, start: int, tile: Floats) -> None:
    for column in range(_SIDE):
        _gather(products, start + column * WIDTH, _SIDE * WIDTH, tile, column * WIDTH, _SIDE * WIDTH)
    for row in range(_TILE):
        _gather(tile, row * _SIDE * WIDTH, WIDTH, tile, row * _SIDE * WIDTH, WIDTH)


@helper
def _finish(sums: Floats, position: int, strip: int, ending: Epilogue) -> None:
    terms, vector, residual, raw, gated, activation = ending
    points, channels, first = len(sums) // WIDTH, terms.shape[1], strip * WIDTH
    bias, scale, offset = load(terms, first), load(terms, channels + first), load(terms, 2 * channels + first)
    if vector.size:
        bias += load(vector, position * channels + first)
    for point in range(points):
        lanes, at = load(sums, point * WIDTH) + bias, (position * points + point) * channels + first
        if residual.size:
            lanes += load(residual, at)
        if raw.size:
            store(raw, at, lanes)
        if gated.size:
            lanes = lanes * scale + offset
            store(
                gated, at, at_least(lanes, 0) if activation == RELU else _mish(lanes) if activation == MISH else lanes
            )


@helper
def _mish(x: Lanes) -> Lanes:
    """x tanh(log(1 + e^x)). Beyond the bounds the factor is 0 or 1 in float32."""
    x = at_least(x, -20)
    small = at_most(x, 10) * (1 / 32)
    growth = small + small * small * (1 / 2 + small * (1 / 6 + small * (1 / 24 + small * (1 / 120))))  # e^small - 1
    for _ in range(5):
        growth = growth * (growth + 2)
    odds = (growth + 1) * (growth + 3)
    return x * (odds / (odds + 2))
