"""Relays UCI, and answers `explain` and the proxy's own options."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from adapters.agents.agent import Agent
from adapters.agents.engines.uci.lines import shifted
from adapters.games.game import game_named
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.query import Query, describe_overlay, parse_query
from engine_proxy.fronts.relay.failure import log_error, reason_for
from engine_proxy.fronts.relay.streams import decoded, encoded
from engine_proxy.fronts.relay.watchdog import Debt
from engine_proxy.fronts.session import Front
from engine_proxy.fronts.uci import options
from engine_proxy.fronts.uci.follower import UciFollower
from engine_proxy.fronts.uci.inquiry import Inquiry
from engine_proxy.fronts.uci.mirror import Search, Snapshot, UciMirror, is_new_game, read_setoption, words_of
from engine_proxy.fronts.uci.voice import Voice, reply_lines
from engine_proxy.render.text import plain, text_lines
from engine_proxy.service.log import as_json
from explain.errors import InputError
from explain.explanation import Explanation

_SIGNS_OF_LIFE = (b"uciok", b"ucciok", b"readyok", b"info depth", b"bestmove")
_URGENT = (b"isready", b"ponderhit")
_INTERRUPTS = (b"stop", b"position", b"go")
_BARE = ("fen", "startpos")
_CLOSING_SECONDS = 0.05
"""How long a command that interrupts an explanation waits for it to close. A clock may be running."""
_STOPPING_SECONDS = 1.0


class UciFront(Front):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        super().__init__(agent, settings)
        self.mirror = UciMirror(game_named(agent.game))
        self._voice = Voice(self.client, settings.gui)
        self._inquiry = Inquiry(agent, self.mirror)
        self._follower = UciFollower(self.session, self.mirror, self._voice, self._inquiry)
        self._is_pinging, self._greeted = False, threading.Event()

    @staticmethod
    def refusal(line: bytes, message: str) -> bytes:
        """The name carries the error too, since that is all that some GUIs show."""
        error = reply_lines([f"error {plain(message)}"])
        greeting = encoded([f"id name engine-proxy failed: {plain(message)}", "id author engine-proxy"])
        answers = {b"uci": greeting + error + b"uciok\n", b"go": error, b"explain": error}
        answers[b"ucci"] = greeting + error + b"ucciok\n"
        return answers.get((line.split() or [b""])[0], b"")

    def on_client_line(self, line: bytes) -> None:
        name = (line.split(maxsplit=1) or [b""])[0]
        if name in _INTERRUPTS:
            self.gate.interrupt()
            if name != b"stop":
                self.gate.wait_while_closed(_CLOSING_SECONDS)
            self.gate.force_open()
        self.gate.submit(line, urgent=name in _URGENT)

    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        text = decoded(line)
        name, *arguments = words_of(text)
        if name.lower() == "explain":
            self._start_explaining(arguments, interrupted)
            return
        if name == "setoption" and (option := read_setoption(text)) and (own := options.own_option(option[0])):
            self._set_option(own, option[1])
            return
        self.mirror.follow_command(text)
        self.was_told_to_quit |= name == "quit"
        if name == "setoption":
            self.session.agent = self.session.agent.with_options(tuple(self.mirror.options.values()))
        self._follower.after_command("ucinewgame" if is_new_game(text) else "position" if name in _BARE else name)
        self.engine.write(line)
        if name == "uci" and self.session.settings.variant and not self.session.agent.builtin:
            self.gate.close_during(self._choose_variant)

    def _choose_variant(self) -> Callable[[], None]:
        """An engine of many games is set to the one that the user has named."""
        self.wait_for(self._greeted)
        variant = self.mirror.game.dialect.variants[0]
        if variant not in self.mirror.declared.get("uci_variant", "").split():
            return lambda: None
        return partial(self.on_command, encoded([f"setoption name UCI_Variant value {variant}"]), threading.Event())

    def on_engine_line(self, line: bytes) -> None:
        self.engine_started = self.engine_started or line.startswith(_SIGNS_OF_LIFE)
        # The mirror comes first, since the client may react to the line at once. `explain` waits for the relay.
        search = self.mirror.follow_output(line)
        if search and self._follower.follows_moves and search.limited and search.decision:
            self._follower.follow_decision(search, lambda: self._relay_move(search, line))
        elif search:
            self._relay_move(search, line)
        elif self._is_pinging and line.startswith(b"readyok"):
            self._is_pinging = False
        elif line.startswith((b"uciok", b"ucciok")):
            self.client.write(encoded(options.declarations(self.session.settings, self.mirror.greeting)) + line)
            self._greeted.set()
        else:
            self.client.write(line)
            if b" pv " in line:
                self._follower.follow_analysis()

    def on_end_of_input(self) -> None:
        self._follower.after_command("quit")

    def debt(self) -> Debt:
        searches = [] if self.was_told_to_quit and self.engine_started else self.mirror.running.copy()
        if self.mirror.is_busy or any(search.will_end and not search.stopped for search in searches):
            return Debt.WORK
        if any(search.stopped for search in searches):
            return Debt.REPLY
        return Debt.ANALYSIS if self.mirror.running else Debt.NOTHING

    def ping(self) -> None:
        if not self._is_pinging:
            self._is_pinging = True
            self.engine.write(b"isready\n")

    def farewell(self, message: str) -> bytes:
        return encoded([f"info string engine-proxy: {plain(message)}"] if message else [])

    def is_on_a_clock(self) -> bool:
        return any(search.timed for search in self.mirror.running.copy())

    def _relay_move(self, search: Search, line: bytes) -> None:
        self._follower.held_search = None
        self.client.write(line)
        search.finished.set()

    def _set_option(self, name: str, value: str) -> None:
        checked = value.lower() == "true"
        try:
            if name == options.BUTTON:
                if value.lower() != "false":  # Some GUIs send back every option, buttons too.
                    self._follower.press_button()
                return
            if name == options.EVERY_MOVE:
                self.session.settings = replace(self.session.settings, every_move=checked)
            elif name == options.METHOD:
                self.session.settings = replace(self.session.settings, method=value.lower())
            elif name == options.LOG:
                self.session.outlets.open_log(self.session.settings.log if value in ("", options.EMPTY) else value)
            elif checked:
                self.client.write(encoded([f"info string explain page {self.session.open_page()}"]))
            else:
                self.session.outlets.close_page()
        except Exception as error:
            log_error(reason_for(error))
            self._voice.reply_error(reason_for(error))
            return
        self.session.outlets.prepare_log()
        self._follower.restart()

    def _start_explaining(self, arguments: list[str], interrupted: threading.Event) -> None:
        try:
            query = parse_query(arguments)
            snapshot = None if query.switch else self.mirror.snapshot()
        except InputError as error:
            refuse = partial(self._voice.reply_error, str(error))
            self.gate.close_during(lambda: refuse)
            return
        game_number, agent = self.mirror.game_number, self.session.agent
        if snapshot:
            self.gate.close_during(lambda: self._explain(agent, query, snapshot, game_number, interrupted))
            return
        self.session.switch_overlay(query)
        self._voice.reply([describe_overlay(self.session.overlay)])
        self._follower.restart()

    def _explain(
        self, agent: Agent, query: Query, snapshot: Snapshot, game_number: int, interrupted: threading.Event
    ) -> Callable[[], None]:
        """Returns the writing of the reply."""

        def highlight(explanation: Explanation) -> None:
            if not query.json and self.mirror.history == snapshot.history:
                self._voice.highlight(explanation)

        try:
            self._await_searches(snapshot, interrupted)
            self._inquiry.settle()
            if self.mirror.shift:
                query = query._replace(
                    target=self._ours(query.target, snapshot), versus=self._ours(query.versus, snapshot)
                )
            job = self.session.job(query, snapshot.situation())._replace(
                agent=replace(agent, game=snapshot.history.game)
            )
            draw = highlight if self._voice.is_in_xboard else None
            explanation, warnings = self.session.explain(job, game_number, interrupted.is_set, draw)
            highlight(explanation)
            lines = [f"json {as_json(explanation.to_record())}"] if query.json else text_lines(explanation)
            return partial(self._voice.reply, [*lines, *(f"warning {plain(text)}" for text in warnings)])
        except Exception as error:
            return partial(self._voice.reply_error, reason_for(error))

    def _ours(self, move: str | None, snapshot: Snapshot) -> str | None:
        """A move has the engine's ranks, unless it is legal only with those of our own boards."""
        with suppress(InputError):
            snapshot.history.position().parse_move(ours := shifted(move or "", -self.mirror.shift))
            return ours
        return move

    def _await_searches(self, snapshot: Snapshot, interrupted: threading.Event) -> None:
        """A search that ends by itself is an earlier command, so its `bestmove` comes first."""
        for search in snapshot.searches:
            if search.will_end:
                self.wait_for(search.finished, give_up=interrupted.is_set)
            if search.stopped:
                search.finished.wait(_STOPPING_SECONDS)
