"""Follows a game of Go with automatic explanations, and draws them in the client's analysis."""

import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from adapters.records.history import History
from adapters.support.processes import in_background
from engine_proxy.fronts.automatic import KEPT_MAPS, Task, TopMove
from engine_proxy.fronts.gtp import lizzie, sabaki
from engine_proxy.fronts.gtp.engine_view import QUESTIONS, read_view
from engine_proxy.fronts.gtp.guis import Gui
from engine_proxy.fronts.gtp.info import Outlook, entry, top_move
from engine_proxy.fronts.gtp.lines import Command, Exchange, reply_start
from engine_proxy.fronts.gtp.mirror import CHANGES, DECISIONS, MOVES, GtpMirror
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.relay.streams import Client, decoded, encoded
from engine_proxy.fronts.session import Session
from engine_proxy.fronts.subject import Choice, Situation
from engine_proxy.render.text import caption, plain, reasons
from engine_proxy.service.jobs import Answer, Opinion
from explain.errors import InputError
from explain.explanation import Explanation

_SHORTEST_INTERVAL = 10
"""In hundredths of a second, between the lines of analysis that we supply."""


@dataclass
class _Visit:
    """What is kept of a position's analysis, so that stepping back to it draws at once."""

    real: str | None = None
    move: str | None = None
    """The top move that is being explained; None for the evaluator's best."""


class _Analysis:
    """One reply to an analysis command. All of it runs under the lock of the automatic work."""

    def __init__(self, follower: "GtpFollower", command: Command, visit: _Visit, *, supplied: bool) -> None:
        self.supplied, self.visit = supplied, visit
        self.closed = threading.Event()
        """Once set, the client has moved on and only the engine's own last lines are still written."""
        self._session, self._client, self._command = follower.session, follower.client, command
        self._draws_visits, self._game_number = follower.gui.draws_visits(command), follower.mirror.game_number
        self._query = self._session.overlay or Query("next")
        # LizzieYzy would list and save whatever a line holds. It asks for its map with other commands.
        self._draws = (supplied or self._session.overlay is not None) and follower.gui.name != "lizzieyzy"
        self._maps = self._draws or self._session.outlets.page is not None
        self._situation: Situation[History] | None = None
        self._map: Explanation | None = None
        self._failed = False
        self._top = TopMove()

    def start(self, situation: Situation[History]) -> None:
        self._situation = situation
        if self.supplied and self.visit.real is None:
            in_background(lambda: self._supply(situation))
            return
        self.draw()
        history, move = situation.history, self.visit.move if self._query.target == "next" else None
        heard = (self.visit.real,) if self.visit.real and not (self.supplied or self._command.is_restricted) else ()
        asked = Situation(history, analysis=Choice(history, move, heard) if move else None, diagram=situation.diagram)
        task = self._session.task(self._query, asked, self._game_number, drawn=True)
        task.on_map, task.on_end = self._on_map, self.fail
        if self._maps:
            self._session.automatic.want(task)

    def fail(self, reason: str | None) -> None:
        """The engine's own analysis comes back."""
        if reason:
            self._failed = True
            self._write([f"explain: {plain(reason)}"])
            self.draw()

    def on_real_line(self, line: bytes) -> None:
        self.visit.real = decoded(line).rstrip()
        shown = self._line() if self._draws else self.visit.real
        if shown:
            self._client.write(line if shown == self.visit.real else encoded([shown]))
        self._follow_top_move(top_move(self.visit.real))

    def draw(self) -> None:
        if (self.supplied or self._map) and (line := self._line()):
            self._write([line])

    def _supply(self, situation: Situation[History]) -> None:
        """The engine has no analysis, so its own move and estimate stand for one."""
        opinion = self._session.opinion(situation.history, self.closed.is_set)
        with self._session.automatic.lock:
            if not self.closed.is_set():
                self.visit.real, self.visit.move = _line_of(opinion), None if opinion == Opinion() else opinion.move
                self.start(situation)

    def _line(self) -> str | None:
        real, decimal = self.visit.real, self._command.name.startswith("kata")
        if real is None and self._map and self._draws_visits and self._knows_the_winrate(self._map):
            found = self._map.assessment
            return sabaki.heat_line(self._map, Outlook(found["win"] or 0, found.get("lead")), decimal=decimal)
        if real is None:  # Lizzie shows no board until it has had a line of analysis.
            return _line_of(Opinion()) if self.supplied and self._failed and not self._draws_visits else None
        if self._failed or not self._draws:
            return real
        return (sabaki.redraw if self._draws_visits else lizzie.redraw)(self._map, real, decimal=decimal)

    def _knows_the_winrate(self, explanation: Explanation) -> bool:
        """Until a slow engine reports, the network that it searches with can speak for this very position."""
        evaluator = explanation.evaluator
        is_own = evaluator.kind == "network" and "profile" not in evaluator.settings
        return is_own and self._query.target == "next" and explanation.assessment.get("win") is not None

    def _write(self, lines: list[str]) -> None:
        if (self._draws or self.supplied) and not self.closed.is_set():
            self._client.write(encoded(lines))

    def _on_map(self, answer: Answer) -> None:
        found, earlier = answer.explanation, self._map
        self._map, self._failed = found, False
        if self._draws and (earlier is None or earlier.move != found.move):
            self._write([f"explain: {text}" for text in caption(found)])
        self.draw()
        if self._draws and self._draws_visits and answer.final:
            self._write(sabaki.console_lines(reasons(found)))

    def _follow_top_move(self, move: str | None) -> None:
        has_settled = self._top.has_settled_on(move) or self.visit.move is None
        # Before the first map, a fresh start would throw away work on what is nearly always the same move.
        if move is None or self._map is None or self._query.target != "next" or self.closed.is_set():
            return
        if has_settled and move != (self.visit.move or self._map.move) and self._situation and not self._failed:
            self.visit.move = move
            self.start(self._situation)


def _line_of(opinion: Opinion) -> str:
    return entry(opinion.move, 1, 0.0, 0, Outlook.of(opinion), decimal=False)


class GtpFollower:
    def __init__(self, session: Session, client: Client, mirror: GtpMirror, gui: Gui) -> None:
        self.supplies_analysis = False
        self.changes = self.changes_heard = 0
        """Commands that change the position: those whose turn has come, and all that the client has sent."""
        self.session, self.client, self.mirror, self.gui = session, client, mirror, gui
        self._lock = session.automatic.lock
        self._latest: Exchange | None = None
        self._relayed: Exchange | None = None
        self._analysis: _Analysis | None = None
        self._owes_an_end = False
        self._answers: dict[str, Exchange] = {}
        """The latest to each of our questions about the board."""
        self._visits: Callable[[object], _Visit] = lru_cache(KEPT_MAPS)(lambda _: _Visit())

    @property
    def is_active(self) -> bool:
        return bool(self.session.overlay or self.session.outlets.page or self.session.settings.every_move)

    def is_behind(self) -> bool:
        """Whether a command that changes the position is waiting for its turn."""
        return self.changes_heard > self.changes

    def before_line(self, exchange: Exchange | None) -> None:
        """Any line from the client ends an analysis, and some end the work on the position."""
        with self._lock:
            self._latest = exchange
            if self._analysis:
                self._analysis.closed.set()
            if self._owes_an_end:
                self._owes_an_end = False
                self.client.write(b"\n")
            if exchange and exchange.command.name in CHANGES:
                self.changes += 1
                self.session.automatic.drop()
            if exchange:
                exchange.changes = self.changes

    def relay_analysis(self, exchange: Exchange, line: bytes) -> None:
        if exchange is not self._relayed:
            self._relayed = exchange
            self._open(exchange, line)
            return
        analysis = self._analysis
        if analysis is None:
            self.client.write(line)
            return
        with self._lock:
            if line.startswith(b"info "):
                analysis.on_real_line(line)
            elif line.strip():
                self.client.write(line)
            elif analysis.supplied and not analysis.closed.is_set():
                self._owes_an_end = True
            else:
                analysis.closed.set()
                self.client.write(line)

    def decision_task(self, exchange: Exchange) -> Task | None:
        if exchange.command.name not in DECISIONS or not (
            self.session.settings.every_move or self.session.outlets.page
        ):
            return None
        try:
            decision = self._situation(exchange).decision
        except InputError as error:
            self.session.outlets.warn(str(error))
            return None
        return self.session.decision_task(decision, self.mirror.game_number) if decision else None

    def tell_page(self, exchange: Exchange) -> None:
        """After a move or a round of our questions, which every other change of the position is followed by."""
        name = exchange.command.name
        if exchange.hidden and name in QUESTIONS:
            self._answers[name] = exchange
        elif name == "name" if exchange.hidden else name in MOVES:
            self._follow(self._answers.values())

    def start(self, task: Task, exchange: Exchange) -> None:
        with self._lock:
            if exchange.changes == self.changes and not self.session.quitting():
                self.session.automatic.want(task)

    def _open(self, exchange: Exchange, header: bytes) -> None:
        command = exchange.command
        supplied = not exchange.accepted and command.name == "lz-analyze" and b"unknown command" in header.lower()
        if supplied:
            exchange.accepted = self.supplies_analysis = True
        self.client.write(reply_start(command, []) if supplied else header)
        with self._lock:
            self._analysis = None
            if not exchange.accepted or not (supplied or self.session.overlay or self.session.outlets.page):
                return
            self.mirror.follow(exchange)  # Its colour decides the side to move.
            self._follow(exchange.questions)
            try:
                situation = self._situation(exchange)
            except InputError as error:
                self._begin(exchange, _Visit(), supplied).fail(str(error))
                return
            analysis = self._begin(exchange, self._visits((situation.history, command.name)), supplied)
            if not analysis.closed.is_set():
                analysis.start(situation)

    def _begin(self, exchange: Exchange, visit: _Visit, supplied: bool) -> _Analysis:
        analysis = self._analysis = _Analysis(self, exchange.command, visit, supplied=supplied)
        if self._latest is not exchange:
            analysis.closed.set()
        elif supplied:
            in_background(lambda: self._repeat(analysis, exchange.command))
        return analysis

    def _repeat(self, analysis: _Analysis, command: Command) -> None:
        hundredths = next((int(word) for word in command.arguments if word.isdecimal() and len(word) < 7), 100)
        while not analysis.closed.wait(max(hundredths, _SHORTEST_INTERVAL) / 100):
            with self._lock:
                analysis.draw()

    def _follow(self, questions: Iterable[Exchange]) -> None:
        self.session.outlets.follow(
            lambda: self.mirror.situation(read_view(questions)).history, self.mirror.game_number
        )

    def _situation(self, exchange: Exchange) -> Situation[History]:
        return self.mirror.situation(read_view(exchange.questions))
