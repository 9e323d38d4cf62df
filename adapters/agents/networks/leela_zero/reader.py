"""Reads Leela Zero's weights: a version, then one line of numbers for each tensor. No shape is stated."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from adapters.agents.networks.layers import Convolution, Dense, Floats, Norm, finite
from adapters.agents.networks.leela_zero.encoding import PLANES
from adapters.agents.networks.model_file import Content, ModelError, check_parts, damaged
from adapters.agents.networks.tower import Residual

_OTHER_LINES, _BLOCK_LINES = 18, 8
_POLICY_BIAS = -9
_EPSILON = 1e-5


class Weights(NamedTuple):
    side: int
    values_black: bool
    """Networks converted from ELF OpenGo give Black's value, not the mover's."""
    first: Convolution
    blocks: list[Residual]
    policy: tuple[Convolution, Dense]
    value: tuple[Convolution, Dense, Dense]


def read_weights(content: Content) -> Weights:
    lines = _filled_lines(content)
    if (version := int(next(lines))) not in (1, 2):
        raise ModelError(f"Leela Zero format {version} is too new, or another program's; 1 and 2 are supported")
    tensors = [_numbers(line) for line in lines]
    count, extra = divmod(len(tensors) - _OTHER_LINES, _BLOCK_LINES)
    if count < 0 or extra:
        raise EOFError
    channels, points = len(tensors[1]), len(tensors[_POLICY_BIAS]) - 1
    side = math.isqrt(points)
    if side < 2 or side * side != points:
        raise ModelError("the file is truncated, or its policy is not that of a Go board")
    rest = iter(tensors)
    first = _unit(rest, PLANES, channels, 3)
    blocks = [Residual(_unit(rest, channels, channels, 3), _unit(rest, channels, channels, 3)) for _ in range(count)]
    policy = _unit(rest, channels, 2, 1), _dense(rest, 2 * points, points + 1)
    hidden = len(tensors[-3])
    value = _unit(rest, channels, 1, 1), _dense(rest, points, hidden), _dense(rest, hidden, 1)
    return Weights(side, version == 2, first, blocks, policy, value)


def _filled_lines(content: Content) -> Iterator[bytes]:
    for count, line in enumerate(content.lines()):
        check_parts(count)
        if not line.isspace():
            yield line


def _numbers(line: bytes) -> Floats:
    try:
        return finite(np.loadtxt([line], np.float32, comments=None, ndmin=1))
    except ValueError:
        raise ModelError("the file is truncated or damaged: found something else in place of a number") from None


def _take(tensors: Iterator[Floats], *shape: int) -> Floats:
    if len(values := next(tensors)) != math.prod(shape):
        raise damaged(f"a line has {len(values)} numbers where {math.prod(shape)} are needed")
    return values.reshape(shape)


def _unit(tensors: Iterator[Floats], inputs: int, outputs: int, kernel: int) -> Convolution:
    weights = _take(tensors, outputs, inputs, kernel, kernel)
    bias, mean, variance = (_take(tensors, outputs) for _ in range(3))
    return Convolution(weights, bias).then(Norm.standardising(mean, variance + _EPSILON))


def _dense(tensors: Iterator[Floats], inputs: int, outputs: int) -> Dense:
    return Dense(_take(tensors, outputs, inputs).T, _take(tensors, outputs))
