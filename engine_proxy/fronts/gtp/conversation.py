"""The proxy's side of the talk with the playing engine: the client's commands, and hidden questions among them."""

import itertools
import threading
from collections.abc import Callable, Sequence

from adapters.games.go.history import GoHistory
from engine_proxy.fronts.gtp.engine_view import QUESTIONS, read_view
from engine_proxy.fronts.gtp.lines import Command, Exchange, Replies
from engine_proxy.fronts.gtp.mirror import GtpMirror
from engine_proxy.fronts.relay.streams import encoded
from engine_proxy.fronts.subject import Situation


class Conversation:
    def __init__(
        self,
        mirror: GtpMirror,
        replies: Replies,
        write: Callable[[bytes], None],
        wait_for: Callable[[threading.Event], None],
    ) -> None:
        self.mirror, self.replies, self._write, self._wait_for = mirror, replies, write, wait_for
        self.listed: frozenset[str] | None = None
        """The engine's commands, once it has listed them."""
        self._sending = threading.Lock()
        self._own_ids = itertools.count(900_000_000)  # KataGo reads nine digits at most.

    def situation(self) -> Situation[GoHistory]:
        return self.mirror.situation(read_view(self.ask(self.view_commands())))

    def commands(self) -> frozenset[str]:
        if self.listed is None:
            (listed,) = self.ask([Command("", "list_commands", [])])
            self.listed = frozenset(listed.words if listed.accepted else ())
        return self.listed

    def ask(self, commands: Sequence[Command]) -> list[Exchange]:
        """Our questions end any analysis, and their answers prove that all earlier commands have been answered."""
        *exchanges, last = self.send_hidden(commands)
        assert last.finished
        self._wait_for(last.finished)
        return exchanges

    def view_commands(self) -> list[Command]:
        return [Command("", name, []) for name in QUESTIONS if name in self.commands()]

    def send_hidden(self, commands: Sequence[Command]) -> list[Exchange]:
        # The last reply must be one that cannot go on after an empty line.
        numbered = [command._replace(id=str(next(self._own_ids))) for command in (*commands, Command("", "name", []))]
        exchanges = [Exchange(command, threading.Event()) for command in numbered]
        self.send(exchanges, encoded([command.text for command in numbered]))
        return exchanges

    def send(self, exchanges: list[Exchange], lines: bytes) -> None:
        with self._sending:
            self.replies.awaited.extend(exchanges)
            self._write(lines)
