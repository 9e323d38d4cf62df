"""Talks UCI to one engine process: the handshake, options, and one search at a time."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from adapters.agents.engines.channel import Channel
from adapters.agents.engines.pool import POLL_SECONDS, Cancelled
from adapters.agents.engines.uci.lines import Declaration, is_error, read_option
from explain.errors import EvaluatorError

SILENCE_SECONDS = 30.0
"""An engine that owes an answer and says nothing for this long has hung."""
ANSWER_SECONDS = 600.0
STOP_SECONDS = 1.0
_KEPT_LINES = 4096


class UciClient:
    """After an EvaluatorError the engine's state is unknown, and the channel must be closed."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self.name = channel.name
        self.options: dict[str, Declaration] = {}
        """What the engine declares, by lower-case name."""
        self._values: dict[str, str] = {}
        self._unsent: list[str] = []

    def handshake(self) -> None:
        self._channel.send(["uci"])
        for line in self._read_until("uciok", lambda: False):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            elif option := read_option(line):
                self.options[option.name.lower()] = option

    def set_option(self, name: str, value: str | int) -> None:
        """Takes effect with the next search. Numbers are brought into range; undeclared options are skipped."""
        if not (option := self.options.get(name.lower())):
            return
        if isinstance(value, int) and option.low is not None and option.high is not None:
            value = max(option.low, min(option.high, value))
        if self._values.get(option.name) != str(value):
            self._values[option.name] = str(value)
            self._unsent.append(f"setoption name {option.name} value {value}")

    def search(self, position: str, limit: str, moves: Sequence[str], cancelled: Callable[[], bool]) -> deque[str]:
        """The last lines of a search, up to `bestmove`. Earlier searches leave no trace in it.

        `position` is a FEN, which ` moves ...` may follow.
        """
        if cancelled():
            raise Cancelled
        go = f"go {limit} searchmoves {' '.join(moves)}" if moves else f"go {limit}"
        # Engines read in order, so nothing needs to wait for `readyok`. It marks where this search's output starts.
        self._channel.send([*self._unsent, "ucinewgame", "isready", f"position fen {position}", go])
        self._unsent.clear()
        self._read_until("readyok", lambda: False)
        try:
            return self._read_until("bestmove", cancelled)
        except Cancelled:
            self._channel.send(["stop"])
            self._read_until("bestmove", lambda: False, STOP_SECONDS)
            raise

    def _read_until(self, word: str, cancelled: Callable[[], bool], seconds: float = ANSWER_SECONDS) -> deque[str]:
        lines: deque[str] = deque(maxlen=_KEPT_LINES)
        started = heard = time.monotonic()
        while not cancelled():
            line = self._channel.receive(POLL_SECONDS)
            now = time.monotonic()
            if line is not None:
                heard = now
                lines.append(line)
                if line.startswith(word):
                    return lines
                if word != "uciok" and is_error(line):
                    raise EvaluatorError(f"{self.name} reported: {line.removeprefix('info string ')[:300]}")
            if now - heard > SILENCE_SECONDS or now - started > seconds:
                raise EvaluatorError(f"{self.name} hung: no {word} after {now - started:.0f} s")
        raise Cancelled
