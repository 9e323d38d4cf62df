"""Follows a game of chess with automatic explanations: of each move, of the analysis, and at the button."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from adapters.records.history import History
from engine_proxy.fronts.automatic import Task
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.subject import Choice, Situation
from engine_proxy.fronts.uci.mirror import Search
from engine_proxy.render.text import headline, reasons
from engine_proxy.service.jobs import Answer
from explain.errors import InputError

if TYPE_CHECKING:
    from engine_proxy.fronts.uci.front import UciFront

_SETTLING_SECONDS = 0.5
"""How long an analysis must keep its top move before that is explained."""
_BUTTON_SECONDS = 0.1
"""Polyglot restarts the analysis just after a button, and drops whatever comes before that."""


class Follower:
    def __init__(self, front: "UciFront") -> None:
        self._front, self._lock = front, front.automatic.lock
        self._boards: list[History] = []
        """The positions to which the latest work belongs."""
        self._is_stopped = False
        self._was_pressed = False
        """Whether the button was pressed in this position."""
        self._followed: tuple[Search, str] | None = None

    @property
    def follows_moves(self) -> bool:
        front = self._front
        return bool(front.settings.every_move or front.outlets.page) and not front.mirror.variant

    def after_command(self, name: str) -> None:
        """Runs before the engine gets the command, so that a `bestmove` that was held back goes out first."""
        front = self._front
        if name == "ucinewgame" or (name == "position" and front.mirror.history not in self._boards):
            with self._lock:
                self._boards, self._was_pressed = [], False
                front.automatic.move_on()
        elif name in ("go", "stop", "quit"):
            with self._lock:
                self._is_stopped = name == "stop"
                if name != "stop" or front.held_search:
                    front.automatic.drop()

    def press_button(self) -> None:
        front = self._front
        try:
            situation = front.mirror.snapshot().situation()
        except InputError as error:
            front.reply_error(str(error))
            return
        self._was_pressed, self._followed = True, None
        self._start(self._task(Query(), situation, _BUTTON_SECONDS), [situation.history], aloud=True)

    def restart(self) -> None:
        """What the analysis shows has changed."""
        with self._lock:
            self._followed = None
            if not self._front.held_search:
                self._front.automatic.drop()
            self.follow_analysis()

    def follow_analysis(self) -> None:
        front = self._front
        aloud = bool(front.overlay or front.settings.every_move or self._was_pressed)
        if not (aloud or front.outlets.page) or front.mirror.variant:
            return
        with self._lock:
            search = next(iter(front.mirror.running.copy()), None)
            if search is None or not search.is_analysis or search.history != front.mirror.history or front.quitting:
                return
            query, top = front.overlay or Query("next"), search.analysis
            if top is None or self._followed == (followed := (search, top.move if query.target == "next" else "")):
                return
            self._followed = followed
            situation = Situation(top.history, analysis=top if query.target == "next" else None)
            self._start(self._task(query, situation, _SETTLING_SECONDS), [top.history], aloud=aloud)

    def follow_decision(self, search: Search, decision: Choice, relay: Callable[[], None]) -> None:
        """Off the clock `bestmove` follows its explanation, since clients keep only the lines that precede it."""
        front, every_move = self._front, self._front.settings.every_move
        if search.timed:
            relay()
        task = front.decision_task(decision, front.mirror.game_number)
        if not search.timed:
            front.outlets.flush()
        boards = [decision.history, decision.history.then(decision.move)]
        with self._lock:
            is_wanted = front.mirror.history in boards and not front.mirror.running and not front.quitting
            holds = is_wanted and every_move and not search.timed and not self._is_stopped
            if holds:
                front.held_search = search
            elif not search.timed:
                relay()
            if is_wanted:
                self._start(task, boards, aloud=every_move, then=relay if holds else None)

    def _task(self, query: Query, situation: Situation, delay: float) -> Task:
        front = self._front
        job = front.job(query, situation, partial=front.is_in_xboard)
        return Task(job, front.game_id(front.mirror.game_number), delay)

    def _start(self, task: Task, boards: list[History], *, aloud: bool, then: Callable[[], None] | None = None) -> None:
        front = self._front

        def on_map(answer: Answer) -> None:
            if aloud:
                front.highlight(answer.explanation)
            if aloud and answer.final:
                front.reply([*headline(answer.explanation), *reasons(answer.explanation)])
            if then and answer.final:
                front.outlets.flush()  # The client may kill us as soon as it has the move.

        def on_end(failure: str | None) -> None:
            if failure and aloud:
                front.reply_error(failure)
            if then:
                then()

        task.on_map, task.on_end = on_map, on_end
        with self._lock:
            self._boards = boards
            front.automatic.want(task)
