"""Runs a graph through ONNX Runtime, in batches that suit its device."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import psutil

from adapters.networks.devices import CPU as CPU
from adapters.networks.devices import DEVICES as DEVICES
from adapters.networks.devices import Device as Device
from adapters.networks.family import Tensors
from adapters.networks.fast.stored import winograd_graph
from adapters.networks.graph_cache import Model
from explain.errors import EvaluatorError

# The standard streams belong to the GUI. Whatever fails is raised as well as logged.
_FATAL_ONLY = 4
onnxruntime.set_default_logger_severity(_FATAL_ONLY)
onnxruntime.disable_telemetry_events()

_POINTS_PER_CORE = 3000
"""Enough rows to keep a core's matrix products busy, and few enough to stay in its cache."""
_WORK_PER_CORE = 2.5e11
_WORK_PER_GPU = 2e12
"""Multiplications in one batch: few enough that partial maps keep coming, and a request to stop is soon seen."""
_GPU_BATCHES = (1, 8, 32, 64, 96, 128)
"""A GPU prepares kernels and buffers for each shape that it meets, so batches are padded to these."""
_POLL_SECONDS = 0.1


def candidates(name: str) -> list[Device]:
    """The devices worth trying for a `device` setting, best first."""
    if name == "auto":
        return [device for device in DEVICES if device.automatic and device.absence() is None]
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
        """What the user should know: why the CPU does work that a GPU might have done, and how to mend that."""
        self._model = model
        for device in devices:
            self.device = device
            try:
                self._load()
            except Exception as error:  # ONNX Runtime's errors share no other base.
                remedy = f" ({self.device.remedy})" if self.device.remedy else ""
                self.refusals.append(f"the device {self.device.name} is not available: {_one_line(error)}{remedy}")
            else:
                break
        else:
            raise EvaluatorError("; ".join(self.refusals))
        # Each core runs its own share of a batch from end to end, which spares them waiting at every layer.
        self._workers = 1 if self.device.is_gpu else _usable_cores()
        self._threads = ThreadPoolExecutor(self._workers)
        if not self.device.is_gpu:
            shapes = [entry.shape[2:] for entry in self._session.get_inputs()]
            points = max(math.prod(side for side in shape if isinstance(side, int)) for shape in shapes)
            share = min(64, _POINTS_PER_CORE // points, int(_WORK_PER_CORE / max(1, model.work)))
            self.batch_size = self._workers * max(1, share)
        else:
            self.batch_size = max(size for size in _GPU_BATCHES if size == 1 or size * model.work <= _WORK_PER_GPU)

    def batches(self, count: int) -> list[slice]:
        """A full batch of a large network takes seconds on a CPU, and the first map should not wait for one."""
        is_slow = not self.device.is_gpu and self.batch_size * self._model.work > self._workers * _WORK_PER_CORE / 4
        first = max(self._workers, self.batch_size // 4) if is_slow else self.batch_size
        return [slice(*ends) for ends in pairwise([0, *range(first, count, self.batch_size), count])]

    def run(self, inputs: Tensors) -> Tensors:
        (outputs,) = self.stream([inputs], lambda: False)
        return outputs

    def stream(self, batches: Iterable[Tensors], stopped: Callable[[], bool]) -> Generator[Tensors, None, None]:
        """The outputs of each batch. The next already runs while the caller decodes this one and encodes another.

        A batch of a large network takes seconds on a CPU, so it is abandoned once `stopped()` is true.
        """
        options = onnxruntime.RunOptions()
        options.log_severity_level = _FATAL_ONLY
        started = (self._start(inputs, options) for inputs in batches)
        running = deque(islice(started, 1))
        try:
            while running:
                running.extend(islice(started, 1))
                while not stopped() and wait(running[0], _POLL_SECONDS).not_done:
                    pass
                if stopped():
                    return
                yield self._joined(running.popleft())
        finally:
            options.terminate = True
            # A call that outlived the interpreter would crash it.
            wait([part for parts in running for part in parts if not part.cancel()])

    def _start(self, inputs: Tensors, options: Any) -> list[Future[list[Any]]]:
        if self.device.is_gpu:
            return [self._threads.submit(self._run_on_gpu, inputs)]
        shares = _split(inputs, -(-_count(inputs) // self._workers))
        return [self._threads.submit(self._run, share, options) for share in shares]

    def _joined(self, parts: list[Future[list[Any]]]) -> Tensors:
        try:
            return dict(zip(self._outputs, _concatenated([part.result() for part in parts]), strict=True))
        except Exception as error:
            raise EvaluatorError(f"the network failed on the device {self.device.name}: {_one_line(error)}") from error

    def _run_on_gpu(self, inputs: Tensors) -> list[Any]:
        while True:
            try:
                return _concatenated([self._run_padded(part) for part in _split(inputs, self.batch_size)])
            except Exception:
                # Most likely the playing engine has taken the memory. Providers have no common error for that.
                if self.batch_size == 1:
                    raise
                self.batch_size = max(size for size in _GPU_BATCHES if size <= self.batch_size // 2)
                self._load()

    def _run_padded(self, inputs: Tensors) -> list[Any]:
        count = _count(inputs)
        size = min(size for size in _GPU_BATCHES if size >= count)
        if size > count:
            inputs = {name: value[np.arange(size) % count] for name, value in inputs.items()}
        return [output[:count] for output in self._run(inputs)]

    def _run(self, inputs: Tensors, options: Any = None) -> list[Any]:
        return list(self._session.run(self._outputs, inputs, options))

    def _load(self) -> None:
        self._session: Any = None  # Its memory is needed for the next one.
        if self.device.winograd_from:
            with suppress(Exception):  # A graph from elsewhere may not survive rewriting; the original decides.
                return self._open(winograd_graph(self._model.onnx, self.device.winograd_from), whole=True)
        try:
            self._open(self._model.onnx, whole=True)
        except Exception:
            if not self.device.is_gpu:
                raise
            self._open(self._model.onnx, whole=False)
            self.refusals.append(f"{self.device.name} lacks some of this network's operations, which run on the CPU")

    def _open(self, graph: Path | bytes, *, whole: bool) -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = _FATAL_ONLY
        options.intra_op_num_threads = 1
        if isinstance(self._model.onnx, Path) and isinstance(graph, bytes):
            folder = str(self._model.onnx.parent)
            options.add_session_config_entry("session.model_external_initializers_file_folder_path", folder)
        if whole and self.device.is_gpu:
            options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        # With its own fallback on, ONNX Runtime would print the error and move to the CPU.
        providers = self.device.attach(self.device, options)
        self._session = onnxruntime.InferenceSession(graph, options, providers=providers, enable_fallback=False)
        if self.device.provider not in self._session.get_providers():
            raise EvaluatorError("ONNX Runtime could not load its libraries")
        self._outputs = [output.name for output in self._session.get_outputs()]
        if self.device.is_gpu:  # Some libraries are loaded only when first used.
            self._run({entry.name: np.zeros([1, *entry.shape[1:]], np.float32) for entry in self._session.get_inputs()})
            self.refusals.clear()  # That another way to the same GPU failed is of no interest.


def _count(inputs: Tensors) -> int:
    return len(next(iter(inputs.values())))


def _concatenated(parts: list[list[Any]]) -> list[Any]:
    return [np.concatenate(pieces) for pieces in zip(*parts, strict=True)] if parts[1:] else parts[0]


def _split(inputs: Tensors, size: int) -> list[Tensors]:
    starts = range(0, _count(inputs), size)
    return [{name: value[start : start + size] for name, value in inputs.items()} for start in starts]


def _usable_cores() -> int:
    cores = psutil.cpu_count(logical=False) or psutil.cpu_count() or 1
    process = psutil.Process()
    return min(cores, len(process.cpu_affinity())) if hasattr(process, "cpu_affinity") else cores


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
