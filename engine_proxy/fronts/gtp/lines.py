"""GTP's syntax, and the pairing of replies with commands. Does no I/O."""

import re
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine_proxy.fronts.relay.streams import decoded, encoded

_CONTROL = re.compile(r"[\0-\x08\n-\x1f\x7f]|#.*", re.DOTALL)
_COMMAND = re.compile(r"[ \t]*([0-9]*)(.*)", re.DOTALL)
_HEADER = re.compile(rb"([=?])([0-9]*)(?:\s|$)")
_KEPT_LINES = 1000


class Command(NamedTuple):
    id: str
    name: str
    """In lower case. Empty for a line that holds only an id."""
    arguments: list[str]

    @property
    def text(self) -> str:
        return " ".join([self.id, self.name, *self.arguments]).strip()

    @property
    def is_restricted(self) -> bool:
        """Whether an analysis is told to leave some moves out."""
        return not {"avoid", "allow"}.isdisjoint(self.arguments)

    @property
    def streams(self) -> bool:
        return "analyze" in self.name and not self.name.startswith(("analyze_", "gogui-", "tactical_"))


def parse_command(line: bytes) -> Command | None:
    """None for an empty line or a comment, which get no reply."""
    parts = _COMMAND.fullmatch(_CONTROL.sub("", decoded(line)))
    assert parts
    words = [word for word in parts[2].replace("\t", " ").split(" ") if word]
    return Command(parts[1], words[0].lower() if words else "", words[1:]) if words or parts[1] else None


def reply(command: Command, lines: list[str], *, accepted: bool = True) -> bytes:
    return reply_start(command, lines, accepted=accepted) + b"\n"


def reply_start(command: Command, lines: list[str], *, accepted: bool = True) -> bytes:
    """The space after the id is always there, since GoGui drops whatever comes before the first space."""
    return encoded([f"{'=' if accepted else '?'}{command.id} " + "\n".join(lines)])


@dataclass(eq=False)
class Exchange:
    command: Command
    finished: threading.Event | None = None
    """Only the proxy's own commands have one. The client sees neither them nor their replies."""
    accepted: bool | None = None
    """None until a reply starts; for good if the engine never gives one."""
    lines: deque[str] = field(default_factory=lambda: deque(maxlen=_KEPT_LINES))
    analysis: bytes = b""
    """The latest `info` line, which is not kept among the others."""
    questions: Sequence["Exchange"] = ()
    """The proxy's latest questions about the engine's board before this command, if automatic work needs them."""
    changes: int = 0
    """How many commands that change the position had been sent, this one included."""

    @property
    def hidden(self) -> bool:
        return self.finished is not None

    @property
    def words(self) -> list[str]:
        return " ".join(self.lines).split()


class Replies:
    """Follows the engine's output. Replies come in the order of their commands."""

    def __init__(self, on_finished: Callable[[Exchange], None]) -> None:
        self.awaited: deque[Exchange] = deque()
        self.current: Exchange | None = None
        self._on_finished = on_finished
        self._after_hidden = False

    def unanswered(self) -> list[Exchange]:
        """The exchange in hand, and those after it."""
        awaited = self.awaited.copy()
        return [*filter(None, [self.current]), *awaited]

    def read(self, line: bytes) -> Exchange | None:
        """The exchange to which the line belongs, if any."""
        exchange = self.current
        if self.awaited and (header := _HEADER.match(line)) and self._opens_a_reply(header[2].decode()):
            if exchange:
                self._finish(exchange)
            exchange = self.current = self._take(header[2].decode())
            exchange.accepted = header[1] == b"="
            exchange.lines.append(decoded(line[header.end() :]).rstrip())
        elif exchange is None:
            # A reply with an empty line inside it goes on after its apparent end.
            return self.awaited[0] if self._after_hidden and self.awaited and self.awaited[0].hidden else None
        elif line.startswith(b"info "):
            exchange.analysis = line
        elif line.strip(b"\r\n"):
            exchange.lines.append(decoded(line).rstrip())
        else:
            self._finish(exchange)
        return exchange

    def _opens_a_reply(self, reply_id: str) -> bool:
        """Some replies are never closed: Pachi's first of two analyses, KataGo's to a bare id, GNU Go's empty lists."""
        current = self.current
        if current is None or current.command.streams or not current.command.name:
            return True
        return (len(current.lines) == 1 and not current.lines[0]) or self._ours(reply_id) is not None

    def _ours(self, reply_id: str) -> Exchange | None:
        return next((e for e in self.awaited.copy() if e.hidden and e.command.id == reply_id), None)

    def _take(self, reply_id: str) -> Exchange:
        """A reply to one of our own commands proves that those before it will get none."""
        if reply_id and reply_id != self.awaited[0].command.id and (ours := self._ours(reply_id)):
            while self.awaited[0] is not ours:
                self._finish(self.awaited.popleft())
        return self.awaited.popleft()

    def _finish(self, exchange: Exchange) -> None:
        self.current, self._after_hidden = None, exchange.hidden
        self._on_finished(exchange)
        if exchange.finished:
            exchange.finished.set()
