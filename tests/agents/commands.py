"""Command lines of engines whose networks are out of sight, for the tests and the benchmark."""

import json
import sys
import tempfile
from pathlib import Path

from tests.support.leela_zero_files import write_network

ONLY_ANALYSIS = "kata-(raw|search)"
ONLY_LZ = "kata|set_position|rectangular|clear_cache"
ONLY_GENMOVE = "all_move_values|reg_genmove|clear_cache"


def wrapped(engine, folder, hide="", quirk=""):
    with tempfile.NamedTemporaryFile("w", suffix=".json", dir=folder, delete=False) as spec:
        json.dump({"engine": [str(word) for word in engine], "hide": hide, "quirk": quirk}, spec)
    return [sys.executable, str(Path(__file__).with_name("wrapper.py")), spec.name]


def leela_zero(program, folder):
    weights = write_network(Path(folder) / "leela-zero.txt")
    return [program, "--gtp", "--cpu-only", "--noponder", "--quiet", "--threads", "1", "--weights", str(weights)]
