"""The parts of an lc0 network."""

from typing import NamedTuple

from adapters.agents.networks.layers import Activation, Attention, Convolution, Dense, Floats, Norm
from adapters.agents.networks.tower import Residual


class Tower(NamedTuple):
    first: Convolution
    blocks: list[Residual]


class FeedForward(NamedTuple):
    widen: Dense
    activation: Activation
    narrow: Dense
    norm: Norm
    """Follows the sum with the input."""


class Smolgen(NamedTuple):
    """Derives a bias for each head's attention from the whole board."""

    compress: Dense
    stages: tuple[tuple[Dense, Norm], ...]
    activation: Activation


class Encoder(NamedTuple):
    attention: Attention
    smolgen: Smolgen | None
    norm: Norm
    feed_forward: FeedForward


class DenseEmbedding(NamedTuple):
    """The parts that only networks with learned features for each square have."""

    features: Dense
    norm: Norm
    feed_forward: FeedForward


class Transformer(NamedTuple):
    embedding: Dense
    dense_embedding: DenseEmbedding | None
    gates: Norm | None
    """[square, channel]"""
    encoders: list[Encoder]
    smolgen_projection: Floats | None


class ClassicalPolicy(NamedTuple):
    planes: Convolution
    to_moves: Dense


class ConvolutionPolicy(NamedTuple):
    hidden: Convolution
    to_moves: Convolution


class AttentionPolicy(NamedTuple):
    embedding: Dense
    activation: Activation
    encoders: list[Encoder]
    query: Dense
    key: Dense
    promotions: Dense
    """From the target's key to what a queen, a rook and a bishop get on top of a knight."""


Policy = ClassicalPolicy | ConvolutionPolicy | AttentionPolicy


class ValueHead(NamedTuple):
    features: Convolution | Dense
    hidden: Dense
    output: Dense


class Weights(NamedTuple):
    activation: Activation
    body: Tower | Transformer
    policy: Policy
    value: ValueHead
