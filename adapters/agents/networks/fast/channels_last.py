"""Moves a graph's residual tower into a layout in which its convolutions are matrix products.

A node that has no form in that layout stays as it is, and gets its inputs transposed back.
"""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, shape_inference

from adapters.agents.networks.fast.draft import Draft

_ELEMENTWISE = {"Add", "Div", "Exp", "Mish", "Mul", "Neg", "Relu", "Sigmoid", "Softplus", "Sub", "Tanh"}
_POOLS = {"GlobalAveragePool": "ReduceMean", "GlobalMaxPool": "ReduceMax"}
_AXES_AS_INPUT = 18


class Convolution(NamedTuple):
    """A plain one: square, with constant weights, no gaps, and an output as large as its input."""

    x: str
    weights: str
    bias: str
    outputs: int
    inputs: int
    side: int
    height: int
    width: int


class ChannelsLast(ABC):
    """The model's weights need not be loaded."""

    order: tuple[int, int, int, int]
    """The new order of the axes [batch, channel, y, x]."""

    def __init__(self, model: ModelProto) -> None:
        self._model, self._draft = model, Draft("fast")
        self._opset = next(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
        graph = shape_inference.infer_shapes(model).graph
        self._types = {value.name: value.type.tensor_type for value in [*graph.input, *graph.value_info, *graph.output]}
        self._shapes = {
            name: tuple(dimension.dim_value for dimension in tensor.shape.dim)
            for name, tensor in self._types.items()
            if tensor.elem_type == TensorProto.FLOAT and tensor.HasField("shape")
        } | {tensor.name: tuple(tensor.dims) for tensor in graph.initializer if tensor.data_type == TensorProto.FLOAT}
        self._weights = {tensor.name for tensor in graph.initializer}
        self._moved: dict[str, str] = {}
        self._only_moved: set[str] = set()

    def rewrite(self) -> None:
        """In place."""
        if any(attribute.HasField("g") for node in self._model.graph.node for attribute in node.attribute):
            return
        for node in self._model.graph.node:
            self._place(node)
        for output in self._model.graph.output:
            self._restore(output.name)
        self._draft.replace_nodes_of(self._model)

    @abstractmethod
    def _convolve(self, convolution: Convolution) -> str | None:
        """The sums without the bias, if this layout has a form for them besides that of a 1x1 kernel."""

    def _place(self, node: NodeProto) -> None:
        if is_standard(node) and (moved := self._move_node(node)):
            self._note_moved(node.output[0], moved)
            return
        for name in node.input:
            self._restore(name)
        self._draft.nodes.append(node)

    def _note_moved(self, name: str, moved: str) -> None:
        self._moved[name] = moved
        self._only_moved.add(name)

    def _move_node(self, node: NodeProto) -> str | None:
        if convolution := self._as_convolution(node):
            sums = self._multiply(convolution) or self._convolve(convolution)
            return self._draft.node("Add", sums, convolution.bias) if sums and convolution.bias else sums
        if self._only_moved.isdisjoint(node.input):
            return None
        if node.op_type in _ELEMENTWISE and all(len(self._shapes.get(name, [0])) in (0, 4) for name in node.input):
            return self._draft.node(node.op_type, *map(self._move, node.input))
        if node.op_type in _POOLS:
            axes = [self.order.index(2), self.order.index(3)]
            if self._opset < _AXES_AS_INPUT:
                return self._draft.node(_POOLS[node.op_type], self._move(node.input[0]), axes=axes)
            return self._draft.node(_POOLS[node.op_type], self._move(node.input[0]), self._draft.integers(*axes))
        if node.op_type == "BatchNormalization":
            scale, offset = self._as_scale_and_offset(node)
            return self._draft.node("Add", self._draft.node("Mul", self._move(node.input[0]), scale), offset)
        return None

    def _as_convolution(self, node: NodeProto) -> Convolution | None:
        if node.op_type != "Conv" or not is_standard(node):
            return None
        (x, weights, bias, *_), attributes = (*node.input, ""), _attributes(node)
        shape, kernel = self._shapes.get(x, ()), self._shapes.get(weights, ())
        if len(shape) != 4 or len(kernel) != 4 or weights not in self._weights or not all(shape[2:]):
            return None
        outputs, inputs, side, other_side = kernel
        steps = {attributes.get("group", 1), *attributes.get("strides", []), *attributes.get("dilations", [])}
        pads = [side // 2] if attributes.get("auto_pad", b"").startswith(b"SAME") else attributes.get("pads", [0])
        if steps != {1} or side != other_side or {2 * pad + 1 for pad in pads} != {side}:
            return None
        return Convolution(x, weights, bias, outputs, inputs, side, *shape[2:])

    def _multiply(self, convolution: Convolution) -> str | None:
        if convolution.side != 1 or convolution.x not in self._only_moved:
            return None
        matrix = self._draft.reshape(convolution.weights, convolution.outputs, convolution.inputs)
        return self._draft.node("MatMul", self._move(convolution.x), self._draft.transpose(matrix, 1, 0))

    def _as_scale_and_offset(self, normalisation: NodeProto) -> tuple[str, str]:
        (_, scale, offset, mean, variance), add = normalisation.input, self._draft.node
        epsilon = self._draft.constant(np.array(_attributes(normalisation).get("epsilon", 1e-5), np.float32))
        factor = add("Div", scale, add("Sqrt", add("Add", variance, epsilon)))
        return factor, add("Sub", offset, add("Mul", mean, factor))

    def _move(self, name: str) -> str:
        if name not in self._moved and self._shapes[name]:
            self._moved[name] = self._draft.transpose(name, *self.order)
        return self._moved.get(name, name)

    def _restore(self, name: str) -> None:
        if name in self._only_moved:
            self._only_moved.remove(name)
            self._draft.node("Transpose", self._moved[name], output=name, perm=np.argsort(self.order).tolist())


def is_standard(node: NodeProto) -> bool:
    return node.domain in ("", "ai.onnx") and len(node.output) == 1


def _attributes(node: NodeProto) -> dict[str, Any]:
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
