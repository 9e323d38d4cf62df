"""Tells the live page which position a UCI client shows. That is not always the one that it has sent."""

from contextlib import suppress

from adapters.records.history import History
from engine_proxy.fronts.outlets import Outlets
from engine_proxy.fronts.subject import Choice
from engine_proxy.fronts.uci.mirror import Search, UciMirror
from explain.errors import InputError


class UciViewer:
    def __init__(self, outlets: Outlets, mirror: UciMirror) -> None:
        self._outlets, self._mirror = outlets, mirror
        self._shown: History | None = None
        self._decided: History | None = None
        """The game after the engine's latest move."""

    def after_command(self, name: str) -> None:
        search = next(reversed(self._mirror.running.copy()), None)
        if name == "ucinewgame":
            self._decided = None
            self._show(self._mirror.start)
        elif name == "go" and search and search.pondering and search.history and search.history.ply:
            self._show(search.history.at(search.history.ply - 1), retracts=True)  # The last move is a guess.
        elif name.lower() in ("position", "go", "ponderhit", "flip", "bench", "speedtest"):
            self._shown = None
            with suppress(InputError):
                self._shown = self._mirror.snapshot().history
            self._outlets.follow(lambda: self._mirror.snapshot().history, self._mirror.game_number)

    def after_decision(self, search: Search, decision: Choice) -> None:
        """In a game the client makes the move, and says so only with the next search. In an analysis it does not."""
        history = decision.history
        was_answered = bool(history.ply) and history.at(history.ply - 1) == self._decided
        self._decided = history.then(decision.move)
        if history == self._shown and (search.has_clocks or was_answered):
            self._show(self._decided)

    def repeat(self) -> None:
        """For a page that has just been opened."""
        if self._shown:
            self._show(self._shown)

    def _show(self, history: History, *, retracts: bool = False) -> None:
        self._shown = history
        self._outlets.follow(lambda: history, self._mirror.game_number, retracts=retracts)
