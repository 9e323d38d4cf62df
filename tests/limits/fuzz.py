"""Runs a fuzzer: python -m tests.limits.fuzz lines|arguments|models [--minutes 10] [--first SEED]

Each case follows from its seed alone. A fault is anything but a result or a one-line refusal.
"""

import argparse
import faulthandler
import importlib
import itertools
import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from collections import Counter
from pathlib import Path

from explain.errors import ExplainError

FUZZERS = ("lines", "arguments", "models")
SLOW_SECONDS = 10
"""Of processor time, for one case."""


def run(name, seeds, folder):
    """Counts of the outcomes, and the first seed of each distinct fault."""
    case = importlib.import_module(f"tests.limits.fuzzers.{name}").prepare(folder)
    outcomes, faults = Counter(), {}
    for seed in seeds:
        outcome, fault = attempt(case, seed)
        outcomes[outcome] += 1
        if fault and fault[0] not in faults:
            faults[fault[0]] = f"seed {seed}: {fault[1]:.300}"
            print(fault[0], faults[fault[0]], file=sys.stderr, flush=True)
    return outcomes, faults


def attempt(case, seed):
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):  # They would reach the user's screen.
            case(random.Random(seed))
    except Exception as error:
        if isinstance(error, ExplainError) and "\n" not in str(error):
            return "refused", None
        place = traceback.extract_tb(error.__traceback__)[-1]
        return "fault", (f"{type(error).__name__} in {Path(place.filename).name}, {place.name}", ascii(error))
    return "accepted", None


def timed_seeds(first, minutes, slow):
    end = time.monotonic() + 60 * minutes
    for seed in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(first)):
        start = time.process_time()
        yield seed
        if time.process_time() - start > SLOW_SECONDS:
            slow.append(seed)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", choices=FUZZERS)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--first", type=int, default=0)
    options, slow = parser.parse_args(), []
    faulthandler.enable()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["ENGINE_PROXY_CACHE"] = str(Path(folder, "cache"))
        outcomes, faults = run(options.fuzzer, timed_seeds(options.first, options.minutes, slow), Path(folder))
    print(f"{outcomes.total():,} cases in {time.process_time() / 60:.1f} processor minutes: {dict(outcomes)}")
    print(f"{len(faults)} distinct faults; slow seeds: {slow}")
    return bool(faults or slow)


if __name__ == "__main__":
    sys.exit(main())
