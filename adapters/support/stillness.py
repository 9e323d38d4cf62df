"""Tells a process that has hung from one that is thinking: the second uses a processor, here or over a connection."""

import math
import os
import time
from contextlib import suppress

PATIENCE_VARIABLE = "ENGINE_PROXY_PATIENCE"
_USUAL_PATIENCE = 30.0
_LOOKS, _SHORTEST_GAP = 8, 0.1
_WORK_SECONDS = 0.03
"""Less processor time than this is no sign of work: the clock that counts it is coarse."""


def patience() -> float:
    """The seconds for which a process that owes an answer may be still."""
    with suppress(KeyError, ValueError):
        if (seconds := float(os.environ[PATIENCE_VARIABLE])) > 0:
            return seconds
    return _USUAL_PATIENCE


class Stillness:
    """Watches a process and those that it started. Asking costs nothing while it keeps talking."""

    def __init__(self, pid: int) -> None:
        self._pid = pid
        self.reset()

    def reset(self) -> None:
        """The process has spoken, or owes nothing."""
        self._looked, self._used, self._seconds = time.monotonic(), math.inf, 0.0

    def seconds(self, limit: float) -> float:
        """How long it has done no work, as exactly as a comparison with `limit` needs. Ask often."""
        now, usual_gap = time.monotonic(), max(limit / _LOOKS, _SHORTEST_GAP)
        if (gap := now - self._looked) >= usual_gap:
            self._looked, used = now, self._processor_time()
            if self._used == math.inf and used is not None:
                self._used = used
            if used is None or abs(used - self._used) >= _WORK_SECONDS:
                self._used, self._seconds = math.inf if used is None else used, 0.0
            else:
                self._seconds += min(gap, 2 * usual_gap)  # The whole machine may have been asleep.
        return self._seconds

    def _processor_time(self) -> float | None:
        """None if that says nothing: the process waits for a core or a disk, or its work may be done elsewhere."""
        try:
            return _processor_time(self._pid)
        except Exception:  # Sandboxes and emulators refuse these questions in their own ways.
            return None


def _processor_time(pid: int) -> float | None:
    import psutil  # Not for the handshake.

    root, used = psutil.Process(pid), 0.0
    for process in [root, *root.children(recursive=True)]:
        status, name = process.status(), ""
        if status == psutil.STATUS_ZOMBIE:
            continue
        with suppress(OSError):
            name = process.name().lower()
        threads = {psutil.Process(thread.id).status() for thread in process.threads()} if psutil.LINUX else ()
        is_queued = psutil.STATUS_RUNNING in threads or psutil.STATUS_DISK_SLEEP in threads
        is_relay = name.startswith("wsl") or process.net_connections("all")
        if is_queued or (is_relay and status != psutil.STATUS_STOPPED):
            return None
        used += sum(process.cpu_times()[:4])
    return used
