"""The new nodes of a graph that is being rewritten."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper


class Draft:
    """Weights are reshaped by nodes too. ONNX Runtime folds those as it loads, so one file of weights serves all."""

    def __init__(self, prefix: str) -> None:
        self.nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._prefix = prefix

    def node(self, operator: str, *inputs: str, output: str | None = None, **attributes: Any) -> str:
        name = output or f"{self._prefix}/{operator.lower()}{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(value, f"{self._prefix}/constant{len(self._constants)}"))
        return self._constants[-1].name

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def reshape(self, x: str, *shape: int) -> str:
        return self.node("Reshape", x, self.integers(*shape))

    def transpose(self, x: str, *order: int) -> str:
        return self.node("Transpose", x, perm=order)

    def replace_nodes_of(self, model: ModelProto) -> None:
        nodes = [NodeProto.FromString(node.SerializeToString()) for node in self.nodes]
        del model.graph.node[:], model.graph.value_info[:]
        model.graph.node.extend(nodes)
        model.graph.initializer.extend(self._constants)
