"""The processor's cores, as far as this process may use them."""

import psutil


def usable_cores() -> list[int]:
    """Each hardware thread counts as one."""
    process = psutil.Process()
    return process.cpu_affinity() if hasattr(process, "cpu_affinity") else list(range(psutil.cpu_count() or 1))


def arithmetic_cores() -> int:
    """How many threads can multiply at full speed. Those of one physical core share its vector units."""
    count = len(usable_cores())
    return min(count, psutil.cpu_count(logical=False) or count)
