"""Turns a KataGo network into a graph. It is built at the board's exact size, so it needs no mask."""

import math
from itertools import groupby

from adapters.agents.networks import tokens
from adapters.agents.networks.family import BoardSize
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.katago import model, transformer
from adapters.agents.networks.layers import Convolution


def build_graph(network: model.Network, size: BoardSize) -> Graph:
    """Gives the logits `policy` (pass last) and `value` (win, loss, no result), `lead` and `ownership`."""
    graph = Graph(*size)
    trunk = _trunk(graph, network.trunk)
    graph.output("policy", _policy(graph, trunk, network.policy), graph.width * graph.height + 1)
    planes = _convolve_gated(graph, trunk, network.value.convolution, network.value.gate)
    hidden = _value_features(graph, planes, network.value)
    graph.output("value", graph.dense(hidden, network.value.to_value), 3)
    to_lead = network.value.to_scores.only(model.LEAD).scaled(network.header.lead_multiplier)
    graph.output("lead", graph.dense(hidden, to_lead), 1)
    ownership = graph.flatten(graph.convolve(planes, network.value.to_ownership))
    graph.output("ownership", graph.node("Tanh", ownership), graph.points)
    return graph


def _trunk(graph: Graph, trunk: model.Trunk) -> str:
    x = graph.convolve(graph.input("planes", model.PLANES, graph.height, graph.width), trunk.from_planes)
    x = graph.add_everywhere(x, graph.dense(graph.input("globals", model.GLOBALS), trunk.from_globals))
    if trunk.from_metadata:
        bias = graph.input("metadata", model.METADATA)
        for layer, activation in trunk.from_metadata:
            bias = graph.activate(graph.dense(bias, layer), activation)
        x = graph.add_everywhere(x, bias)
    x = _blocks(graph, x, trunk.blocks)
    if trunk.norm:
        x = tokens.unit_rms(graph, x, trunk.norm.epsilon, *((1, 2, 3) if trunk.norm.whole_board else (1,)))
    return _gate(graph, x, trunk.gate)


def _blocks(graph: Graph, x: str, blocks: tuple[model.Block, ...]) -> str:
    for on_tokens, run in groupby(blocks, lambda block: isinstance(block, model.TransformerBlock)):
        x = tokens.from_planes(graph, x) if on_tokens else x
        for block in run:
            x = graph.add(x, _branch(graph, x, block))
        x = tokens.to_planes(graph, x) if on_tokens else x
    return x


def _branch(graph: Graph, x: str, block: model.Block) -> str:
    """What a block adds to its input."""
    if isinstance(block, model.TransformerBlock):
        return transformer.branch(graph, x, block)
    x = _gate(graph, x, block.gate1)
    match block:
        case model.NestedBlock():
            x = _blocks(graph, graph.convolve(x, block.narrow), block.blocks)
            return graph.convolve(_gate(graph, x, block.gate2), block.widen)
        case model.ResidualBlock(pooling=model.Pooling() as pooling):
            x, _ = _convolve_pooled(graph, x, block.convolution1, pooling, block.gate2)
        case model.ResidualBlock():
            x = _convolve_gated(graph, x, block.convolution1, block.gate2)
    return graph.convolve(x, block.convolution2)


def _policy(graph: Graph, trunk: str, head: model.PolicyHead) -> str:
    """Only the first of the policies: the one without optimism."""
    x, pooled = _convolve_pooled(graph, trunk, head.convolution, head.pooling, head.gate)
    points = graph.convolve(x, head.to_points._replace(weights=head.to_points.weights[:1]))
    if head.pass_hidden:
        layer, activation = head.pass_hidden
        pooled = graph.activate(graph.dense(pooled, layer), activation)
    return graph.join(graph.flatten(points), graph.dense(pooled, head.to_pass.only(0)))


def _value_features(graph: Graph, planes: str, head: model.ValueHead) -> str:
    mean, size = graph.mean(planes), _size_feature(graph)
    pooled = graph.join(mean, graph.scale(mean, size), graph.scale(mean, size * size - 0.1))
    return graph.activate(graph.dense(pooled, head.hidden), head.activation)


def _gate(graph: Graph, x: str, gate: model.Gate) -> str:
    return graph.activate(graph.normalise(x, gate.norm), gate.activation)


def _convolve_gated(graph: Graph, x: str, layer: Convolution, gate: model.Gate) -> str:
    return graph.activate(graph.convolve(x, layer.then(gate.norm)), gate.activation)


def _convolve_pooled(
    graph: Graph, x: str, layer: Convolution, pooling: model.Pooling, gate: model.Gate
) -> tuple[str, str]:
    """A convolution with a bias from the whole board. Also returns the pooled vector."""
    planes = _convolve_gated(graph, x, pooling.convolution, pooling.gate)
    mean = graph.mean(planes)
    pooled = graph.join(mean, graph.scale(mean, _size_feature(graph)), graph.maximum(planes))
    bias = graph.dense(pooled, pooling.to_bias.scaled(gate.norm.scale))
    return graph.activate(graph.add_everywhere(graph.convolve(x, layer.then(gate.norm)), bias), gate.activation), pooled


def _size_feature(graph: Graph) -> float:
    return (math.sqrt(graph.width * graph.height) - 14) / 10
