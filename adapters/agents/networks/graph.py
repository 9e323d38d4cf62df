"""Builds ONNX graphs for networks of any family. Tensors are passed by name; planes are [batch, channel, y, x]."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from adapters.agents.networks.layers import Activation, Convolution, Dense, Floats, Norm

OPSET = 18
_IR_VERSION = 9
_ALIGNMENT = 64


class Graph:
    """A network for one board size, with a free batch size."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        self.points = width * height
        self.work = 0
        """Multiplications for one position."""
        self._opset = OPSET
        self._nodes: list[NodeProto] = []
        self._inputs: list[ValueInfoProto] = []
        self._outputs: list[ValueInfoProto] = []
        self._constants: list[TensorProto] = []
        self._weights: dict[str, Floats] = {}

    def input(self, name: str, *shape: int) -> str:
        self._inputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", *shape]))
        return name

    def output(self, name: str, x: str, *shape: int | None) -> None:
        self._nodes.append(helper.make_node("Identity", [x], [name]))
        self._outputs.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", *shape]))

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], name, **attributes))
        return name

    def adopt(self, nodes: Iterable[NodeProto], tensors: Iterable[TensorProto], opset: int) -> None:
        """Takes in the parts of another graph, and its version of the operators."""
        self._nodes += nodes
        self._opset = opset
        for tensor in tensors:
            if tensor.data_type == TensorProto.FLOAT and len(tensor.dims) > 1 and all(tensor.dims):
                self._weights[tensor.name] = np.ascontiguousarray(numpy_helper.to_array(tensor), "<f4")
            else:
                self._constants.append(tensor)

    def constant(self, value: NDArray[Any]) -> str:
        """A small tensor, which may depend on the board size."""
        self._constants.append(numpy_helper.from_array(value, f"constant{len(self._constants)}"))
        return self._constants[-1].name

    def number(self, value: float) -> str:
        return self.constant(np.array(value, np.float32))

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def weight(self, value: Floats) -> str:
        """A tensor that is the same for every board size, so that all sizes can share one file of them."""
        name = f"weight{len(self._weights)}"
        self._weights[name] = np.ascontiguousarray(value, "<f4")
        return name

    def convolve(self, x: str, layer: Convolution) -> str:
        kernel = layer.weights.shape[2:]
        padding = [step * (size - 1) // 2 for size, step in zip(kernel, layer.dilation, strict=True)]
        self.work += layer.weights.size * self.points
        return self.node(
            "Conv", x, *self._parameters(layer), kernel_shape=kernel, dilations=layer.dilation, pads=padding * 2
        )

    def dense(self, x: str, layer: Dense) -> str:
        self.work += layer.weights.size
        return self.node("Gemm", x, *self._parameters(layer))

    def normalise(self, x: str, norm: Norm) -> str:
        # Unlike Mul and Add, this operator lets ONNX Runtime keep the blocked layout of its convolutions.
        parameters = norm.scale, norm.offset, np.zeros_like(norm.scale), np.ones_like(norm.scale)
        return self.node("BatchNormalization", x, *map(self.weight, parameters), epsilon=0.0)

    def activate(self, x: str, activation: Activation) -> str:
        match activation:
            case "identity":
                return x
            case "relu":
                return self.node("Relu", x)
            case "squared relu":
                positive = self.node("Relu", x)
                return self.multiply(positive, positive)
            case "selu":
                return self.node("Selu", x)
            case "silu":
                return self.node("Mul", x, self.node("Sigmoid", x))
            case "mish":
                # tanh(softplus(x)) = (1 - s²) / (1 + s²) with s = sigmoid(-x). The Mish operator is slow on a CPU.
                s, one = self.node("Sigmoid", self.node("Neg", x)), self.number(1)
                square = self.node("Mul", s, s)
                return self.node("Mul", x, self.node("Div", self.node("Sub", one, square), self.add(square, one)))

    def add(self, x: str, y: str) -> str:
        return self.node("Add", x, y)

    def multiply(self, x: str, y: str) -> str:
        return self.node("Mul", x, y)

    def add_everywhere(self, planes: str, vector: str) -> str:
        return self.add(planes, self.node("Unsqueeze", vector, self.integers(2, 3)))

    def scale(self, x: str, factor: float) -> str:
        return self.node("Mul", x, self.number(factor))

    def mean(self, planes: str) -> str:
        return self.flatten(self.node("GlobalAveragePool", planes))

    def maximum(self, planes: str) -> str:
        return self.flatten(self.node("GlobalMaxPool", planes))

    def flatten(self, planes: str) -> str:
        return self.node("Flatten", planes)

    def join(self, *vectors: str) -> str:
        return self.node("Concat", *vectors, axis=1)

    def reshape(self, x: str, *shape: int) -> str:
        """The batch axis stays."""
        return self.node("Reshape", x, self.integers(0, *shape))

    def transpose(self, x: str, *order: int) -> str:
        return self.node("Transpose", x, perm=order)

    def gather(self, x: str, places: Iterable[int], axis: int = 1) -> str:
        return self.node("Gather", x, self.integers(*places), axis=axis)

    def weights_file(self) -> Iterator[memoryview]:
        """The content of the file that `serialise` can refer to, in pieces."""
        for value in self._weights.values():
            yield value.data.cast("B")
            yield memoryview(bytes(-value.nbytes % _ALIGNMENT))

    def serialise(self, weights_file: str | None = None) -> bytes:
        return bytes(self.model(weights_file).SerializeToString())

    def model(self, weights_file: str | None = None) -> ModelProto:
        """It holds its own weights unless the name of a file beside it is given."""
        tensors, offset = list(self._constants), 0
        for name, value in self._weights.items():
            if weights_file is None:
                tensors.append(numpy_helper.from_array(value, name))
                continue
            tensor = TensorProto(name=name, data_type=TensorProto.FLOAT, dims=value.shape)
            tensor.data_location = TensorProto.EXTERNAL
            for key, entry in {"location": weights_file, "offset": offset, "length": value.nbytes}.items():
                tensor.external_data.add(key=key, value=str(entry))
            tensors.append(tensor)
            offset += value.nbytes + -value.nbytes % _ALIGNMENT
        graph = helper.make_graph(self._nodes, "network", self._inputs, self._outputs, tensors)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", self._opset)], ir_version=_IR_VERSION)

    def _parameters(self, layer: Convolution | Dense) -> list[str]:
        return [self.weight(value) for value in (layer.weights, layer.bias) if value is not None]
