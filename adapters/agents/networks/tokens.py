"""The building blocks of transformers. Tokens are [batch, point, channel]."""

import math
from collections.abc import Callable

from adapters.agents.networks.graph import Graph
from adapters.agents.networks.layers import Attention, Dense, Norm


def from_planes(graph: Graph, planes: str) -> str:
    return graph.transpose(graph.reshape(planes, -1, graph.points), 0, 2, 1)


def to_planes(graph: Graph, tokens: str) -> str:
    return graph.reshape(graph.transpose(tokens, 0, 2, 1), -1, graph.height, graph.width)


def dense(graph: Graph, tokens: str, layer: Dense) -> str:
    graph.work += layer.weights.size * graph.points
    x = graph.node("MatMul", tokens, graph.weight(layer.weights))
    return x if layer.bias is None else graph.add(x, graph.weight(layer.bias))


def layer_norm(graph: Graph, x: str, norm: Norm, epsilon: float) -> str:
    return graph.node("LayerNormalization", x, *map(graph.weight, norm), epsilon=epsilon)


def unit_rms(graph: Graph, x: str, epsilon: float, *axes: int) -> str:
    mean_square = graph.node("ReduceMean", graph.multiply(x, x), graph.integers(*axes))
    return graph.node("Div", x, graph.node("Sqrt", graph.add(mean_square, graph.number(epsilon))))


def attend(
    graph: Graph, tokens: str, layer: Attention, *, bias: str | None = None, rotate: Callable[[str], str] | None = None
) -> str:
    """`bias` is [batch, head, query, key]. `rotate` gets the queries and the keys as [batch, point, head, channel]."""
    queries = layer.query.scaled(1 / math.sqrt(layer.query.outputs / layer.heads))
    query, key, value = (
        graph.reshape(dense(graph, tokens, part), graph.points, layer.heads, -1)
        for part in (queries, layer.key, layer.value)
    )
    if rotate:
        query, key = rotate(query), rotate(key)
    scores = graph.node("MatMul", graph.transpose(query, 0, 2, 1, 3), graph.transpose(key, 0, 2, 3, 1))
    shares = graph.node("Softmax", graph.add(scores, bias) if bias else scores, axis=-1)
    mixed = graph.transpose(graph.node("MatMul", shares, graph.transpose(value, 0, 2, 1, 3)), 0, 2, 1, 3)
    graph.work += (layer.query.outputs + layer.value.outputs) * graph.points**2
    return dense(graph, graph.reshape(mixed, graph.points, -1), layer.output)
