"""Single layers of an lc0 file. Their shapes follow from the number of inputs and the number of values."""

import numpy as np

from adapters.agents.networks.layers import Convolution, Dense, Floats, Norm, finite
from adapters.agents.networks.model_file import damaged, unsupported
from adapters.agents.networks.protobuf import Fields

_EPSILON = 1e-5
_LINEAR16, _FLOAT16, _BFLOAT16, _FLOAT32 = range(1, 5)
_STORED_AS = {_LINEAR16: "<u2", _FLOAT16: "<f2", _BFLOAT16: "<u2", _FLOAT32: "<f4"}


def exists(message: Fields, number: int) -> bool:
    return bool(message.message(number).data(3))


def tensor(message: Fields, number: int, *shape: int) -> Floats:
    """One side of the shape may be -1."""
    layer = message.message(number)
    data, encoding = layer.data(3), layer.integer(4) or _LINEAR16
    if encoding not in _STORED_AS:
        raise unsupported(f"weights in the encoding {encoding}")
    if not data:
        raise damaged("a layer is missing")
    try:
        stored = np.frombuffer(data, _STORED_AS[encoding]).reshape(shape)
    except ValueError:
        raise damaged(f"a layer of {len(data)} bytes does not have the shape {list(shape)}") from None
    if encoding == _BFLOAT16:
        return finite((stored.astype(np.uint32) << 16).view(np.float32))
    values = stored.astype(np.float32)
    if encoding == _LINEAR16:
        lowest, highest = finite(np.array([layer.decimal(1), layer.decimal(2)], np.float32))
        values /= 65535
        values = lowest * (1 - values) + highest * values
    return finite(values)


def dense(message: Fields, number: int, inputs: int, outputs: int = -1, *, biased: bool = True) -> Dense:
    """The bias is the next field."""
    weights = tensor(message, number, outputs, inputs).T
    return Dense(weights, tensor(message, number + 1, weights.shape[1]) if biased else None)


def norm(message: Fields, number: int, channels: int) -> Norm:
    return Norm(tensor(message, number, channels), tensor(message, number + 1, channels))


def convolution(message: Fields, number: int, kernel: int, inputs: int, outputs: int = -1) -> Convolution:
    block = message.message(number)
    weights = tensor(block, 1, outputs, inputs, kernel, kernel)
    channels = len(weights)
    layer = Convolution(weights, tensor(block, 2, channels) if exists(block, 2) else None)
    if not exists(block, 3):
        return layer
    layer = layer.then(Norm.standardising(tensor(block, 3, channels), tensor(block, 4, channels) + _EPSILON))
    return layer.then(norm(block, 5, channels)) if exists(block, 6) else layer
