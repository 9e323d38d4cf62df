"""Finds the convolutions that compiled code can take, each with the sums, normalisation and activation after it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from msgspec.structs import replace
from onnx import ModelProto, NodeProto, helper, numpy_helper

from adapters.agents.networks.fast.channels_last import ChannelsLast, Convolution, is_standard
from adapters.agents.networks.fast.plan import MISH, POINTWISE, RELU, SPARSE, WINOGRAD, Layer
from adapters.agents.networks.graph import Graph

LAYER = "Layer"
"""The operator of a node that stands for a `Layer`, which it names."""
_CHANNEL_STEP = 32
"""Whole strips of lanes, on any processor."""
_MIN_POINTS = 65
"""More than a chess board has, which spares chess the import of Numba."""


class _Spelling:
    """One way to write an activation of the tensor "x" as nodes."""

    def __init__(self, activation: int, write: Callable[[Graph], str]) -> None:
        example = Graph(1, 1)
        self.activation, self._result = activation, write(example)
        model = example.model()
        self._nodes, self._numbers = model.graph.node, _numbers(model)

    def result(self, x: str, nodes: Sequence[NodeProto], numbers: dict[str, Any]) -> str | None:
        """The tensor that holds the activation of x, if the nodes begin with this spelling."""
        names = {"x": x}
        for example, node in zip(self._nodes, nodes, strict=False):
            wanted = [self._numbers.get(name, names.get(name)) for name in example.input]
            found = [numbers.get(name, name) for name in node.input]
            if not is_standard(node) or node.op_type != example.op_type or found != wanted:
                return None
            names[example.output[0]] = node.output[0]
        return names.get(self._result)


def _numbers(model: ModelProto) -> dict[str, Any]:
    scalars = (tensor for tensor in model.graph.initializer if not tensor.dims)
    return {tensor.name: numpy_helper.to_array(tensor).item() for tensor in scalars}


_SPELLINGS = (
    _Spelling(RELU, lambda graph: graph.activate("x", "relu")),
    _Spelling(MISH, lambda graph: graph.activate("x", "mish")),
    _Spelling(MISH, lambda graph: graph.node("Mish", "x")),
    _Spelling(MISH, lambda graph: graph.multiply("x", graph.node("Tanh", graph.node("Softplus", "x")))),
)
"""How we and PyTorch write the activations that a layer can hold."""


class Fusion(ChannelsLast):
    """What a layer has made needless stays in the graph, unused."""

    order = (0, 2, 3, 1)

    def __init__(self, model: ModelProto) -> None:
        super().__init__(model)
        self.layers: dict[str, Layer] = {}
        self.element_types = {name: tensor.elem_type for name, tensor in self._types.items()}
        self._nodes, self._numbers = list(model.graph.node), _numbers(model)
        self._readers: dict[str, list[int]] = defaultdict(list)
        self._variable = {entry.name for entry in model.graph.input} - self._weights
        for place, node in enumerate(self._nodes):
            for name in node.input:
                self._readers[name].append(place)
            if not self._variable.isdisjoint(node.input):
                self._variable.update(node.output)
        self._growing: dict[str, Layer] = {}
        """By the tensor that each would give as `raw`, were it to end there."""
        self._taken = self._left = 0
        """The sizes of the 3x3 convolutions that compiled code can and cannot take."""

    @property
    def pays(self) -> bool:
        """A 3x3 convolution that is left out loses twice as much, against `Winograd`, as one that is taken gains."""
        return self._taken > 2 * self._left

    def _convolve(self, convolution: Convolution) -> None:
        self._left += convolution.inputs * convolution.outputs * (convolution.side == 3)

    def _place(self, node: NodeProto) -> None:
        if not is_standard(node):
            super()._place(node)
        elif layer := self._begin(node) or self._extend(node):
            self._growing[node.output[0]] = layer
            self._add(layer, node.output[0])
        elif node.output[0] not in self._moved:
            super()._place(node)

    def _begin(self, node: NodeProto) -> Layer | None:
        if not (convolution := self._as_convolution(node)):
            return None
        x, weights, bias, outputs, inputs, side, height, width = convolution
        if outputs % _CHANNEL_STEP or height * width < _MIN_POINTS or x not in self._variable or bias in self._variable:
            return None
        if side == 3 and inputs % _CHANNEL_STEP == 0:
            way = WINOGRAD
            self._taken += inputs * outputs
        elif side == 1:
            way = POINTWISE
        elif not self.layers and inputs < _CHANNEL_STEP:
            way = SPARSE
        else:
            return None
        return Layer(way, height, width, self._move(x), weights, bias)

    def _extend(self, node: NodeProto) -> Layer | None:
        """A longer layer, if the node adds planes or a vector to a layer's sums and nothing else reads those."""
        if node.op_type != "Add":
            return None
        for sums, other in (node.input, reversed(node.input)):
            if sums not in self._growing or len(self._readers[sums]) > 1 or other not in self._variable:
                continue
            layer, shape = self._growing[sums], self._shapes.get(sums, (0, 0))
            part = {shape[1:]: "residual", (shape[1], 1, 1): "vector"}.get(self._shapes.get(other, ())[1:])
            if part and not getattr(layer, part):
                return replace(layer, **{part: self._move(other)})
        return None

    def _add(self, layer: Layer, raw: str) -> None:
        layer, gated = replace(layer, raw=f"fast/raw/{raw}"), raw
        for node in (self._nodes[place] for place in self._readers[raw]):
            if node.op_type == "BatchNormalization" and is_standard(node) and self._variable.isdisjoint(node.input[1:]):
                (layer.scale, layer.offset), gated = self._as_scale_and_offset(node), node.output[0]
                break
        for spelling, start in product(_SPELLINGS, self._readers[gated]):
            if activated := spelling.result(gated, self._nodes[start:], self._numbers):
                layer.activation, gated = spelling.activation, activated
                break
        self._note_moved(raw, layer.raw)
        if gated != raw:
            layer.gated = f"fast/gated/{gated}"
            self._note_moved(gated, layer.gated)
        self.layers[layer.raw] = layer
        self._draft.nodes.append(helper.make_node(LAYER, layer.inputs, layer.outputs, layer.raw))
