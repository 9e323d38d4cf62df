"""Works out a graph's memory before it runs, since a small file can ask for a tensor of any size."""

import math
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
import onnx
from onnx import ModelProto, NodeProto, TensorProto, TypeProto, helper, numpy_helper, shape_inference

from adapters.agents.networks.model_file import ModelError, damaged

MAX_BYTES_PER_POSITION = 128 << 20
_BATCH = 64
_WEIGHT_COPIES = 8
"""What depends on no input is computed once and kept, such as weights that are widened and transposed."""
_FOLLOWED_NUMBERS = 64
"""The values of tensors this small are computed too, since shapes are made from them."""


def check_footprint(model: ModelProto) -> None:
    tensors = _Tensors(model)
    variable = {entry.name for entry in model.graph.input}
    waiting = deque(model.graph.node)
    last_use = {name: node for node in waiting for name in node.input}
    room = MAX_BYTES_PER_POSITION + _WEIGHT_COPIES * sum(tensors.size(each.name) for each in model.graph.initializer)
    alive: dict[str, int] = {}
    working = 0
    while waiting:
        node = waiting.popleft()
        if node.op_type == "If":
            waiting.extendleft(reversed(tensors.branch(node)))
            continue
        tensors.infer(node)
        sizes = {name: tensors.size(name) for name in node.output if name}
        if variable.isdisjoint(node.input):
            room -= sum(sizes.values())
        else:
            variable.update(sizes)
            alive |= sizes
            working += sum(sizes.values())
        if room < 0 or working > _BATCH * MAX_BYTES_PER_POSITION:
            raise ModelError(f"it needs more than the limit of {MAX_BYTES_PER_POSITION >> 20} MiB for each position")
        tensors.follow(node)
        working -= sum(alive.pop(name, 0) for name in node.input if last_use.get(name) is node)


class _Tensors:
    def __init__(self, model: ModelProto) -> None:
        self._opsets = list(model.opset_import)
        self._types: dict[str, TypeProto] = {}
        self._values: dict[str, TensorProto] = {}
        for entry in model.graph.input:
            shape = [axis.dim_value or _BATCH for axis in entry.type.tensor_type.shape.dim]
            self._types[entry.name] = helper.make_tensor_type_proto(TensorProto.FLOAT, shape)
        for tensor in model.graph.initializer:
            self._add(tensor)

    def size(self, name: str) -> int:
        kind = helper.tensor_dtype_to_np_dtype(self._types[name].tensor_type.elem_type)
        return math.prod(self._shape(name)) * kind.itemsize

    def branch(self, node: NodeProto) -> list[NodeProto]:
        if node.input[0] not in self._values:
            raise _unforeseeable(node)
        taken = "then_branch" if numpy_helper.to_array(self._values[node.input[0]]).any() else "else_branch"
        graph = helper.get_node_attr_value(node, taken)
        if len(graph.output) != len(node.output):
            raise damaged("a branch has the wrong number of outputs")
        for tensor in graph.initializer:
            self._add(tensor)
        links = zip(graph.output, node.output, strict=True)
        return [*graph.node, *(helper.make_node("Identity", [inner.name], [outer]) for inner, outer in links)]

    def infer(self, node: NodeProto) -> None:
        if node.op_type in ("Loop", "Scan"):
            raise _unforeseeable(node)
        try:
            schema = onnx.defs.get_schema(node.op_type, self._opsets[0].version)
            types = {name: self._types[name] for name in node.input if name}
            values = {name: self._values[name] for name in node.input if name in self._values}
            found = shape_inference.infer_node_outputs(schema, node, types, values, opset_imports=self._opsets)
        except Exception as error:  # The library's errors share no other base.
            raise damaged(" ".join(f"{node.op_type}: {error}".split())[:200]) from error
        for name in filter(None, node.output):
            tensor = found.get(name, TypeProto()).tensor_type
            known = all(axis.HasField("dim_value") and axis.dim_value >= 0 for axis in tensor.shape.dim)
            if not (tensor.HasField("shape") and known) or tensor.elem_type in (0, TensorProto.STRING):
                raise _unforeseeable(node)
            self._types[name] = found[name]

    def follow(self, node: NodeProto) -> None:
        inputs, outputs = list(filter(None, node.input)), list(filter(None, node.output))
        measures = node.op_type in ("Shape", "Size")
        if not (measures or all(name in self._values for name in inputs)) or not all(map(self._is_small, outputs)):
            return
        if "seed" in onnx.defs.get_schema(node.op_type).attributes:
            return
        from onnx.reference import ReferenceEvaluator  # Slow to import, and our own graphs never need it.

        with suppress(Exception), np.errstate(all="ignore"):  # A value that stays unknown may never be missed.
            given: dict[str, Any] = {
                name: np.broadcast_to(0, self._shape(name)) if measures else numpy_helper.to_array(self._values[name])
                for name in inputs
            }
            results = ReferenceEvaluator(node, opsets={"": self._opsets[0].version}).run(outputs, given)
            for name, value in zip(outputs, results, strict=True):
                self._values[name] = numpy_helper.from_array(np.asarray(value), name)

    def _add(self, tensor: TensorProto) -> None:
        self._types[tensor.name] = helper.make_tensor_type_proto(tensor.data_type, tensor.dims)
        if tensor.data_location != TensorProto.EXTERNAL and self._is_small(tensor.name):
            self._values[tensor.name] = tensor

    def _is_small(self, name: str) -> bool:
        return len(shape := self._shape(name)) <= 2 and math.prod(shape) <= _FOLLOWED_NUMBERS

    def _shape(self, name: str) -> list[int]:
        return [axis.dim_value for axis in self._types[name].tensor_type.shape.dim]


def _unforeseeable(node: NodeProto) -> ModelError:
    return ModelError(f"its memory cannot be known before it runs, because of the operator {node.op_type:.40}")
