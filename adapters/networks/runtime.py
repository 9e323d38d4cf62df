"""The one place that talks to ONNX Runtime."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime
import psutil

from adapters.networks.family import Tensors
from adapters.networks.graph_cache import Model
from explain.errors import EvaluatorError

# The standard streams belong to the GUI. Whatever fails is raised as well as logged.
_FATAL_ONLY = 4
onnxruntime.set_default_logger_severity(_FATAL_ONLY)
onnxruntime.disable_telemetry_events()


class Device(NamedTuple):
    name: str
    provider: str
    options: dict[str, str]
    absence: Callable[[], str | None]
    """Why the hardware is certainly not there. Much quicker than a session that fails."""
    batch_work: float
    """Multiplications in one batch: few enough that a request to stop is soon seen."""
    max_batch: int


def _nvidia_absence() -> str | None:
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed"
    return None


CPU = Device("cpu", "CPUExecutionProvider", {}, lambda: None, 4e9, 16)
DEVICES = (
    Device(
        "cuda",
        "CUDAExecutionProvider",
        {"use_tf32": "0", "cudnn_conv_algo_search": "HEURISTIC"},
        _nvidia_absence,
        5e11,
        128,
    ),
    CPU,
)
"""In the order in which `auto` tries them."""


def candidates(name: str) -> list[Device]:
    """The devices worth trying for a `device` setting, best first."""
    if name == "auto":
        return [device for device in DEVICES if device.absence() is None]
    for device in DEVICES:
        if device.name == name:
            if absence := device.absence():
                raise EvaluatorError(f"the device {name} is not available: {absence}")
            return [device]
    raise EvaluatorError(f"unknown device {name!r}; the known ones are auto, {', '.join(d.name for d in DEVICES)}")


class Session:
    """A model, loaded on the first of the devices that really runs it."""

    def __init__(self, model: Model, devices: Sequence[Device]) -> None:
        self.refusals: list[str] = []
        """Why each earlier device was passed over."""
        for device in devices:
            try:
                self._load(model, device)
            except Exception as error:  # ONNX Runtime's errors share no other base.
                self.refusals.append(f"the device {device.name} is not available: {_one_line(error)}")
            else:
                self.device = device
                self.batch_size = max(1, min(device.max_batch, int(device.batch_work / max(1, model.work))))
                return
        raise EvaluatorError("; ".join(self.refusals))

    def run(self, inputs: Tensors) -> Tensors:
        try:
            return dict(zip(self._outputs, self._session.run(self._outputs, inputs), strict=True))
        except Exception as error:
            raise EvaluatorError(f"the network failed on the device {self.device.name}: {_one_line(error)}") from error

    def _load(self, model: Model, device: Device) -> None:
        if device.provider not in onnxruntime.get_available_providers():
            raise EvaluatorError("this build of ONNX Runtime does not support it")
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = _usable_cores()
        # Between batches the cores are the playing engine's.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # With its own fallback on, ONNX Runtime would print the error and move to the CPU.
        self._session = onnxruntime.InferenceSession(
            model.onnx, options, providers=[(device.provider, device.options)], enable_fallback=False
        )
        if device.provider not in self._session.get_providers():
            raise EvaluatorError("ONNX Runtime could not load its libraries")
        self._outputs = [output.name for output in self._session.get_outputs()]
        if device != CPU:  # Some libraries are loaded only when first used.
            blank = {entry.name: np.zeros([1, *entry.shape[1:]], np.float32) for entry in self._session.get_inputs()}
            self._session.run(self._outputs, blank)


def _usable_cores() -> int:
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    return min(cores, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else cores


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())
