"""Half precision, for as long as it gives the answers of float32."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from adapters.agents.networks.family import Tensors

Run = Callable[[Tensors, Any], Tensors]

TRIAL_BATCHES = 4
"""Enough to reach past the choice of a move, into the edits of the first map."""
TOLERANCES = {"policy": 0.03, "value": 0.04, "wdl": 0.04, "lead": 0.2}
"""Root mean squares, for each position. Such noise in the policy leaves Go maps correlated over 0.99."""
_OTHER_TOLERANCE = 0.005
"""Ownership and action values lie in -1..1."""


def converted(graph: Path | bytes) -> bytes:
    """Its inputs and outputs stay float32."""
    import onnx
    from onnxruntime.transformers.float16 import convert_float_to_float16

    model = onnx.load(graph) if isinstance(graph, Path) else onnx.load_from_string(graph)
    return bytes(convert_float_to_float16(model, keep_io_types=True).SerializeToString())


class Checked:
    """Runs the first batches both ways, since only real positions show the errors that matter.

    After a disagreement there, or an overflow at any time, float32 does all the work. It serves one thread.
    """

    def __init__(self, half: Run, exact: Run, shapes: dict[str, tuple[int, ...]]) -> None:
        self.shapes = shapes
        self._half: Run | None = half
        self._exact, self._trials = exact, TRIAL_BATCHES

    def run(self, inputs: Tensors, options: Any) -> Tensors:
        if self._half:
            outputs = self._half(inputs, options)
            # NaN fails this too. With -inf a network may rule moves out.
            is_sound = all((output < np.inf).all() for output in outputs.values())
            if is_sound and (self._trials <= 0 or _agree(outputs, self._exact(inputs, options))):
                self._trials -= 1
                return outputs
            self._half = None
        return self._exact(inputs, options)


def _agree(found: Tensors, exact: Tensors) -> bool:
    for head, wanted in exact.items():
        errors = np.subtract(found[head], wanted, out=np.zeros(wanted.shape), where=found[head] != wanted)
        worst = np.square(errors).reshape(len(errors), -1).mean(axis=1).max() ** 0.5
        if not worst <= TOLERANCES.get(head, _OTHER_TOLERANCE):
            return False
    return True
