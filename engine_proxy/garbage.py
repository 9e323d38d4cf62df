"""Garbage collection in the processes that are ours alone."""

import gc


def collect_rarely() -> None:
    """Importing Numba would otherwise set off a tenth of a second of fruitless collections, and so would some maps."""
    gc.set_threshold(50_000)
