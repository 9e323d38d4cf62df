"""AlphaZero's residual tower and heads, which lc0 and Leela Zero share."""

from collections.abc import Sequence
from typing import NamedTuple

from adapters.agents.networks.graph import Graph
from adapters.agents.networks.layers import Activation, Convolution, Dense


class Residual(NamedTuple):
    first: Convolution
    second: Convolution
    excitation: tuple[Dense, Dense] | None = None
    """From the mean of each channel to a gate for each channel, and then a bias for each."""


def tower(graph: Graph, planes: str, first: Convolution, blocks: Sequence[Residual], activation: Activation) -> str:
    x = graph.activate(graph.convolve(planes, first), activation)
    for block in blocks:
        y = graph.convolve(graph.activate(graph.convolve(x, block.first), activation), block.second)
        if block.excitation:
            y = _excite(graph, y, *block.excitation, activation)
        x = graph.activate(graph.add(x, y), activation)
    return x


def flat_features(graph: Graph, planes: str, layer: Convolution, activation: Activation) -> str:
    return graph.flatten(graph.activate(graph.convolve(planes, layer), activation))


def _excite(graph: Graph, planes: str, squeeze: Dense, expand: Dense, activation: Activation) -> str:
    hidden, channels = graph.activate(graph.dense(graph.mean(planes), squeeze), activation), expand.outputs // 2
    gates = graph.node("Sigmoid", graph.dense(hidden, expand.columns(slice(channels))))
    biases = graph.dense(hidden, expand.columns(slice(channels, None)))
    return graph.add_everywhere(graph.multiply(planes, graph.reshape(gates, channels, 1, 1)), biases)
