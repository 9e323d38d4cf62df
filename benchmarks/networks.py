"""Times warm maps by a network: python -m benchmarks.networks [NETWORK.pb.gz]"""

import json
import statistics
import sys
import time

from engine_proxy.config.settings import Settings
from engine_proxy.explainer import Explainer
from tests.support.resources import SHARED


def main():
    network = sys.argv[1] if sys.argv[1:] else SHARED / "models/maia-1900.pb.gz"
    first, *puzzles = json.loads((SHARED / "data/chess-pieces.json").read_text())
    for method in ("advantage", "paper"):
        with Explainer(Settings(model=str(network), method=method, device="cpu")) as explainer:
            explainer.explain(first["fen"])
            wall, cpu, counts = [], [], []
            for puzzle in puzzles:  # Each is new to the cache of results.
                started = time.perf_counter(), time.process_time()
                counts.append(explainer.explain(puzzle["fen"], move=puzzle["move"]).evaluations)
                wall.append(1000 * (time.perf_counter() - started[0]))
                cpu.append(1000 * (time.process_time() - started[1]))
        print(
            f"{method}, {len(puzzles)} maps: median {statistics.median(wall):.0f} ms, slowest {max(wall):.0f} ms;",
            f"median CPU time {statistics.median(cpu):.0f} ms, {statistics.median(counts):.0f} evaluations",
        )


if __name__ == "__main__":
    main()
