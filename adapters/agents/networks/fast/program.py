"""Runs a plan: its layers in compiled code, and its stages in ONNX Runtime."""

import math
import threading
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from adapters.agents.networks.family import Tensors
from adapters.agents.networks.fast.convolution import convolve, packed, scratch_size
from adapters.agents.networks.fast.plan import Layer, Plan
from adapters.agents.networks.layers import Floats
from explain.errors import EvaluatorError

_CACHE_LINE = 64
_NOTHING = np.empty((0, 0, 0, 0), np.float32)


class _Constants(NamedTuple):
    weights: Floats
    terms: Floats


class _Memory(threading.local):
    """Buffers are used again, so that no layer waits for fresh pages."""

    def __init__(self) -> None:
        self.free: list[Floats] = []

    def take(self, size: int) -> Floats:
        places = [place for place, buffer in enumerate(self.free) if len(buffer) >= size]
        if places:
            return self.free.pop(min(reversed(places), key=lambda place: len(self.free[place])))
        del self.free[:1]
        return _aligned(size)


class Program:
    def __init__(self, plan: Plan, open_graph: Callable[[bytes], Any]) -> None:
        self.shapes, self._plan, self._memory = plan.shapes, plan, _Memory()
        values = dict(zip(plan.constants.outputs, open_graph(plan.constants.graph).run(None, {}), strict=True))
        for name in {step.weights for step in plan.steps if isinstance(step, Layer)}:
            values[name] = _aligned_copy(packed(values[name]))
        self._loaded: list[Any] = [
            _constants(step, values) if isinstance(step, Layer) else open_graph(step.graph) for step in plan.steps
        ]
        last_uses = {name: number for number, step in enumerate(plan.steps) for name in step.inputs}
        self._spent = [
            [name for name in step.inputs if last_uses[name] == number and name not in plan.outputs]
            for number, step in enumerate(plan.steps)
        ]

    def run(self, inputs: Tensors, options: Any) -> Tensors:
        tensors, memory = dict(inputs), self._memory
        buffers: dict[str, Floats] = {}
        for step, loaded, spent in zip(self._plan.steps, self._loaded, self._spent, strict=True):
            if options and options.terminate:
                raise EvaluatorError("the batch was abandoned")
            if isinstance(step, Layer):
                self._run_layer(step, loaded, tensors, buffers)
            else:
                results = loaded.run(step.outputs, {name: tensors[name] for name in step.inputs}, options)
                tensors.update(zip(step.outputs, results, strict=True))
            for name in spent:
                tensors.pop(name, None)
                if name in buffers:
                    memory.free.append(buffers.pop(name))
        return {name: tensors[name] for name in self._plan.outputs}

    def _run_layer(self, layer: Layer, constants: _Constants, tensors: Tensors, buffers: dict[str, Floats]) -> None:
        (weights, terms), count = constants, len(tensors[layer.x])
        x = _shaped(tensors[layer.x], (count, layer.height, layer.width, weights.shape[3]))
        shape = (count, layer.height, layer.width, terms.shape[1])
        vector = _shaped(tensors[layer.vector], (count, 1, 1, shape[3])) if layer.vector else _NOTHING
        residual = _shaped(tensors[layer.residual], shape) if layer.residual else _NOTHING
        for name in layer.outputs:
            buffers[name] = self._memory.take(size := math.prod(shape))
            tensors[name] = buffers[name][:size].reshape(shape)
        raw, gated = tensors.get(layer.raw, _NOTHING), tensors.get(layer.gated, _NOTHING)
        scratch = self._memory.take(scratch_size(*x.shape))
        convolve(layer.way, x, weights, scratch, terms, vector, residual, raw, gated, layer.activation)
        self._memory.free.append(scratch)


def _constants(layer: Layer, values: Tensors) -> _Constants:
    weights = values[layer.weights]
    terms = np.empty((3, len(weights) * weights.shape[-1]), np.float32)
    terms[0], terms[1], terms[2] = values.get(layer.bias, 0), values.get(layer.scale, 1), values.get(layer.offset, 0)
    return _Constants(weights, terms)


def _shaped(tensor: Floats, shape: tuple[int, ...]) -> Floats:
    """Compiled code checks no bounds, so no shape is taken on a graph's word."""
    return tensor if tensor.shape == shape else np.broadcast_to(tensor, shape).copy()


def _aligned_copy(tensor: Floats) -> Floats:
    copy = _aligned(tensor.size).reshape(tensor.shape)
    copy[...] = tensor
    return copy


def _aligned(size: int) -> Floats:
    memory = np.empty(4 * size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + 4 * size].view(np.float32)
