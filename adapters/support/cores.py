"""The processor's cores, as far as this process may use them."""

import os
from contextlib import suppress

import psutil


def usable_cores() -> list[int]:
    """Each hardware thread counts as one."""
    with suppress(AttributeError, OSError, psutil.Error):  # macOS has no affinity.
        return psutil.Process().cpu_affinity()
    return list(range(os.cpu_count() or 1))


def arithmetic_cores() -> int:
    """How many threads can multiply at full speed. Those of one physical core share its vector units."""
    count = len(usable_cores())
    with suppress(OSError, psutil.Error):
        return min(count, psutil.cpu_count(logical=False) or count)
    return count
