"""The parts of a KataGo network, each with its layers in the order of the file."""

from typing import NamedTuple

from adapters.agents.networks.layers import Activation, Attention, Convolution, Dense, Floats, Norm


class Header(NamedTuple):
    name: str
    version: int
    lead_multiplier: float
    suicide_pass_alive: bool
    """Whether the pass-alive area is always worked out as if suicide were legal."""
    human: bool
    """Whether it is told which kind of player to imitate."""


class Gate(NamedTuple):
    """A norm and the activation that follows it."""

    norm: Norm
    activation: Activation


class Pooling(NamedTuple):
    """Planes that are pooled over the board, and turned into a bias for each channel of other planes."""

    convolution: Convolution
    gate: Gate
    to_bias: Dense


class ResidualBlock(NamedTuple):
    gate1: Gate
    convolution1: Convolution
    pooling: Pooling | None
    gate2: Gate
    convolution2: Convolution


class NestedBlock(NamedTuple):
    gate1: Gate
    narrow: Convolution
    blocks: "tuple[Block, ...]"
    gate2: Gate
    widen: Convolution


class TokenNorm(NamedTuple):
    """Divides each point's channels by their root mean square."""

    epsilon: float
    scale: Floats


class AttentionBlock(NamedTuple):
    norm: TokenNorm
    attention: Attention
    frequencies: Floats | None
    """Of the rotation, as [head, pair of channels, x or y]. One head may stand for all."""


class FeedForwardBlock(NamedTuple):
    norm: TokenNorm
    widen: Dense
    gate: Dense
    narrow: Dense


TransformerBlock = AttentionBlock | FeedForwardBlock
Block = ResidualBlock | NestedBlock | TransformerBlock


class TrunkNorm(NamedTuple):
    """Divides by a root mean square before the last gate."""

    epsilon: float
    whole_board: bool


class Trunk(NamedTuple):
    from_planes: Convolution
    from_globals: Dense
    from_metadata: tuple[tuple[Dense, Activation], ...]
    blocks: tuple[Block, ...]
    norm: TrunkNorm | None
    gate: Gate


class PolicyHead(NamedTuple):
    convolution: Convolution
    pooling: Pooling
    gate: Gate
    to_points: Convolution
    pass_hidden: tuple[Dense, Activation] | None
    to_pass: Dense


class ValueHead(NamedTuple):
    convolution: Convolution
    gate: Gate
    hidden: Dense
    activation: Activation
    to_value: Dense
    to_scores: Dense
    to_ownership: Convolution


class Network(NamedTuple):
    header: Header
    trunk: Trunk
    policy: PolicyHead
    value: ValueHead


PLANES = 22
GLOBALS = 19
METADATA = 192
LEAD = 2
"""Its place among the scores."""
USUAL_LEAD_MULTIPLIER = 20.0
