"""Reads lc0's network files. The bare numbers are those of the fields in its Protocol Buffers schema."""

from functools import partial

from adapters.agents.networks.family import Contract, Network
from adapters.agents.networks.layers import Activation, Attention, Dense, Norm
from adapters.agents.networks.lc0 import model, onnx_export
from adapters.agents.networks.lc0.builder import build_graph
from adapters.agents.networks.lc0.encoding import encoding_name
from adapters.agents.networks.lc0.input_formats import INPUT_FORMATS, PLANES
from adapters.agents.networks.lc0.moves import POLICY_SIZE
from adapters.agents.networks.lc0.tensors import convolution, dense, exists, norm, tensor
from adapters.agents.networks.model_file import Content, ModelError, damaged, unsupported
from adapters.agents.networks.protobuf import Fields
from adapters.agents.networks.tower import Residual

NEWEST_ENGINE = (0, 33)
_FIXED_HEADS, _RESIDUAL, _ATTENTION = (0, 1, 2), (3, 4), (6, 7, 134)
_CLASSICAL, _CONVOLUTION, _ATTENTION_POLICY = 1, 2, 3
_VALUE_OUTPUTS = {1: 1, 2: 3}
_DENSE_EMBEDDING = 2
_ACTIVATIONS: dict[int, Activation] = {1: "mish", 2: "relu", 3: "identity", 6: "selu", 7: "silu", 8: "squared relu"}
_DEFAULT_ACTIVATIONS: dict[int, Activation] = {0: "relu", 1: "mish"}
_MOVE_PLANES = 73

# Older files keep their only heads among the other weights, where the parts have other numbers.
_OLD_POLICY = {1: 4, 2: 5, 3: 17, 4: 18, 5: 19, 6: 20, 7: 22, 8: 21, 9: 24, 10: 11, 11: 3}
_OLD_VALUE = {1: 29, 2: 30, 3: 7, 4: 8, 5: 9, 6: 10, 11: 6}


def read_network(content: Content) -> Network:
    net = Fields(content.rest())
    needed = net.message(3).integer(1), net.message(3).integer(2)
    if needed > NEWEST_ENGINE:
        raise ModelError("it is too new: it needs lc0 {}.{}, and we follow {}.{}".format(*needed, *NEWEST_ENGINE))
    form = net.message(4).message(2)
    if (input_format := form.integer(1) or 1) not in INPUT_FORMATS:
        raise unsupported(f"the input format {input_format}")
    if 11 in net:
        return onnx_export.read_embedded(net.message(11), encoding_name(input_format))
    if 10 not in net:
        raise EOFError
    if (encoding := net.message(4).integer(1)) > 1:
        raise unsupported(f"weights in the encoding {encoding}")
    weights = _Reader(form, net.message(10)).weights()
    heads = "policy", "value" if weights.value.output.outputs == 1 else "wdl"
    return Network(Contract("", encoding_name(input_format), heads), partial(build_graph, weights))


class _Reader:
    def __init__(self, form: Fields, weights: Fields) -> None:
        self._weights = weights
        structure = form.integer(3)
        if structure not in (*_FIXED_HEADS, *_RESIDUAL, *_ATTENTION):
            raise unsupported(f"the structure {structure}")
        self._policy_kind, self._value_kind = (1, 1) if structure in _FIXED_HEADS else map(form.integer, (4, 5))
        if form.integer(7) not in _DEFAULT_ACTIVATIONS:
            raise unsupported(f"the default activation {form.integer(7)}")
        self._activation = _DEFAULT_ACTIVATIONS[form.integer(7)]
        self._smolgen_activation, self._inner_activation = (_activation(form.integer(number)) for number in (8, 9))
        # Early attention networks do not say what they are. The engine goes by their weights.
        if structure in _RESIDUAL and 27 in weights and 35 in weights:
            self._smolgen_activation, self._inner_activation = "silu", "squared relu"
        if form.integer(10) > _DENSE_EMBEDDING:
            raise unsupported(f"the input embedding {form.integer(10)}")
        self._dense_embedding = form.integer(10) == _DENSE_EMBEDDING or (
            structure not in (7, 134) and 44 in weights and 45 in weights
        )
        self._policy_activation = self._activation if structure in _ATTENTION or 27 in weights else "selu"

    def weights(self) -> model.Weights:
        if 2 in self._weights and 27 in self._weights:
            raise unsupported("both residual blocks and an attention body")
        body = self._transformer() if 27 in self._weights else self._tower()
        channels = body[0].outputs
        return model.Weights(self._activation, body, self._policy(channels), self._value(channels))

    def _tower(self) -> model.Tower:
        first = convolution(self._weights, 1, 3, PLANES)
        channels, blocks = first.outputs, []
        for block in self._weights.messages(2):
            excitation = None
            if 3 in block:
                squeeze = dense(block.message(3), 1, channels)
                excitation = squeeze, dense(block.message(3), 3, squeeze.outputs, 2 * channels)
            inner, outer = (convolution(block, number, 3, channels, channels) for number in (1, 2))
            blocks.append(Residual(inner, outer, excitation))
        return model.Tower(first, blocks)

    def _transformer(self) -> model.Transformer:
        weights, inner = self._weights, self._inner_activation or self._activation
        features = dense(weights, 37, 64 * 12) if self._dense_embedding else None
        if features and features.outputs % 64:
            raise damaged("the embedding does not have the same features for each square")
        embedding = dense(weights, 25, PLANES + (features.outputs // 64 if features else 64))
        channels, extras, gates = embedding.outputs, None, None
        if features:
            extras = model.DenseEmbedding(features, norm(weights, 39, channels), _forward(weights, 41, channels, inner))
        if exists(weights, 33):
            gates = Norm(tensor(weights, 33, channels, 64).T, tensor(weights, 34, channels, 64).T)
        projection = tensor(weights, 35, 64 * 64, -1).T if exists(weights, 35) else None
        encoders = [
            self._encoder(each, channels, weights.integer(28), inner, 0 if projection is None else len(projection))
            for each in weights.messages(27)
        ]
        return model.Transformer(embedding, extras, gates, encoders, projection)

    def _encoder(self, layer: Fields, channels: int, heads: int, inner: Activation, smolgen_size: int) -> model.Encoder:
        parts = layer.message(1)
        if any(exists(parts, number) for number in (10, 11, 12)):
            raise unsupported("relative position weights")
        query, value = dense(parts, 1, channels), dense(parts, 5, channels)
        if not heads or query.outputs % heads or value.outputs % heads:
            raise damaged(f"{query.outputs} channels cannot be split among {heads} heads")
        key, output = dense(parts, 3, channels, query.outputs), dense(parts, 7, value.outputs, channels)
        smolgen = self._smolgen(parts.message(9), channels, heads * smolgen_size) if 9 in parts else None
        attention = Attention(heads, query, key, value, output)
        return model.Encoder(attention, smolgen, norm(layer, 2, channels), _forward(layer, 4, channels, inner))

    def _smolgen(self, parts: Fields, channels: int, outputs: int) -> model.Smolgen:
        compress = dense(parts, 1, channels, biased=False)
        hidden = dense(parts, 2, 64 * compress.outputs)
        last = dense(parts, 6, hidden.outputs, outputs)
        stages = (hidden, norm(parts, 4, hidden.outputs)), (last, norm(parts, 8, outputs))
        return model.Smolgen(compress, stages, self._smolgen_activation or self._activation)

    def _policy(self, channels: int) -> model.Policy:
        heads, old = self._weights.message(45), self._weights.renumbered(_OLD_POLICY)
        head = heads.message(3) if 45 in self._weights else old
        first = next((each for each in (head, heads) if exists(each, 1)), old)
        if self._policy_kind == _CLASSICAL:
            planes = convolution(head, 11, 1, channels)
            return model.ClassicalPolicy(planes, dense(first, 1, 64 * planes.outputs, POLICY_SIZE))
        if self._policy_kind == _CONVOLUTION:
            hidden = convolution(head, 10, 3, channels)
            if (last := convolution(head, 11, 3, hidden.outputs)).outputs < _MOVE_PLANES:
                raise damaged("the policy has too few planes")
            return model.ConvolutionPolicy(hidden, last)
        if self._policy_kind != _ATTENTION_POLICY:
            raise unsupported(f"the policy format {self._policy_kind}")
        embedding, inner = dense(first, 1, channels), self._inner_activation or self._policy_activation
        encoders = [self._encoder(each, embedding.outputs, head.integer(9), inner, 0) for each in head.messages(8)]
        query = dense(head, 3, embedding.outputs)
        key, offsets = dense(head, 5, embedding.outputs, query.outputs), tensor(head, 7, 4, query.outputs)
        promotions = Dense((offsets[:3] + offsets[3]).T)
        return model.AttentionPolicy(embedding, self._policy_activation, encoders, query, key, promotions)

    def _value(self, channels: int) -> model.ValueHead:
        if self._value_kind not in _VALUE_OUTPUTS:
            raise unsupported(f"the value format {self._value_kind}")
        head = self._weights.message(44).message(1) if 44 in self._weights else self._weights.renumbered(_OLD_VALUE)
        features = dense(head, 1, channels) if 27 in self._weights else convolution(head, 11, 1, channels)
        hidden = dense(head, 3, 64 * features.outputs)
        return model.ValueHead(features, hidden, dense(head, 5, hidden.outputs, _VALUE_OUTPUTS[self._value_kind]))


def _forward(message: Fields, number: int, channels: int, activation: Activation) -> model.FeedForward:
    """Its norm is in the next two fields."""
    parts = message.message(number)
    widen = dense(parts, 1, channels)
    narrow = dense(parts, 3, widen.outputs, channels)
    return model.FeedForward(widen, activation, narrow, norm(message, number + 1, channels))


def _activation(number: int) -> Activation | None:
    if number and number not in _ACTIVATIONS:
        raise unsupported(f"the activation {number}")
    return _ACTIVATIONS.get(number)
