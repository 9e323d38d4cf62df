"""Decides when to stop waiting for the playing engine. One that may be thinking is never given up."""

import time
from collections.abc import Callable
from enum import Enum, auto

from adapters.support.stillness import Stillness, patience

_SILENCE_FACTOR = 20
"""An engine that is busy, or on another machine, has this many times the patience for a command that takes no time."""
_LEAVING_SECONDS = 0.45
"""After `quit` or the end of input, for an engine that does nothing."""
_TIDYING_SECONDS = 5.0
"""The same for one that is busy, and may be saving its files."""
_PARTING_PATIENCE, _STARTING_PATIENCE = 3.0, 10.0
"""The same for one that does nothing, and still owes an earlier reply, or its first."""


class Debt(Enum):
    """What the engine owes its client."""

    NOTHING = auto()
    ANALYSIS = auto()
    """Nothing either, but it writes until it is stopped."""
    REPLY = auto()
    """To a command that takes no time."""
    WORK = auto()
    """A reply that may take any time."""

    @property
    def is_owed(self) -> bool:
        return self in (Debt.REPLY, Debt.WORK)


class Watchdog:
    """Its questions must be asked several times a second."""

    def __init__(self, pid: int, ping: Callable[[], object]) -> None:
        """`ping` asks something that a healthy engine answers, in case it has only ignored a line."""
        self._stillness, self._ping, self._patience = Stillness(pid), ping, patience()
        self._heard = time.monotonic()
        self._has_pinged = False
        self._free_since: float | None = None

    def hear(self) -> None:
        """The engine has written a line, or cannot since the client reads none."""
        self._heard, self._has_pinged = time.monotonic(), False
        self._stillness.reset()

    def hang(self, debt: Debt, *, parting: bool, started: bool) -> str | None:
        """How the engine has hung, if it has."""
        if not parting:
            self._free_since = None
        if not debt.is_owed:
            if not parting:
                self.hear()
            return None
        limit = min(self._patience, _PARTING_PATIENCE if started else _STARTING_PATIENCE) if parting else self._patience
        still, silent = self._stillness.seconds(limit), time.monotonic() - self._heard
        if still > limit / 2 and not self._has_pinged:
            self._has_pinged = True
            self._ping()
        if still > limit:
            return f"hung: it owes a reply, and has done nothing for {limit:g} s"
        if debt is Debt.REPLY and silent > self._patience * _SILENCE_FACTOR:
            return f"hung: it owes a reply, and has said nothing for {silent:.0f} s"
        return None

    def lingers(self, debt: Debt, *, blocked: bool) -> bool:
        """Whether an engine that was told to leave has had its time. It is `blocked` while the client reads nothing."""
        now = time.monotonic()
        if self._free_since is None or debt.is_owed or (blocked and debt is not Debt.ANALYSIS):
            self._free_since = now
            return False
        if blocked:
            return now - self._free_since > _LEAVING_SECONDS
        return self._stillness.seconds(_LEAVING_SECONDS) > _LEAVING_SECONDS or now - self._free_since > _TIDYING_SECONDS
