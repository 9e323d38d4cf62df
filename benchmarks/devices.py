"""Checks and times each device present, on whole 19x19 maps through GTP: python -m benchmarks.devices

Each map is compared with the one that the plain float32 graph gives on the CPU. Needs no engine.
"""

import argparse
import json
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from adapters.agents.networks import devices, runtime
from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.evaluator import NetworkEvaluator
from adapters.games.go.rules import Rules
from adapters.games.reading import read_game
from benchmarks.measuring import header, recorded_positions, row, seconds, set_up, timed
from explain.driver import Driver
from explain.method import Question
from explain.methods import DEFAULT_METHOD
from tests.support import katago_files
from tests.support.clients import AGREEABLE_ENGINE, Gtp
from tests.support.networks import PLAIN_CPU
from tests.support.resources import SMALL_NETWORK

METHODS = ("paper", DEFAULT_METHOD)
SLOW = 3600
PAUSE_SECONDS = 5
"""Long enough for an idle GPU to lower its clock, as it does while a player looks at a map."""


def position_of(path, ply):
    return replace(read_game(str(path)).at(ply), rules=Rules(), komi=7.5).position()


def reference_maps(network, positions):
    plain = NetworkEvaluator(network, "go", [PLAIN_CPU], "network", False, False, None)
    driver, maps = Driver(plain), {method: [] for method in METHODS}
    for position in (position_of(*each) for each in positions):
        for method in METHODS:
            maps[method].append(driver.explain(Question(position, driver.best_move(position)), method))
    return maps


def agreement(record, reference):
    """The correlation of two maps, and how many of the top ten points they share."""
    points = sorted(record["scores"] | reference.scores)
    ours, theirs = (np.array([scores.get(p, 0) for p in points]) for scores in (record["scores"], reference.scores))
    tops = [set(np.argsort(-scores, kind="stable")[:10]) for scores in (ours, theirs)]
    return np.corrcoef(ours, theirs)[0, 1], len(tops[0] & tops[1])


def measure(name, network, device, method, positions, references, pause=0):
    """Whether the device worked. Each call has a proxy of its own, which has nothing cached."""
    flags = ["--model", network, "--device", device, "--method", method, "--seconds", "none"]
    times, agreements = [], []
    with Gtp([sys.executable, "-m", "engine_proxy", "gtp", *flags, "--", *AGREEABLE_ENGINE]) as proxy:
        for position, reference in zip([(positions[0][0], 9), *positions], [None, *references], strict=True):
            set_up(proxy, *position)
            time.sleep(pause if reference else 0)
            elapsed, reply = timed(proxy.ask, "explain json", SLOW)
            if reply.startswith("?"):
                row(name, device, "", reply[2:], "", "")
                return False
            record = json.loads(reply[1:])
            assert (record["complete"], record["evaluator"]["device"]) == (True, device)
            if reference:
                times.append(elapsed)
                agreements.append(agreement(record, reference))
    correlations, shared = zip(*agreements, strict=True)
    notice = f" ({notice})" if (notice := record["evaluator"]["notice"]) else ""
    work = f"`{method}`, after {pause} s idle" if pause else f"`{method}`"
    row(name, device + notice, work, seconds(*times), f"{min(correlations):.6f}", min(shared))
    return True


def encoded_edits(position):
    edited = [edit.position for edit in position.edits(0) if edit.position]
    return ENCODINGS["katago"].encode([position, *edited], history=False)


def report(seed, count, gpus=None):
    gpus = gpus or [device.name for device in runtime.DEVICES if device.is_gpu and device.absence() is None]
    positions = recorded_positions(count, seed)
    boards = [position_of(*each) for each in positions]
    inputs = encoded_edits(boards[0])
    header("Network", "Device", "Method", "Time", "Lowest correlation", "Fewest of the top 10")
    row("any", "cpu", "edits and encoding alone", seconds(*(timed(encoded_edits, b)[0] for b in boards)), "", "")
    with tempfile.TemporaryDirectory() as folder:
        measure_network("b6c96", SMALL_NETWORK, gpus, positions, inputs)
        if gpus:
            katago_files.write_network(large := Path(folder, "b28.bin"), 15, katago_files.B28)
            measure_network("b28, random weights", large, gpus, positions[:1], inputs)
    if sys.platform == "linux":
        print("\nGPUs that Vulkan lists:", ", ".join(devices.vulkan_gpus()) or "none")


def measure_network(name, network, gpus, positions, inputs):
    references = reference_maps(network, positions)
    for device in gpus:
        for method, pause in [*((method, 0) for method in METHODS), (DEFAULT_METHOD, PAUSE_SECONDS)]:
            if not measure(name, network, device, method, positions, references[method], pause):
                break
    if gpus:
        time_pytorch(name, network, inputs)
    measure(name, network, "cpu", DEFAULT_METHOD, positions, references[DEFAULT_METHOD])


def time_pytorch(name, network, inputs):
    try:
        from benchmarks.torch_graph import forward_times
    except ImportError:
        return
    for precision, elapsed in forward_times(network, inputs).items():
        row(name, f"PyTorch on CUDA, {precision}", "the forward pass alone", seconds(elapsed), "", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="chooses the positions")
    parser.add_argument("--positions", type=int, default=7)
    parser.add_argument("--device", action="append", help="a GPU device to check; by default all that are present")
    arguments = parser.parse_args()
    report(arguments.seed, arguments.positions, arguments.device)
