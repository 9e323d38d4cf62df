"""Turns an lc0 network into a graph."""

import math

import numpy as np

from adapters.agents.networks import tokens
from adapters.agents.networks.family import BoardSize
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.layers import Activation, Dense
from adapters.agents.networks.lc0 import model, moves
from adapters.agents.networks.lc0.input_formats import PLANES
from adapters.agents.networks.tower import flat_features, tower

_OLD_EPSILON, _EPSILON = 1e-6, 1e-3


def build_graph(weights: model.Weights, size: BoardSize) -> Graph:
    graph, activation = Graph(*size), weights.activation
    x = graph.input("planes", PLANES, 8, 8)
    if isinstance(weights.body, model.Tower):
        x = tower(graph, x, *weights.body, activation)
    else:
        x = _with_square_features(graph, tokens.from_planes(graph, x), weights.body)
        x = tokens.to_planes(graph, _transform(graph, x, weights.body, activation))
    graph.output("policy", _policy(graph, x, weights), moves.POLICY_SIZE)
    value = _value(graph, x, weights.value, activation)
    if weights.value.output.outputs == 1:
        graph.output("value", graph.node("Tanh", value), 1)
    else:
        graph.output("wdl", value, 3)
    return graph


def _with_square_features(graph: Graph, x: str, body: model.Transformer) -> str:
    if body.dense_embedding:
        pieces = graph.flatten(graph.gather(x, range(12), axis=2))
        features = graph.reshape(graph.dense(pieces, body.dense_embedding.features), 64, -1)
    else:
        reach = -np.eye(64, dtype=np.float32)
        reach.flat[moves.pair_places()] = 1
        ones = graph.gather(x, [PLANES - 1], axis=2)  # Gives the table a batch axis.
        features = graph.multiply(ones, graph.constant(reach))
    return graph.node("Concat", x, features, axis=2)


def _transform(graph: Graph, x: str, body: model.Transformer, activation: Activation) -> str:
    share, extras = (2 * len(body.encoders)) ** -0.25, body.dense_embedding
    epsilon = _EPSILON if extras else _OLD_EPSILON
    x = graph.activate(tokens.dense(graph, x, body.embedding), activation)
    if extras:
        x = tokens.layer_norm(graph, x, extras.norm, _EPSILON)
    if body.gates:
        x = graph.add(graph.multiply(x, graph.weight(body.gates.scale)), graph.weight(body.gates.offset))
    if extras:
        x = _feed_forward(graph, x, extras.feed_forward, share, _EPSILON)
    projection = "" if body.smolgen_projection is None else graph.weight(body.smolgen_projection)
    for encoder in body.encoders:
        x = _encode(graph, x, encoder, share, epsilon, projection)
    return x


def _encode(graph: Graph, x: str, encoder: model.Encoder, share: float, epsilon: float, projection: str = "") -> str:
    """`share` scales what each half of the layer adds."""
    attention = encoder.attention._replace(output=encoder.attention.output.scaled(share))
    bias = _smolgen(graph, x, encoder.smolgen, attention.heads, projection) if encoder.smolgen else None
    x = tokens.layer_norm(graph, graph.add(x, tokens.attend(graph, x, attention, bias=bias)), encoder.norm, epsilon)
    return _feed_forward(graph, x, encoder.feed_forward, share, epsilon)


def _feed_forward(graph: Graph, x: str, layer: model.FeedForward, share: float, epsilon: float) -> str:
    hidden = graph.activate(tokens.dense(graph, x, layer.widen), layer.activation)
    x = graph.add(x, tokens.dense(graph, hidden, layer.narrow.scaled(share)))
    return tokens.layer_norm(graph, x, layer.norm, epsilon)


def _smolgen(graph: Graph, x: str, smolgen: model.Smolgen, heads: int, projection: str) -> str:
    x = graph.flatten(tokens.dense(graph, x, smolgen.compress))
    for layer, norm in smolgen.stages:
        x = tokens.layer_norm(graph, graph.activate(graph.dense(x, layer), smolgen.activation), norm, _EPSILON)
    return graph.reshape(graph.node("MatMul", graph.reshape(x, heads, -1), projection), heads, 64, 64)


def _policy(graph: Graph, planes: str, weights: model.Weights) -> str:
    match head := weights.policy:
        case model.ClassicalPolicy():
            return graph.dense(flat_features(graph, planes, head.planes, weights.activation), head.to_moves)
        case model.ConvolutionPolicy():
            hidden = graph.activate(graph.convolve(planes, head.hidden), weights.activation)
            return graph.gather(graph.flatten(graph.convolve(hidden, head.to_moves)), moves.convolution_places())
        case model.AttentionPolicy():
            return _attention_policy(graph, tokens.from_planes(graph, planes), head)


def _attention_policy(graph: Graph, x: str, head: model.AttentionPolicy) -> str:
    x = graph.activate(tokens.dense(graph, x, head.embedding), head.activation)
    for encoder in head.encoders:
        x = _encode(graph, x, encoder, 1, _OLD_EPSILON)
    query = tokens.dense(graph, x, head.query.scaled(1 / math.sqrt(head.query.outputs)))
    key = tokens.dense(graph, x, head.key)
    pairs = graph.flatten(graph.node("MatMul", query, graph.transpose(key, 0, 2, 1)))
    offsets = graph.flatten(tokens.dense(graph, key, head.promotions))
    promoting = [3 * move.target + "qrb".index(move.promotion) for move in moves.policy_moves() if move.promotion]
    plain, promoted = (graph.gather(pairs, places) for places in np.split(moves.pair_places(), [-len(promoting)]))
    return graph.join(plain, graph.add(promoted, graph.gather(offsets, promoting)))


def _value(graph: Graph, planes: str, head: model.ValueHead, activation: Activation) -> str:
    if isinstance(head.features, Dense):
        x = tokens.dense(graph, tokens.from_planes(graph, planes), head.features)
        x = graph.flatten(graph.activate(x, activation))
    else:
        x = flat_features(graph, planes, head.features, activation)
    return graph.dense(graph.activate(graph.dense(x, head.hidden), activation), head.output)
