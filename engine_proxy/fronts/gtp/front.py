"""Relays GTP, and sends the commands that are the proxy's own to their handlers."""

import json
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import cast

from adapters.agents.agent import Agent
from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.gtp import lizzie
from engine_proxy.fronts.gtp.answers import ADDED_COMMANDS, OwnCommand
from engine_proxy.fronts.gtp.conversation import Conversation
from engine_proxy.fronts.gtp.engine_view import QUESTIONS, EngineView
from engine_proxy.fronts.gtp.follower import GtpFollower
from engine_proxy.fronts.gtp.guis import Gui
from engine_proxy.fronts.gtp.lines import Command, Exchange, Replies, parse_command, reply, reply_start
from engine_proxy.fronts.gtp.mirror import ANALYSIS_COMMANDS, CHANGES, MOVES, RESIZES, SILENT_MOVES, GtpMirror
from engine_proxy.fronts.query import parse_query
from engine_proxy.fronts.relay.streams import encoded
from engine_proxy.fronts.relay.watchdog import Debt
from engine_proxy.fronts.session import Front
from engine_proxy.render.text import plain
from explain.errors import ExplainError, InputError

_QUICK_COMMANDS = ("name", "version", "protocol_version", "list_commands", "known_command", "play", "komi", *QUESTIONS)
_CLOCK_COMMANDS = ("time_settings", "kgs-time_settings", "kata-time_settings", "time_left")


class GtpFront(Front):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        super().__init__(agent, settings)
        assert agent.engine
        self.mirror = GtpMirror(cast(GoHistory, game_named(agent.game).start), agent.engine.folder)
        self.gui = Gui(settings.gui)
        self._follower = GtpFollower(self.session, self.client, self.mirror, self.gui)
        self._replies = Replies(self._on_finished)
        self._talk = Conversation(self.mirror, self._replies, self.engine.write, self.wait_for)
        self._questions: Sequence[Exchange] = ()
        """The latest ones about the board, for as long as their answers on size, komi and rules hold."""
        self._has_clock = self._may_have_stones = False
        self._engine_name = ""
        self._analysis: Command | None = None
        """The client's latest command but for `explain`, if it started an analysis."""
        if self.session.overlay:  # A large network loads while the engine does.
            self.session.warm_up(self.mirror.situation(EngineView()))

    @staticmethod
    def refusal(line: bytes, message: str) -> bytes:
        command = parse_command(line)
        return _refused(command, message) if command else b""

    def on_client_line(self, line: bytes) -> None:
        if line.strip() == b"# interrupt":
            self.gate.interrupt()
        elif command := parse_command(line):
            self.gui.hear(command)
            if command.name == "protocol_version" and self.gui.name == "sabaki":  # That is how it interrupts.
                self.gate.interrupt()
            self._follower.changes_heard += command.name in CHANGES
        self.gate.submit(line)

    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        command = parse_command(line)
        if command and (resumed := self._resumed_analysis(command)):
            command, line = resumed, encoded([resumed.text])
        exchange = Exchange(command) if command else None
        self._follower.before_line(exchange)
        if exchange is None:
            self.engine.write(line)
        elif handler := self._handler(exchange.command):
            request = OwnCommand(self.session, self.client, self._talk, self._follower, exchange.command, interrupted)
            self.gate.close_during(lambda: request.answer(handler))
        elif (self._needs_questions(exchange.command) or self._is_watched(exchange)) and self._talk.listed is None:
            self.gate.close_during(lambda: self._forward_once_known(exchange, line))
        else:
            self._forward(exchange, line)

    def on_end_of_input(self) -> None:
        self._follower.before_line(None)
        self.session.automatic.drop()

    def on_engine_line(self, line: bytes) -> None:
        exchange = self._replies.read(line)
        if exchange is None:
            self.client.write(line)
            return
        self.engine_started = True
        if exchange.hidden:
            return
        if exchange.command.name in ANALYSIS_COMMANDS:
            self._follower.relay_analysis(exchange, line)
        elif exchange.questions and exchange.accepted and self._replies.current is None:
            self._close_and_follow(exchange, line)
        else:
            self.client.write(self._amended(exchange, line))

    def debt(self) -> Debt:
        debt = Debt.NOTHING
        for exchange in self._replies.unanswered():
            name = exchange.command.name
            if name == "quit":
                break
            if name in ANALYSIS_COMMANDS and exchange.accepted is not None:
                debt = Debt.ANALYSIS
            else:
                return Debt.REPLY if name in _QUICK_COMMANDS and self.engine_started else Debt.WORK
        return debt

    def ping(self) -> None:
        self._talk.send_hidden([])

    def farewell(self, message: str) -> bytes:
        """A reply that was cut off stays unclosed, since it must not pass for whole."""
        current = self._replies.current
        if current and not current.hidden and current.command.name not in ANALYSIS_COMMANDS:
            return b""
        refusals = (
            _refused(exchange.command, message) for exchange in self._replies.awaited.copy() if not exchange.hidden
        )
        return b"".join([b"\n" if current and not current.hidden else b"", *refusals])

    def _resumed_analysis(self, command: Command) -> Command | None:
        """Lizzie does not restart its analysis after a typed command, so `explain on` and `off` are answered by it."""
        if command.name != "explain":
            self._analysis = command if command.name in ANALYSIS_COMMANDS else None
        elif self._analysis and self.gui.is_a_lizzie:
            with suppress(InputError):
                if (query := parse_query(command.arguments)).switch:
                    self.session.switch_overlay(query)
                    return self._analysis._replace(id=command.id)
        return None

    def _handler(self, command: Command) -> Callable[[OwnCommand], list[str]] | None:
        if command.name == "known_command" and command.arguments == ["lz-analyze"]:
            return OwnCommand.knows_analysis
        if command.name == "heatmap" and (self.session.overlay or self._follower.supplies_analysis):
            return OwnCommand.heatmap
        if command.name == "kata-raw-nn" and self.session.overlay and "all" not in command.arguments:
            return OwnCommand.raw_network
        return ADDED_COMMANDS.get(command.name)

    def _needs_questions(self, command: Command) -> bool:
        """Automatic work must know the size, komi and rules, which may come from the engine's config."""
        if self._follower.is_active:
            return command.name in MOVES or command.name in ANALYSIS_COMMANDS
        return command.name == "lz-analyze" and command.name not in (self._talk.listed or ())

    def _forward_once_known(self, exchange: Exchange, line: bytes) -> None:
        try:
            self._talk.commands()
        except ExplainError:
            return  # The engine is gone, which `run` reports.
        self._forward(exchange, line)

    def _forward(self, exchange: Exchange, line: bytes) -> None:
        name = exchange.command.name
        if name in ANALYSIS_COMMANDS or (name in CHANGES and name not in MOVES):
            self._questions = ()
        if self._needs_questions(exchange.command):
            exchange.questions = self._questions = self._questions or self._talk.send_hidden(self._talk.view_commands())
        self._has_clock |= name in _CLOCK_COMMANDS
        if name == "quit":
            self.was_told_to_quit = True
            self.session.automatic.drop()
        self._talk.send([exchange], line)
        # GNU Go ignores a line that holds only an id, and KataGo one that holds no ASCII.
        if not name or not name.isascii() or name in SILENT_MOVES:
            self.ping()
        elif name in RESIZES:  # GTP leaves it to the engine whether the stones stay.
            if self._may_have_stones and "showboard" in (self._talk.listed or QUESTIONS):
                self._talk.send_hidden([Command("", "showboard", [])])
        elif name in CHANGES and name != "komi":
            self._may_have_stones = name != "clear_board"
        if self._is_watched(exchange):
            self._questions = self._talk.send_hidden(self._talk.view_commands())

    def _is_watched(self, exchange: Exchange) -> bool:
        """Whether the live page needs to know the size, komi and rules after a command."""
        return bool(self.session.outlets.page) and exchange.command.name in CHANGES - MOVES

    def _on_finished(self, exchange: Exchange) -> None:
        self.mirror.follow(exchange)
        self._follower.tell_page(exchange)
        if exchange.command.name == "quit" and not exchange.accepted:  # Most engines do not know `QUIT`.
            self.was_told_to_quit = False
        elif exchange.accepted and (chosen := _human_parameters(exchange.command)):
            assert self.session.agent.engine
            self.session.agent = self.session.agent.with_options(
                tuple((dict(self.session.agent.engine.options) | chosen).items())
            )

    def _close_and_follow(self, exchange: Exchange, line: bytes) -> None:
        """On a clock the move goes out first. Otherwise its pending line does, in case we are killed next."""
        if self._has_clock:
            self.client.write(line)
        task = self._follower.decision_task(exchange)
        if not self._has_clock:
            if task and task.owed:
                self.session.outlets.flush()
            self.client.write(line)
        if task:
            self._follower.start(task, exchange)

    def _amended(self, exchange: Exchange, line: bytes) -> bytes:
        """Makes the added commands known, and gives Lizzie a version that it accepts."""
        _, name, arguments = exchange.command
        if name == "list_commands" and exchange.accepted and not line.strip(b"\r\n"):
            listed = self._talk.listed = frozenset(exchange.words)
            added = [*ADDED_COMMANDS, *(["lz-analyze"] if listed.isdisjoint(ANALYSIS_COMMANDS) else [])]
            return b"".join(name.encode() + line for name in added if name not in listed) + line
        if name == "known_command" and len(arguments) == 1 and arguments[0] in ADDED_COMMANDS:
            return line.replace(b"false", b"true")
        if name == "name" and exchange.accepted:
            self._engine_name = exchange.lines[0].strip()
        if name == "version" and line.startswith(b"=") and self._amends_version():
            return reply_start(exchange.command, [lizzie.acceptable_version(exchange.lines[0].strip())])
        return line

    def _amends_version(self) -> bool:
        chosen = self.session.settings.gui == "lizzie" or (
            self.gui.name == "lizzie" and self.session.overlay is not None
        )
        return chosen and not self._engine_name.startswith("KataGo")


def _refused(command: Command, message: str) -> bytes:
    quits = command.name == "quit"
    return reply(command, [] if quits else [f"engine-proxy: {plain(message)}"], accepted=quits)


def _human_parameters(command: Command) -> dict[str, str]:
    """Those of KataGo's parameters that say which network plays, and whom it imitates."""
    chosen: dict[str, object] = {}
    if command.name == "kata-set-param" and command.arguments:
        chosen = {command.arguments[0]: " ".join(command.arguments[1:])}
    elif command.name == "kata-set-params":
        with suppress(ValueError, TypeError, RecursionError):
            chosen = dict(json.loads(" ".join(command.arguments)))
    return {name: str(chosen[name]) for name in ("humanSLProfile", "humanSLChosenMoveProp") if name in chosen}
