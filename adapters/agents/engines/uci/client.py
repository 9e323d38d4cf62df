"""Talks UCI, or its cousin UCCI, to one engine process: the handshake, options, and one search at a time."""

import time
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress

from adapters.agents.engines.channel import Channel
from adapters.agents.engines.pool import POLL_SECONDS, Cancelled
from adapters.agents.engines.uci.lines import Declaration, from_ucci, is_error, read_option, shifted
from explain.errors import EvaluatorError
from explain.evaluation import never

SILENCE_SECONDS = 30.0
"""An engine that owes an answer and says nothing for this long has hung."""
ANSWER_SECONDS = 600.0
STOP_SECONDS = 1.0
_KEPT_LINES = 4096
_FIRST_GREETING_SECONDS = 2.0
_UCCI_NAMES = {"hash": "hashsize", "ownbook": "usebook"}
_ACCEPTED: dict[tuple[str, ...], str] = {}
"""The greeting that each command has answered."""


class UciClient:
    """After an EvaluatorError the engine's state is unknown, and the channel must be closed."""

    def __init__(self, channel: Channel) -> None:
        self.channel, self.name = channel, channel.name
        self.greeting, self.shift = "uci", 0
        """The engine's ranks exceed those of every move that goes in or comes out by the shift."""
        self.options: dict[str, Declaration] = {}
        """What the engine declares, by lower-case name."""
        self._values: dict[str, str] = {}
        self._unsent: list[str] = []
        self._forgets = True

    def handshake(self, greetings: tuple[str, ...] = ("uci",)) -> None:
        """An engine may exit on the wrong greeting or ignore it, so each gets a new process, and first a short wait."""
        engine = self.channel.engine
        greetings = (known,) if (known := _ACCEPTED.get(engine.words)) in greetings and known else greetings
        hasty = [(greeting, _FIRST_GREETING_SECONDS) for greeting in greetings if greetings[1:]]
        for greeting, seconds in hasty:
            with suppress(EvaluatorError):
                return self._greet(greeting, seconds)
            self.channel.close()
            self.channel = Channel(engine)
        return self._greet(greetings[0], ANSWER_SECONDS)

    def _greet(self, greeting: str, seconds: float) -> None:
        self.greeting = greeting
        self.channel.send([greeting])
        for line in self._read_until(f"{greeting}ok", never, seconds):
            if line.startswith("id name "):
                self.name = line.removeprefix("id name ").strip()
            elif option := read_option(line):
                self.options[option.name.lower()] = option
        _ACCEPTED[self.channel.engine.words] = greeting

    def set_option(self, name: str, value: str | int) -> None:
        """Takes effect with the next search. Numbers are brought into range; undeclared options are skipped."""
        if not (option := self.options.get(name.lower()) or self.options.get(_UCCI_NAMES.get(name.lower(), ""))):
            return
        if isinstance(value, int) and option.low is not None and option.high is not None:
            value = max(option.low, min(option.high, value))
        if self._values.get(option.name) != str(value):
            self._values[option.name] = str(value)
            words = f"name {option.name} value" if self.greeting == "uci" else option.name
            self._unsent.append(f"setoption {words} {value}")

    def new_game(self) -> list[str]:
        """The commands that send the options, and make the engine forget its searches."""
        self.forget()
        return self._preparations()

    def forget(self, *, wholly: bool = True) -> None:
        """Takes effect with the next search. Setting the hash again empties it, and leaves what orders the moves."""
        self._forgets |= wholly
        if not wholly and (size := self._values.pop(self.options["hash"].name, None)):
            self.set_option("Hash", size)

    def seconds_to_forget(self) -> float:
        started = time.perf_counter()
        self.channel.send(self.new_game())
        self._read_until("readyok", never)
        return time.perf_counter() - started

    def _preparations(self) -> list[str]:
        commands = [*self._unsent, *["ucinewgame" if self.greeting == "uci" else "setoption newgame"] * self._forgets]
        self._unsent, self._forgets = [], False
        return [*commands, "isready"]

    def position(self, words: str) -> str:
        start, word, moves = words.partition(" moves ")
        return f"position {start}{word}{shifted(moves, self.shift)}"

    def plain(self, line: str) -> str:
        """A line of the engine's, as UCI and with our ranks."""
        return shifted(line if self.greeting == "uci" else from_ucci(line), -self.shift)

    def search(
        self,
        position: str,
        limit: str,
        cancelled: Callable[[], bool],
        moves: Collection[str] = (),
        legal: Collection[str] = (),
    ) -> deque[str]:
        """The last lines of a search, up to `bestmove`.

        `position` is what follows that command. `moves` limit the search; UCCI bans the other `legal` ones.
        """
        if cancelled():
            raise Cancelled
        go = [f"go {limit} searchmoves {' '.join(moves)}" if moves else f"go {limit}"]
        if moves and self.greeting == "ucci":
            go = [f"banmoves {' '.join(move for move in legal if move not in moves)}", f"go {limit}"]
        # Engines read in order, so nothing needs to wait for `readyok`. It marks where this search's output starts.
        self.channel.send([*self._preparations(), self.position(position), *(shifted(each, self.shift) for each in go)])
        self._read_until("readyok", never)
        try:
            return self._read_until("bestmove", cancelled)
        except Cancelled:
            self.channel.send(["stop"])
            self._read_until("bestmove", never, STOP_SECONDS)
            raise

    def _read_until(self, word: str, cancelled: Callable[[], bool], seconds: float = ANSWER_SECONDS) -> deque[str]:
        lines: deque[str] = deque(maxlen=_KEPT_LINES)
        started = heard = time.monotonic()
        while not cancelled():
            line = self.channel.receive(POLL_SECONDS)
            now = time.monotonic()
            if line is not None:
                heard, line = now, self.plain(line)
                lines.append(line)
                if line.startswith(word):
                    return lines
                if word in ("readyok", "bestmove") and is_error(line):
                    raise EvaluatorError(f"{self.name} reported: {line.removeprefix('info string ')[:300]}")
            if now - heard > SILENCE_SECONDS or now - started > seconds:
                raise EvaluatorError(f"{self.name} hung: no {word} after {now - started:.0f} s")
        raise Cancelled
