"""Relays GTP, and answers `explain`."""

import itertools
import threading
from collections.abc import Sequence

from adapters.agent import Agent
from engine_proxy.gtp.engine_view import QUESTIONS, read_view
from engine_proxy.gtp.lines import Command, Exchange, Replies, parse_command, reply
from engine_proxy.gtp.mirror import ANALYSIS_COMMANDS, Mirror
from engine_proxy.log import as_json
from engine_proxy.proxy.front import Front, reason_for
from engine_proxy.proxy.jobs import Job
from engine_proxy.proxy.streams import encoded
from engine_proxy.query import parse_query
from engine_proxy.render.text import plain, text_lines
from engine_proxy.settings import Settings
from engine_proxy.subject import Situation

ADDED_COMMANDS = ("explain",)
_MAYBE_UNANSWERED = ("", "go", "auto")
"""GNU Go ignores a line that holds only an id, and Leela Zero plays on the other two without a reply."""


class GtpFront(Front):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        super().__init__(agent, settings)
        assert agent.engine
        self._mirror = Mirror(agent.engine.folder)
        self._replies = Replies(self._mirror.follow)
        self._own_ids = itertools.count(900_000_000)  # KataGo reads nine digits at most.
        self._engine_commands: list[str] | None = None

    def on_client_line(self, line: bytes) -> None:
        if line.strip() == b"# interrupt":
            self.gate.interrupt()
        self.gate.submit(line)

    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        command = parse_command(line)
        if command and command.name == "explain":
            self.gate.close_during(lambda: self.client.write(self._explain(command, interrupted)))
            return
        if command:
            self._replies.awaited.append(Exchange(command))
            self.quitting |= command.name == "quit"
        self.engine.write(line)
        if command and command.name in _MAYBE_UNANSWERED:
            self._send_hidden(["name"])

    def on_engine_line(self, line: bytes) -> None:
        exchange = self._replies.read(line)
        if exchange is None:
            self.client.write(line)
        elif not exchange.hidden:
            self.client.write(self._amended(exchange, line))

    def is_owed_a_reply(self) -> bool:
        current = self._replies.current
        return bool(self._replies.awaited) or (current is not None and current.command.name not in ANALYSIS_COMMANDS)

    def _amended(self, exchange: Exchange, line: bytes) -> bytes:
        """Makes the added commands known."""
        _, name, arguments = exchange.command
        if name == "list_commands" and exchange.accepted and not line.strip(b"\r\n"):
            return b"".join(added.encode() + line for added in ADDED_COMMANDS if added not in exchange.lines) + line
        if name == "known_command" and len(arguments) == 1 and arguments[0] in ADDED_COMMANDS:
            return line.replace(b"false", b"true")
        return line

    def _explain(self, command: Command, interrupted: threading.Event) -> bytes:
        try:
            situation = self._situation()
            query = parse_query(command.arguments)
            job = Job(self.agent, self.settings, query, situation)
            explanation, warnings = self.explain(job, self._mirror.game_number, interrupted.is_set)
            if query.json:
                return reply(command, [as_json(explanation.to_record() | ({"warnings": warnings} if warnings else {}))])
            return reply(command, [*text_lines(explanation), *(f"Warning: {plain(text)}" for text in warnings)])
        except Exception as error:
            return reply(command, [plain(reason_for(error))], accepted=False)

    def _situation(self) -> Situation:
        """Our questions end any analysis, and their answers prove that all earlier commands have been answered."""
        if self._engine_commands is None:
            self._engine_commands = " ".join(self._ask(["list_commands"]).get("list_commands", [])).split()
        answers = self._ask([name for name in QUESTIONS if name in self._engine_commands])
        return self._mirror.situation(read_view(answers))

    def _ask(self, names: Sequence[str]) -> dict[str, list[str]]:
        # The last reply must be one that cannot go on after an empty line.
        *exchanges, last = self._send_hidden([*names, "name"])
        assert last.finished
        self.wait_for(last.finished)
        return {exchange.command.name: list(exchange.lines) for exchange in exchanges if exchange.accepted}

    def _send_hidden(self, names: Sequence[str]) -> list[Exchange]:
        exchanges = [Exchange(Command(str(next(self._own_ids)), name, []), threading.Event()) for name in names]
        self._replies.awaited.extend(exchanges)
        self.engine.write(encoded([f"{exchange.command.id} {exchange.command.name}" for exchange in exchanges]))
        return exchanges
