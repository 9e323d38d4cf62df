"""Moves a graph's residual tower into the layout in which its convolutions are matrix products.

A node that has no form in that layout stays as it is, and gets its inputs transposed back.
"""

from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, shape_inference

from adapters.networks.fast import winograd
from adapters.networks.fast.draft import Draft

_SWAP = (2, 3, 0, 1)
"""Turns [batch, channel, y, x] into [y, x, batch, channel], and back."""
_ELEMENTWISE = {"Add", "Div", "Exp", "Mish", "Mul", "Neg", "Relu", "Sigmoid", "Softplus", "Sub", "Tanh"}
_POOLS = {"GlobalAveragePool": "ReduceMean", "GlobalMaxPool": "ReduceMax"}
_AXES_AS_INPUT = 18


def with_winograd(model: ModelProto, min_channels: int) -> None:
    """Rewrites the model in place. Its weights need not be loaded.

    In a convolution with fewer than `min_channels`, the transforms would cost more than they save.
    """
    if not any(attribute.HasField("g") for node in model.graph.node for attribute in node.attribute):
        _Rewriter(model, min_channels).rewrite()


class _Rewriter:
    def __init__(self, model: ModelProto, min_channels: int) -> None:
        self._model, self._draft, self._min_channels = model, Draft("winograd"), min_channels
        self._opset = next(entry.version for entry in model.opset_import if entry.domain in ("", "ai.onnx"))
        graph = shape_inference.infer_shapes(model).graph
        tensors = {value.name: value.type.tensor_type for value in [*graph.input, *graph.value_info, *graph.output]}
        self._shapes = {
            name: tuple(dimension.dim_value for dimension in tensor.shape.dim)
            for name, tensor in tensors.items()
            if tensor.elem_type == TensorProto.FLOAT and tensor.HasField("shape")
        } | {tensor.name: tuple(tensor.dims) for tensor in graph.initializer if tensor.data_type == TensorProto.FLOAT}
        self._weights = {tensor.name for tensor in graph.initializer}
        self._moved: dict[str, str] = {}
        self._only_moved: set[str] = set()
        self._spread: dict[str, str] = {}

    def rewrite(self) -> None:
        for node in self._model.graph.node:
            if node.domain in ("", "ai.onnx") and len(node.output) == 1 and (moved := self._move_node(node)):
                self._moved[node.output[0]] = moved
                self._only_moved.add(node.output[0])
                continue
            for name in node.input:
                self._restore(name)
            self._draft.nodes.append(node)
        for output in self._model.graph.output:
            self._restore(output.name)
        self._draft.replace_nodes_of(self._model)

    def _move_node(self, node: NodeProto) -> str | None:
        attributes = {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}
        if node.op_type == "Conv":
            return self._convolve(node, attributes)
        if self._only_moved.isdisjoint(node.input):
            return None
        if node.op_type in _ELEMENTWISE and all(len(self._shapes.get(name, [0])) in (0, 4) for name in node.input):
            return self._draft.node(node.op_type, *map(self._move, node.input))
        if node.op_type in _POOLS:
            if self._opset < _AXES_AS_INPUT:
                return self._draft.node(_POOLS[node.op_type], self._move(node.input[0]), axes=[0, 1])
            return self._draft.node(_POOLS[node.op_type], self._move(node.input[0]), self._draft.integers(0, 1))
        if node.op_type == "BatchNormalization":
            return self._normalise(node, attributes.get("epsilon", 1e-5))
        return None

    def _convolve(self, node: NodeProto, attributes: dict[str, Any]) -> str | None:
        x, weights, *bias = filter(None, node.input)
        shape, kernel = self._shapes.get(x, ()), self._shapes.get(weights, ())
        if len(shape) != 4 or len(kernel) != 4 or weights not in self._weights or not all(shape[2:]):
            return None
        outputs, inputs, *size = kernel
        steps = {attributes.get("group", 1), *attributes.get("strides", []), *attributes.get("dilations", [])}
        if steps != {1} or set(attributes.get("pads", [0])) != {size[0] // 2}:
            return None
        if size == [1, 1] and x in self._only_moved:
            matrix = self._draft.transpose(self._draft.reshape(weights, outputs, inputs), 1, 0)
            result = self._draft.node("MatMul", self._move(x), matrix)
        elif size == [3, 3] and min(inputs, outputs) >= self._min_channels:
            rows, columns = map(winograd.axis_of, shape[2:])
            if x not in self._spread:
                self._spread[x] = winograd.spread(self._draft, self._move(x), rows, columns, inputs)
            result = winograd.convolve(self._draft, self._spread[x], weights, rows, columns, inputs, outputs)
        else:
            return None
        return self._draft.node("Add", result, *bias) if bias else result

    def _normalise(self, node: NodeProto, epsilon: float) -> str:
        x, scale, offset, mean, variance = node.input
        add = self._draft.node
        deviation = add("Sqrt", add("Add", variance, self._draft.constant(np.array(epsilon, np.float32))))
        factor = add("Div", scale, deviation)
        return add("Add", add("Mul", self._move(x), factor), add("Sub", offset, add("Mul", mean, factor)))

    def _move(self, name: str) -> str:
        if name not in self._moved and self._shapes[name]:
            self._moved[name] = self._draft.transpose(name, *_SWAP)
        return self._moved.get(name, name)

    def _restore(self, name: str) -> None:
        if name in self._only_moved:
            self._only_moved.remove(name)
            self._draft.node("Transpose", self._moved[name], output=name, perm=_SWAP)
