"""Reads KataGo's network files, and checks that their layers fit together."""

import re
from collections.abc import Callable

import numpy as np

from adapters.agents.networks.katago import model
from adapters.agents.networks.katago.fields import Fields
from adapters.agents.networks.layers import Activation, Attention, Convolution, Dense, Floats, Norm
from adapters.agents.networks.model_file import Content, ModelError, damaged, unsupported

VERSIONS = range(8, 18)
_MAX_NESTING = 8
_ACTIVATIONS: dict[str, Activation] = {
    "ACTIVATION_IDENTITY": "identity",
    "ACTIVATION_RELU": "relu",
    "ACTIVATION_MISH": "mish",
    "ACTIVATION_SILU": "silu",
}


def recognises(signature: bytes) -> bool:
    """A name, then the version and two counts of inputs."""
    return re.match(rb"\s*[!-~]+\s+\d+\s+\d+\s+\d+\s", signature) is not None and not re.match(rb"\s*\d+\s", signature)


def read_network(content: Content) -> model.Network:
    return _Reader(content).network()


def check_version(version: int) -> None:
    if version not in VERSIONS:
        age = "old" if version < VERSIONS[0] else "new"
        supported = f"versions {VERSIONS[0]} to {VERSIONS[-1]} are supported"
        raise ModelError(f"KataGo model version {version} is too {age}; {supported}")


def _expect(found: int, wanted: int | None) -> None:
    if wanted is not None and found != wanted:
        raise damaged(f"a layer has {found} channels where {wanted} are needed")


class _Reader:
    """Each method reads one part. Its arguments are the numbers of channels that the part must fit."""

    def __init__(self, content: Content) -> None:
        self._fields = Fields(content)
        self._nesting = 0
        self.header = self._header()

    def network(self) -> model.Network:
        trunk = self._trunk()
        channels = trunk.from_planes.outputs
        network = model.Network(self.header, trunk, self._policy_head(channels), self._value_head(channels))
        self._fields.end()
        return network

    def _header(self) -> model.Header:
        name, version = self._fields.word(), self._fields.integer()
        check_version(version)
        _expect(self._fields.integer(), model.PLANES)
        _expect(self._fields.integer(), model.GLOBALS)
        lead_multiplier = (
            [self._fields.decimal() for _ in range(7)][3] if version >= 13 else model.USUAL_LEAD_MULTIPLIER
        )
        metadata = suicide_pass_alive = 0
        if version >= 15:
            # The third flag concerns only the clean-up phases of territory scoring, which are never entered.
            metadata, suicide_pass_alive, _ = self._fields.integers(3)
            self._reserved(5)
            if metadata > 1:
                raise unsupported("a metadata encoder from a newer KataGo")
        return model.Header(name, version, lead_multiplier, bool(suicide_pass_alive), bool(metadata))

    def _trunk(self) -> model.Trunk:
        self._fields.word()
        count, channels, *_ = self._fields.integers(6)
        rms_norm = 0
        if self.header.version >= 15:
            rms_norm = self._fields.integer()
            self._reserved(5)
        from_planes, from_globals = self._convolution(model.PLANES, channels), self._dense(model.GLOBALS, channels)
        if rms_norm > 1:
            raise unsupported("a final norm from a newer KataGo")
        from_metadata = self._metadata_encoder(channels) if self.header.human else ()
        blocks = self._blocks(count, channels)
        norm, gate = self._rms_gate(channels) if rms_norm else (None, self._gate(channels))
        return model.Trunk(from_planes, from_globals, from_metadata, blocks, norm, gate)

    def _metadata_encoder(self, channels: int) -> tuple[tuple[Dense, Activation], ...]:
        self._fields.word()
        _expect(self._fields.integer(), model.METADATA)
        first = self._biased_dense(model.METADATA), self._activation()
        second = self._biased_dense(first[0].outputs), self._activation()
        return first, second, (self._dense(second[0].outputs, channels), "identity")

    def _blocks(self, count: int, channels: int) -> tuple[model.Block, ...]:
        readers: dict[str, Callable[[], model.Block]] = {
            "ordinary_block": lambda: self._residual_block(channels, pooled=False),
            "gpool_block": lambda: self._residual_block(channels, pooled=True),
            "nested_bottleneck_block": lambda: self._nested_block(channels),
            "transformer_attention_block": lambda: self._attention_block(channels),
            "transformer_ffn_block": lambda: self._feed_forward_block(channels),
        }
        blocks = []
        for _ in range(count):
            kind, _name = self._fields.word(), self._fields.word()
            if kind not in readers:
                raise unsupported(f"a block of the kind {kind[:40]!r}")
            blocks.append(readers[kind]())
        return tuple(blocks)

    def _residual_block(self, channels: int, *, pooled: bool) -> model.ResidualBlock:
        gate, first = self._gate(channels), self._convolution(channels)
        pooling = self._pooling(channels, first.outputs) if pooled else None
        return model.ResidualBlock(
            gate, first, pooling, self._gate(first.outputs), self._convolution(first.outputs, channels)
        )

    def _nested_block(self, channels: int) -> model.NestedBlock:
        self._nesting += 1
        if self._nesting > _MAX_NESTING:
            raise unsupported(f"blocks nested more than {_MAX_NESTING} deep")
        count, gate, narrow = self._fields.integer(), self._gate(channels), self._convolution(channels)
        blocks = self._blocks(count, narrow.outputs)
        self._nesting -= 1
        return model.NestedBlock(
            gate, narrow, blocks, self._gate(narrow.outputs), self._convolution(narrow.outputs, channels)
        )

    def _attention_block(self, channels: int) -> model.AttentionBlock:
        heads, groups, size, value_size, rotates, learned = self._fields.integers(6)
        if not groups or heads % groups or (rotates and size % (2 if learned else 4)):
            raise damaged(f"an attention block has {heads} heads of size {size} in {groups} groups")
        norm, query = self._token_norm(channels), self._dense(channels, heads * size)
        # Each head gets its own copy of the keys and values that its group shares.
        group = np.arange(heads) // (heads // groups)
        key, value = (
            self._dense(channels, groups * width).columns((group[:, None] * width + np.arange(width)).ravel())
            for width in (size, value_size)
        )
        attention = Attention(heads, query, key, value, self._dense(heads * value_size, channels))
        if not rotates:
            return model.AttentionBlock(norm, attention, None)
        self._fields.word()
        frequencies = self._learned_frequencies(groups, size)[group] if learned else self._fixed_frequencies(size)
        return model.AttentionBlock(norm, attention, frequencies)

    def _learned_frequencies(self, groups: int, size: int) -> Floats:
        for wanted in (groups, size // 2, 2):
            _expect(self._fields.integer(), wanted)
        return self._fields.array(groups, size // 2, 2)

    def _fixed_frequencies(self, size: int) -> Floats:
        """The first half of the pairs turn with y, and the others with x."""
        if (base := self._fields.decimal()) <= 0:
            raise damaged("the base of a rotation is not positive")
        frequencies, quarter = np.zeros((1, size // 2, 2), np.float32), size // 4
        frequencies[0, :quarter, 1] = frequencies[0, quarter:, 0] = base ** (-np.arange(quarter) / quarter)
        return frequencies

    def _feed_forward_block(self, channels: int) -> model.FeedForwardBlock:
        found, hidden, gated = self._fields.integers(3)
        _expect(found, channels)
        if not gated:
            raise unsupported("a feed-forward block without a gate")
        norm, widen, gate = self._token_norm(channels), self._dense(channels, hidden), self._dense(channels, hidden)
        return model.FeedForwardBlock(norm, widen, gate, self._dense(hidden, channels))

    def _token_norm(self, channels: int) -> model.TokenNorm:
        return model.TokenNorm(self._epsilon(channels), self._fields.array(channels))

    def _rms_gate(self, channels: int) -> tuple[model.TrunkNorm, model.Gate]:
        norm = model.TrunkNorm(self._epsilon(channels), bool(self._fields.integer()))
        self._reserved(1)
        return norm, model.Gate(Norm(self._fields.array(channels), self._fields.array(channels)), self._activation())

    def _epsilon(self, channels: int) -> float:
        """Every kind of norm starts alike."""
        self._fields.word()
        _expect(self._fields.integer(), channels)
        return self._fields.decimal()

    def _pooling(self, inputs: int, outputs: int) -> model.Pooling:
        planes = self._convolution(inputs)
        return model.Pooling(planes, self._gate(planes.outputs), self._dense(3 * planes.outputs, outputs))

    def _policy_head(self, channels: int) -> model.PolicyHead:
        self._fields.word()
        version = self.header.version
        policies = 1 if version < 12 else 2 if version < 16 else 4
        if version >= 17:
            policies = self._fields.integer()
            self._reserved(3)
        planes = self._convolution(channels)
        pooling = self._pooling(channels, planes.outputs)
        gate, to_points = self._gate(planes.outputs), self._convolution(planes.outputs, policies)
        pass_inputs, pass_hidden = 3 * pooling.convolution.outputs, None
        if version >= 15:
            pass_hidden = self._biased_dense(pass_inputs), self._activation()
            pass_inputs = pass_hidden[0].outputs
        return model.PolicyHead(planes, pooling, gate, to_points, pass_hidden, self._dense(pass_inputs, policies))

    def _value_head(self, channels: int) -> model.ValueHead:
        self._fields.word()
        if self.header.version >= 17:
            self._reserved(3)
        planes = self._convolution(channels)
        gate, hidden = self._gate(planes.outputs), self._biased_dense(3 * planes.outputs)
        activation, to_value = self._activation(), self._biased_dense(hidden.outputs, 3)
        to_scores = self._biased_dense(hidden.outputs, 4 if self.header.version == 8 else 6)
        return model.ValueHead(
            planes, gate, hidden, activation, to_value, to_scores, self._convolution(planes.outputs, 1)
        )

    def _convolution(self, inputs: int, outputs: int | None = None) -> Convolution:
        self._fields.word()
        height, width, found_inputs, found_outputs, step_y, step_x = self._fields.integers(6)
        _expect(found_inputs, inputs)
        _expect(found_outputs, outputs)
        if height % 2 == 0 or width % 2 == 0 or not (0 < step_y < 100 and 0 < step_x < 100):
            raise damaged(f"a convolution is {width}x{height} with dilation {step_x}x{step_y}")
        weights = self._fields.array(height, width, inputs, found_outputs)
        return Convolution(weights.transpose(3, 2, 0, 1), dilation=(step_y, step_x))

    def _dense(self, inputs: int, outputs: int | None = None) -> Dense:
        self._fields.word()
        found_inputs, found_outputs = self._fields.integers(2)
        _expect(found_inputs, inputs)
        _expect(found_outputs, outputs)
        return Dense(self._fields.array(inputs, found_outputs))

    def _biased_dense(self, inputs: int, outputs: int | None = None) -> Dense:
        layer = self._dense(inputs, outputs)
        self._fields.word()
        _expect(self._fields.integer(), layer.outputs)
        return Dense(layer.weights, self._fields.array(layer.outputs))

    def _gate(self, channels: int) -> model.Gate:
        epsilon, has_scale, has_bias = self._epsilon(channels), self._fields.integer(), self._fields.integer()
        mean, variance = self._fields.array(channels), self._fields.array(channels) + np.float32(epsilon)
        scale = (self._fields.array(channels) if has_scale else 1) * Norm.standardising(mean, variance).scale
        offset = (self._fields.array(channels) if has_bias else 0) - mean * scale
        return model.Gate(Norm(scale, offset), self._activation())

    def _activation(self) -> Activation:
        self._fields.word()
        if self.header.version < 11:
            return "relu"
        kind = self._fields.word()
        if kind not in _ACTIVATIONS:
            raise unsupported(f"the activation {kind[:40]!r}")
        return _ACTIVATIONS[kind]

    def _reserved(self, count: int) -> None:
        if any(self._fields.integers(count)):
            raise unsupported("an option from a newer KataGo")
