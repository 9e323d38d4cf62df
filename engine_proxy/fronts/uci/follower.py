"""Follows a game with automatic explanations: of each move, of the analysis, and at the button."""

from collections.abc import Callable

from adapters.records.history import History
from adapters.support.processes import in_background
from engine_proxy.fronts.automatic import Task
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.session import Session
from engine_proxy.fronts.subject import Situation
from engine_proxy.fronts.uci.inquiry import Inquiry
from engine_proxy.fronts.uci.mirror import Search, UciMirror
from engine_proxy.fronts.uci.viewer import UciViewer
from engine_proxy.fronts.uci.voice import Voice
from engine_proxy.render.text import headline, reasons
from engine_proxy.service.jobs import Answer
from explain.errors import InputError

_SETTLING_SECONDS = 0.5
"""How long an analysis must keep its top move before that is explained."""
_BUTTON_SECONDS = 0.1
"""Polyglot restarts the analysis just after a button, and drops whatever comes before that."""


class UciFollower:
    def __init__(self, session: Session, mirror: UciMirror, voice: Voice, inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._session, self._mirror, self._voice, self._lock = session, mirror, voice, session.automatic.lock
        self._viewer = UciViewer(session.outlets, mirror)
        self.held_search: Search | None = None
        """One off the clock, whose `bestmove` waits for its explanation."""
        self._boards: list[History] = []
        """The positions to which the latest work belongs."""
        self._is_stopped = False
        self._was_pressed = False
        """Whether the button was pressed in this position."""
        self._followed: tuple[Search, str] | None = None

    @property
    def follows_moves(self) -> bool:
        return bool(self._session.settings.every_move or self._session.outlets.page) and not self._mirror.variant

    def after_command(self, name: str) -> None:
        """Runs before the engine gets the command, so that a `bestmove` that was held back goes out first."""
        self._viewer.after_command(name)
        if (
            name in ("ucinewgame", "position")
            and (self.follows_moves or self._session.overlay)
            and self._inquiry.is_open
        ):
            in_background(self._learn)
        if name == "ucinewgame" or (name == "position" and self._mirror.history not in self._boards):
            with self._lock:
                self._boards, self._was_pressed = [], False
                self._session.automatic.drop()
        elif name in ("go", "stop", "quit"):
            with self._lock:
                self._is_stopped = name == "stop"
                if name != "stop" or self.held_search:
                    self._session.automatic.drop()

    def _learn(self) -> None:
        """Until the engine's game is known, the page shows a guess."""
        self._inquiry.settle()
        self._viewer.after_command("position")

    def press_button(self) -> None:
        self._inquiry.settle()
        try:
            situation = self._mirror.snapshot().situation()
        except InputError as error:
            self._voice.reply_error(str(error))
            return
        self._was_pressed, self._followed = True, None
        self._start(self._task(Query(), situation, _BUTTON_SECONDS), [situation.history], aloud=True)

    def restart(self) -> None:
        """What the analysis shows has changed."""
        self._viewer.repeat()
        with self._lock:
            self._followed = None
            if not self.held_search:
                self._session.automatic.drop()
            self.follow_analysis()

    def follow_analysis(self) -> None:
        aloud = bool(self._session.overlay or self._session.settings.every_move or self._was_pressed)
        if not (aloud or self._session.outlets.page) or self._mirror.variant:
            return
        self._inquiry.settle()
        with self._lock:
            search = next(iter(self._mirror.running.copy()), None)
            if (
                search is None
                or not search.is_analysis
                or search.history != self._mirror.history
                or self._session.quitting()
            ):
                return
            query, top = self._session.overlay or Query("next"), search.analysis
            if top is None or self._followed == (followed := (search, top.move if query.target == "next" else "")):
                return
            self._followed = followed
            situation = Situation(top.history, analysis=top if query.target == "next" else None)
            self._start(self._task(query, situation, _SETTLING_SECONDS), [top.history], aloud=aloud)

    def follow_decision(self, search: Search, relay: Callable[[], None]) -> None:
        """Off the clock `bestmove` follows its explanation, since clients keep only the lines that precede it."""
        every_move, is_in_doubt = self._session.settings.every_move, self._inquiry.is_open
        if search.timed and is_in_doubt:
            relay()
        self._inquiry.settle()
        decision = search.decision
        assert decision
        self._viewer.after_decision(search, decision)
        if search.timed and not is_in_doubt:
            relay()
        task = self._session.decision_task(decision, self._mirror.game_number)
        if not search.timed:
            self._session.outlets.flush()
        boards = [decision.history, decision.history.then(decision.move)]
        with self._lock:
            is_wanted = self._mirror.history in boards and not self._mirror.running and not self._session.quitting()
            holds = is_wanted and every_move and not search.timed and not self._is_stopped
            if holds:
                self.held_search = search
            elif not search.timed:
                relay()
            if is_wanted:
                self._start(task, boards, aloud=every_move, then=relay if holds else None)

    def _task(self, query: Query, situation: Situation[History], delay: float) -> Task:
        return self._session.task(query, situation, self._mirror.game_number, delay, drawn=self._voice.is_in_xboard)

    def _start(self, task: Task, boards: list[History], *, aloud: bool, then: Callable[[], None] | None = None) -> None:

        def on_map(answer: Answer) -> None:
            if aloud:
                self._voice.highlight(answer.explanation)
            if aloud and answer.final:
                self._voice.reply([*headline(answer.explanation), *reasons(answer.explanation)])
            if then and answer.final:
                self._session.outlets.flush()  # The client may kill us as soon as it has the move.

        def on_end(failure: str | None) -> None:
            if failure and aloud:
                self._voice.reply_error(failure)
            if then:
                then()

        task.on_map, task.on_end = on_map, on_end
        with self._lock:
            self._boards = boards
            self._session.automatic.want(task)
