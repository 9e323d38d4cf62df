"""Places a finished ONNX model inside one of our graphs."""

import copy
import math
from collections.abc import Mapping
from typing import Any

from onnx import GraphProto, ModelProto, TensorProto, helper

from adapters.agents.networks.graph import Graph
from adapters.agents.networks.model_file import ModelError
from adapters.agents.networks.onnx_files import loading

_PREFIX = "model/"


def embed(graph: Graph, model: ModelProto, inputs: Mapping[str, str]) -> dict[str, str]:
    """Feeds our tensors to the model's inputs, and returns its outputs as float32, all by the model's names."""
    links = []
    for name, entry in loading.inputs(model).items():
        if name not in inputs:
            raise ModelError(f"its input {name[:40]!r} is unknown")
        if batch := sum(loading.shape(entry)[:1]):
            raise ModelError(f"its batch size is fixed at {batch}; export it with a free one")
        links.append(helper.make_node("Cast", [inputs[name]], [_PREFIX + name], to=entry.type.tensor_type.elem_type))
    inner = _prefixed(model.graph)
    if inner.sparse_initializer:
        raise ModelError("it has sparse weights, which are not supported")
    graph.adopt([*links, *inner.node], inner.initializer, loading.opset(model))
    # Nearly every weight of a convolution or a transformer is used once at each point.
    graph.work += sum(math.prod(tensor.dims) for tensor in inner.initializer) * graph.points
    return {name: graph.node("Cast", _PREFIX + name, to=TensorProto.FLOAT) for name in loading.outputs(model)}


def _prefixed(graph: GraphProto) -> GraphProto:
    """Unlike `onnx.compose`, this also renames the outer tensors that a branch uses."""
    for part in loading.parts(graph := copy.deepcopy(graph), GraphProto):
        named: list[Any] = [*part.input, *part.output, *part.initializer, *part.value_info, *part.node]
        for entry in named:
            entry.name = entry.name and _PREFIX + entry.name
        for node in part.node:
            for names in (node.input, node.output):
                names[:] = [name and _PREFIX + name for name in names]
    return graph
