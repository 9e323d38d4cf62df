"""Runs a model in batches that suit its device."""

import math
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import islice, pairwise
from typing import Any

import numpy as np

from adapters.agents.networks.devices import CPU as CPU
from adapters.agents.networks.devices import DEVICES as DEVICES
from adapters.agents.networks.devices import Device as Device
from adapters.agents.networks.family import Compact, Tensors, as_floats
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.loading import Runner, load, one_line, run_options
from adapters.support.cores import arithmetic_cores
from explain.errors import EvaluatorError

_POINTS_PER_CORE = 2200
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


class Runtime:
    """A model, loaded on the first of the devices that really runs it."""

    def __init__(self, model: Model, devices: Sequence[Device]) -> None:
        self.refusals: list[str] = []
        """What the user should know: why the work is done in a slower way than it might be, and how to mend that."""
        self._model = model
        self._runner: Runner | None = None
        self.batch_size = max(size for size in _GPU_BATCHES if size == 1 or size * model.work <= _WORK_PER_GPU)
        for device in devices:
            self.device = device
            try:
                runner = self._load()
            except Exception as error:  # ONNX Runtime's errors share no other base.
                remedy = f" ({self.device.remedy})" if self.device.remedy else ""
                self.refusals.append(f"the device {self.device.name} is not available: {one_line(error)}{remedy}")
            else:
                break
        else:
            raise EvaluatorError("; ".join(self.refusals))
        # Each core runs its own share of a batch from end to end, which spares them waiting at every layer.
        self._workers = 1 if self.device.is_gpu else arithmetic_cores()
        self._threads = ThreadPoolExecutor(self._workers)
        if not self.device.is_gpu:
            points = max(math.prod(shape[1:]) for shape in runner.shapes.values())
            share = min(64, _POINTS_PER_CORE // points, int(_WORK_PER_CORE / max(1, model.work)))
            self.batch_size = self._workers * max(1, share)
        else:
            shapes = runner.shapes.items()
            self._padded = {name: np.zeros((self.batch_size, *shape), np.float32) for name, shape in shapes}

    def batches(self, count: int) -> list[slice]:
        """The first may be short: a map should not wait for a long batch, nor a GPU for the encoding of one."""
        if self.device.steady:
            first = self.batch_size  # A short one would take as long.
        elif self.device.is_gpu:
            first = _halved(self.batch_size) if count > self.batch_size else self.batch_size
        elif self.batch_size * self._model.work > self._workers * _WORK_PER_CORE / 4:
            first = max(self._workers, self.batch_size // 4)
        else:
            first = self.batch_size
        return [slice(*ends) for ends in pairwise([0, *range(first, count, self.batch_size), count])]

    def run(self, inputs: Compact) -> Tensors:
        (outputs,) = self.stream([inputs], lambda: False)
        return outputs

    def stream(self, batches: Iterable[Compact], stopped: Callable[[], bool]) -> Generator[Tensors, None, None]:
        """The outputs of each batch. The next already runs while the caller decodes this one and encodes another.

        A batch of a large network takes seconds on a CPU, so it is abandoned once `stopped()` is true.
        """
        options = run_options()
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

    def _start(self, inputs: Compact, options: Any) -> list[Future[Tensors]]:
        if self.device.is_gpu:
            return [self._threads.submit(self._run_on_gpu, inputs)]
        shares = _split(inputs, -(-_count(inputs) // self._workers))
        return [self._threads.submit(self._run, share, options) for share in shares]

    def _joined(self, parts: list[Future[Tensors]]) -> Tensors:
        try:
            return _concatenated([part.result() for part in parts])
        except Exception as error:
            raise EvaluatorError(f"the network failed on the device {self.device.name}: {one_line(error)}") from error

    def _run_on_gpu(self, inputs: Compact) -> Tensors:
        while True:
            try:
                return _concatenated([self._run_padded(part) for part in _split(inputs, self.batch_size)])
            except Exception:
                # Most likely the playing engine has taken the memory. Providers have no common error for that.
                if self.batch_size == 1:
                    raise
                self.batch_size, self._runner = _halved(self.batch_size), None  # Only a new one gives memory back.

    def _run_padded(self, inputs: Compact) -> Tensors:
        count = _count(inputs)
        size = self.batch_size if self.device.steady else min(size for size in _GPU_BATCHES if size >= count)
        for name, value in inputs.items():
            self._padded[name][:count] = value
            self._padded[name][count:size] = value[-1]  # A check of the outputs should meet only these positions.
        outputs = self._run({name: value[:size] for name, value in self._padded.items()})
        return {name: output[:count] for name, output in outputs.items()}

    def _load(self) -> Runner:
        shaped = self.device.with_options(self.device.shape_options(self._model.onnx, self.batch_size))
        self._runner, shortfall = load(self._model, shaped)
        if self.device.is_gpu:
            self.refusals.clear()  # That another way to the same GPU failed is of no interest.
        if shortfall:
            self.refusals.append(shortfall)
        return self._runner

    def _run(self, inputs: Compact, options: Any = None) -> Tensors:
        return (self._runner or self._load()).run(as_floats(inputs), options)


def _halved(batch_size: int) -> int:
    return max(size for size in _GPU_BATCHES if size == 1 or size <= batch_size // 2)


def _count(inputs: Compact) -> int:
    return len(next(iter(inputs.values())))


def _concatenated(parts: list[Tensors]) -> Tensors:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]} if parts[1:] else parts[0]


def _split(inputs: Compact, size: int) -> list[Compact]:
    starts = range(0, _count(inputs), size)
    return [{name: value[start : start + size] for name, value in inputs.items()} for start in starts]
