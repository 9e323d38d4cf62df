"""The weights of layers that networks of every family are made of."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.model_file import damaged

Floats = NDArray[np.float32]
Activation = Literal["identity", "relu", "mish", "silu", "selu", "squared relu"]


class Norm(NamedTuple):
    """x * scale + offset, for each channel."""

    scale: Floats
    offset: Floats

    @classmethod
    def standardising(cls, mean: Floats, variance: Floats) -> "Norm":
        if not (variance > 0).all():
            raise damaged("a variance is not positive")
        scale = np.reciprocal(np.sqrt(variance))
        return cls(scale, -mean * scale)


class Convolution(NamedTuple):
    """Keeps the board's size, by padding with zeros."""

    weights: Floats
    """[out, in, y, x]"""
    bias: Floats | None = None
    dilation: tuple[int, int] = (1, 1)

    @property
    def outputs(self) -> int:
        return len(self.weights)

    def then(self, norm: Norm) -> "Convolution":
        """One layer that does the work of both."""
        bias = norm.offset if self.bias is None else self.bias * norm.scale + norm.offset
        return Convolution(self.weights * norm.scale[:, None, None, None], bias, self.dilation)


class Dense(NamedTuple):
    weights: Floats
    """[in, out]"""
    bias: Floats | None = None

    @property
    def outputs(self) -> int:
        return int(self.weights.shape[1])

    def scaled(self, scale: Floats | float) -> "Dense":
        return Dense(self.weights * scale, None if self.bias is None else self.bias * scale)

    def only(self, output: int) -> "Dense":
        return self.columns(slice(output, output + 1))

    def columns(self, kept: slice | NDArray[np.intp]) -> "Dense":
        return Dense(self.weights[:, kept], None if self.bias is None else self.bias[kept])


class Attention(NamedTuple):
    """The outputs of the query, the key and the value hold one run of channels for each head."""

    heads: int
    query: Dense
    key: Dense
    value: Dense
    output: Dense


def finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise damaged("a weight is not finite")
    return values
