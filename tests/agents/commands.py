"""Command lines of engines whose networks are out of sight, for the tests and the benchmark."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

ONLY_ANALYSIS = "kata-(raw|search)"
ONLY_LZ = "kata|set_position|rectangular|clear_cache"
ONLY_GENMOVE = "all_move_values|reg_genmove|clear_cache"


def wrapped(engine, folder, hide="", quirk=""):
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=folder, delete=False) as spec:
        json.dump({"engine": [str(word) for word in engine], "hide": hide, "quirk": quirk}, spec)
    return [sys.executable, str(Path(__file__).with_name("wrapper.py")), spec.name]


def leela_zero(program, folder):
    """With random weights: one block of eight channels."""
    chance = np.random.default_rng(0)

    def layer(outputs, inputs):
        return [chance.normal(0, inputs**-0.5, outputs * inputs), np.zeros(outputs)]

    def unit(outputs, inputs):
        return [*layer(outputs, inputs), np.zeros(outputs), np.ones(outputs)]

    tower = unit(8, 18 * 9) + unit(8, 8 * 9) + unit(8, 8 * 9)
    tensors = tower + unit(2, 8) + layer(362, 722) + unit(1, 8) + layer(256, 361) + layer(1, 256)
    path = Path(folder) / "leela-zero.txt"
    path.write_text("1\n" + "".join(" ".join(f"{n:.4f}" for n in tensor) + "\n" for tensor in tensors))
    return [program, "--gtp", "--cpu-only", "--noponder", "--quiet", "--threads", "1", "--weights", str(path)]
