"""Talks GTP to one engine process. It knows the framing, and nothing of Go."""

import re
import time
from collections.abc import Callable, Generator, Sequence

from adapters.agents.engines.channel import Channel
from adapters.agents.engines.pool import POLL_SECONDS, Cancelled
from explain.errors import EvaluatorError
from explain.evaluation import never

SILENCE_SECONDS = 120.0
_CATCHING_UP_SECONDS = 1.0
_MAX_REPLY_LINES = 10_000
_REPLY = re.compile(r"([=?])\d*(?:\s+|$)(.*)")
# Pachi ends an analysis only for a real command, and Leela Zero would take an unknown one for a prefix.
_INTERRUPTION = "name"


class Refused(EvaluatorError):
    """The engine answered `?`. It is still ready for the next command."""


class GtpClient:
    """After any EvaluatorError but `Refused`, the engine's state is unknown and the channel must be closed."""

    def __init__(self, channel: Channel, patience: float | None = None) -> None:
        """An engine that owes a reply and says nothing for `patience` seconds has hung."""
        self._channel = channel
        self.patience = patience or SILENCE_SECONDS
        self.name = channel.name
        self.version = ""
        self.commands: frozenset[str] = frozenset()
        self._owed = 0
        self._asked = 0.0
        """When the replies that are owed were given up."""
        self._previous = ""
        """The latest line of the reply in hand; empty between replies."""
        self._held: str | None = None

    def handshake(self) -> None:
        name, self.version, commands = self.ask_all(["name", "version", "list_commands"])
        self.name, self.commands = name or self.name, frozenset(commands.split())

    def knows(self, *commands: str) -> bool:
        return self.commands.issuperset(commands)

    def ask(self, command: str, cancelled: Callable[[], bool] = never) -> str:
        """The text of the reply. Raises Cancelled soon after `cancelled()` turns true, and stays usable."""
        return self.ask_all([command], cancelled)[0]

    def ask_all(self, commands: Sequence[str], cancelled: Callable[[], bool] = never) -> list[str]:
        """Sends the commands at once, which spares a remote engine a round trip for each."""
        self._send(commands, cancelled)
        try:
            return [self._whole_reply(command, cancelled) for command in commands]
        except Cancelled:
            self._interrupt()
            raise

    def stream(self, command: str, cancelled: Callable[[], bool] = never) -> Generator[str, None, None]:
        """The lines of a reply as they come. Closing the generator ends the engine's analysis."""
        self._send([command], cancelled)
        try:
            yield from self._reply(command, cancelled)
        finally:
            if self._owed:
                self._interrupt()

    def _send(self, commands: Sequence[str], cancelled: Callable[[], bool]) -> None:
        # The wait may itself be cancelled, again and again, so the time counts from the interruption.
        deadline = max(self._asked + self.patience, time.monotonic() + _CATCHING_UP_SECONDS)

        def gives_up() -> bool:
            if time.monotonic() > deadline:
                raise EvaluatorError(f"{self.name} hung: it does not end its analysis")
            return cancelled()

        while self._owed:  # Replies that were given up.
            self._next_line(_INTERRUPTION, gives_up)
        self._channel.send(commands)
        self._owed = len(commands)

    def _interrupt(self) -> None:
        self._channel.send([_INTERRUPTION])
        self._owed, self._asked = self._owed + 1, time.monotonic()

    def _whole_reply(self, command: str, cancelled: Callable[[], bool]) -> str:
        lines = []
        for line in self._reply(command, cancelled):
            lines.append(line)
            if len(lines) > _MAX_REPLY_LINES:
                raise EvaluatorError(f"{self.name} answered {command.split()[0]} with over {_MAX_REPLY_LINES:,} lines")
        return "\n".join(lines).strip()

    def _reply(self, command: str, cancelled: Callable[[], bool]) -> Generator[str, None, None]:
        opening = _REPLY.match(self._next_line(command, cancelled))
        assert opening
        if opening[1] == "?":
            raise Refused(f"{self.name} refused `{command[:40]}`: {opening[2][:200]}")
        yield opening[2]
        while line := self._next_line(command, cancelled):
            yield line

    def _next_line(self, command: str, cancelled: Callable[[], bool]) -> str:
        """The next line that belongs to a reply; the empty one ends it. Banners between replies are dropped."""
        deadline = time.monotonic() + self.patience
        while not cancelled():
            line, self._held = self._held or self._channel.receive(POLL_SECONDS), None
            if line is not None:
                if self._previous == "=" and _REPLY.match(line):  # GNU Go ends an empty list with no empty line.
                    line, self._held = "", line
                if self._previous or _REPLY.match(line):
                    self._previous = line.strip()
                    self._owed -= not self._previous
                    return self._previous
                if not self.commands and "unknown command" in line.lower():
                    raise EvaluatorError(f"{self.name} does not speak GTP: it said {line[:100]!r}")
            if time.monotonic() > deadline:
                raise EvaluatorError(f"{self.name} hung: no reply to {command.split()[0]} in {self.patience:.0f} s")
        raise Cancelled
