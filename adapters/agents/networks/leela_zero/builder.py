"""Turns Leela Zero's weights into a graph."""

from adapters.agents.networks.family import BoardSize
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.leela_zero.encoding import PLANES, WHITE_TO_MOVE
from adapters.agents.networks.leela_zero.reader import Weights
from adapters.agents.networks.tower import flat_features, tower


def build_graph(weights: Weights, size: BoardSize) -> Graph:
    graph = Graph(*size)
    planes = graph.input("planes", PLANES, graph.height, graph.width)
    x = tower(graph, planes, weights.first, weights.blocks, "relu")
    convolution, to_moves = weights.policy
    graph.output("policy", graph.dense(flat_features(graph, x, convolution, "relu"), to_moves), to_moves.outputs)
    convolution, to_hidden, to_value = weights.value
    hidden = graph.activate(graph.dense(flat_features(graph, x, convolution, "relu"), to_hidden), "relu")
    value = graph.node("Tanh", graph.dense(hidden, to_value))
    if weights.values_black:
        white = graph.mean(graph.gather(planes, [WHITE_TO_MOVE]))
        value = graph.multiply(value, graph.add(graph.scale(white, -2), graph.number(1)))
    graph.output("value", value, 1)
    return graph
