"""Loads a model on one device, in the fastest form that the device can run."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import onnxruntime

from adapters.agents.networks import half_precision
from adapters.agents.networks.devices import Device
from adapters.agents.networks.family import Tensors
from adapters.agents.networks.fast.stored import compiled_plan, winograd_graph
from adapters.agents.networks.graph_cache import Model
from explain.errors import EvaluatorError

# The standard streams belong to the GUI. Whatever fails is raised as well as logged.
_FATAL_ONLY = 4
onnxruntime.set_default_logger_severity(_FATAL_ONLY)
onnxruntime.disable_telemetry_events()

_MAX_ERROR = 300
_SLIGHT_WORK = 1e8
"""Multiplications for one position. With fewer, one map gains next to nothing from compiled layers."""


class Runner(Protocol):
    shapes: dict[str, tuple[int, ...]]
    """Of each input, after its batch axis."""

    def run(self, inputs: Tensors, options: Any) -> Tensors:
        """On a CPU, several threads may call this at once."""


def run_options() -> Any:
    """Setting their `terminate` abandons the runs that were given them."""
    options = onnxruntime.RunOptions()
    options.log_severity_level = _FATAL_ONLY
    return options


def load(model: Model, device: Device) -> tuple[Runner, str | None]:
    """Also gives the reason, if the model runs more slowly than it should on that device."""
    exact, shortfall = _in_float32(model, device)
    if device.half_options is None:
        return exact, shortfall
    try:
        graph = model.onnx if device.converts_to_half else half_precision.converted(model.onnx)
        half = _tried(_Whole(_open(graph, model, device.with_options(device.half_options), shared=bool(shortfall))))
    except Exception as error:
        return exact, f"the network runs in float32, since half precision failed: {one_line(error)}"
    return half_precision.Checked(half.run, exact.run, exact.shapes), shortfall


def _in_float32(model: Model, device: Device) -> tuple[Runner, str | None]:
    shortfall = None
    try:
        if device.compiles and (program := _compiled(model, device)):
            return _tried(program), None
    except Exception as error:
        shortfall = f"the network's layers could not be compiled, so it runs more slowly: {one_line(error)}"

    def whole(graph: Path | bytes, *, shared: bool = False) -> Runner:
        runner = _Whole(_open(graph, model, device, shared=shared))
        return _tried(runner) if device.is_gpu else runner

    with suppress(Exception):  # A graph from elsewhere may not survive rewriting; the original decides.
        if device.winograd_from:
            return whole(winograd_graph(model.onnx, device.winograd_from)), shortfall
    try:
        return whole(model.onnx), shortfall
    except Exception:
        if not device.is_gpu:
            raise
    shortfall = f"{device.name} lacks some of this network's operations, which run on the CPU"
    return whole(model.onnx, shared=True), shortfall


def one_line(error: Exception) -> str:
    """ONNX Runtime names the cause last, after its source files and signatures."""
    text = " ".join(str(error).split())
    return text if len(text) <= _MAX_ERROR else f"...{text[-_MAX_ERROR:]}"


def _tried(runner: Runner) -> Runner:
    """Code is compiled, and some of a GPU's libraries are loaded, only when first used."""
    runner.run({name: np.zeros([1, *shape], np.float32) for name, shape in runner.shapes.items()}, None)
    return runner


class _Whole:
    """A graph that ONNX Runtime runs from end to end."""

    def __init__(self, session: Any) -> None:
        self._session, self._outputs = session, [output.name for output in session.get_outputs()]
        self.shapes = {entry.name: tuple(entry.shape[1:]) for entry in session.get_inputs()}

    def run(self, inputs: Tensors, options: Any) -> Tensors:
        return dict(zip(self._outputs, self._session.run(self._outputs, inputs, options), strict=True))


def _compiled(model: Model, device: Device) -> Runner | None:
    if not (plan := compiled_plan(model.onnx)):
        return None
    from adapters.agents.networks.fast import convolution, lanes, program  # Numba takes half a second to import.
    from adapters.support.compiled import would_delay

    if model.work < _SLIGHT_WORK and would_delay(convolution.convolve):
        return None
    return program.Program(plan, lambda graph: _open(graph, model, device)) if lanes.IS_SUPPORTED else None


def _open(graph: Path | bytes, model: Model, device: Device, *, shared: bool = False) -> Any:
    """If `shared`, the CPU may take the operations that a GPU lacks."""
    options = onnxruntime.SessionOptions()
    options.log_severity_level = _FATAL_ONLY
    options.intra_op_num_threads = 1
    if isinstance(model.onnx, Path) and isinstance(graph, bytes):
        folder = str(model.onnx.parent)
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
    if device.is_gpu and not shared:
        options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
    # With its own fallback on, ONNX Runtime would print the error and move to the CPU.
    providers = device.attach(device, options)
    session = onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=False)
    if device.provider not in session.get_providers():
        raise EvaluatorError("ONNX Runtime could not load its libraries")
    return session
