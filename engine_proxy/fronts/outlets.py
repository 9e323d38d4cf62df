"""Where a proxy's maps go besides its client: the log and the live page. Neither ever holds up the game."""

import queue
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from subprocess import DEVNULL
from typing import TYPE_CHECKING

from adapters.support import guardian
from adapters.support.processes import in_background
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.service.jobs import Answer
from engine_proxy.service.log import Log
from engine_proxy.service.pending import Pending

if TYPE_CHECKING:
    from engine_proxy.web.server import LivePage

_FLUSH_SECONDS = 1.0


class Outlets:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.log: Log | None = None
        self.page: LivePage | None = None
        self.warn, self._last_failure = warn, ""
        self._writes: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()
        in_background(self._write_in_turn)

    def open_log(self, path: str | None) -> None:
        self.log = Log(path) if path else None

    def prepare_log(self) -> None:
        """Loads now what the first line would otherwise wait for."""
        if self.log:
            self._writes.put(lambda: import_module("filelock"))

    def owe(self, pending: Pending) -> None:
        self._write_later(lambda log: log.write(pending.to_record()))

    def log_later(self, answer: Answer, game_id: str, owed: Pending | None) -> None:
        if owed:
            self._write_later(lambda log: log.settle(owed, answer.explanation))
        else:
            self._write_later(lambda log: log.append(answer.explanation, game_id, answer.ply))

    def flush(self, seconds: float = _FLUSH_SECONDS) -> None:
        """Waits for the lines so far, but not for a disk that has stalled."""
        if self.log:
            written = threading.Event()
            self._writes.put(written.set)
            written.wait(seconds)

    def open_page(self, settings: Settings) -> str:
        """Returns its address."""
        if self.page is None:
            from engine_proxy.web.server import LivePage

            page = self.page = LivePage(settings.view_port)
            if settings.browser:
                in_background(lambda: _open_browser(page.url))
        return self.page.url

    def close_page(self) -> None:
        page, self.page = self.page, None
        if page:
            in_background(page.close)

    def show(self, answer: Answer) -> None:
        if page := self.page:
            self._attempt(lambda: page.show(answer.explanation, answer.ply))

    def clear(self) -> None:
        if page := self.page:
            self._attempt(page.clear)

    def _write_later(self, write: Callable[[Log], None]) -> None:
        if log := self.log:
            self._writes.put(lambda: write(log))

    def _write_in_turn(self) -> None:
        while True:
            self._attempt(self._writes.get())

    def _attempt(self, work: Callable[[], object]) -> None:
        try:
            work()
        except Exception as error:
            if (reason := reason_for(error)) != self._last_failure:  # A full disk is reported once, not at every move.
                self._last_failure = reason
                self.warn(reason)


def _open_browser(url: str) -> None:
    """From another process, since a browser that inherited our pipes would write into the protocol."""
    guardian.spawn((sys.executable, "-P", "-m", "webbrowser", "-t", url), None, DEVNULL).communicate()
