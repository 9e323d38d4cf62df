"""GTP's clocks."""

import math
from collections.abc import Sequence

from engine_proxy.builtin.thinker import time_for_move


class Clock:
    """Arguments that make no sense raise ValueError or LookupError."""

    def __init__(self, main: float = math.inf, period: float = 0.0, stones: int = 0) -> None:
        """A period of overtime is for this many stones. A period for none means that there is no limit."""
        if not (main >= 0 and period >= 0 and stones >= 0):
            raise ValueError
        self._main, self._period, self._stones = math.inf if period and not stones else main, period, stones
        self.restart()

    @classmethod
    def from_kgs(cls, words: Sequence[str]) -> "Clock":
        system, *numbers = words
        if system.lower() == "none":
            return cls()
        if system.lower() == "absolute":
            return cls(float(numbers[0]))
        stones = {"byoyomi": 1, "canadian": int(numbers[2])}[system.lower()]
        return cls(float(numbers[0]), float(numbers[1]), stones)

    def restart(self) -> None:
        self._left = dict.fromkeys(("black", "white"), (self._main, 0))

    def set_left(self, colour: str, seconds: float, stones: int) -> None:
        if math.isnan(seconds):
            raise ValueError
        self._left[colour] = max(0.0, seconds), max(0, stones)

    def allowance(self, colour: str, moves_left: int) -> float:
        seconds, stones = self._left[colour]
        if stones:
            return time_for_move(seconds, stones)
        overtime = time_for_move(self._period, self._stones) if self._stones else 0.0
        return time_for_move(seconds, moves_left) + overtime

    def spend(self, colour: str, seconds: float) -> None:
        """Not every controller sends `time_left`."""
        left, stones = self._left[colour]
        self._left[colour] = (0.0, 0) if stones == 1 else (max(0.0, left - seconds), max(0, stones - 1))
