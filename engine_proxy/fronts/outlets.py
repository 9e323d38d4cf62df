"""Where a proxy's maps go besides its client: the log and the live page. Neither ever holds up the game."""

import queue
import threading
from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

from adapters.records.history import History
from adapters.support.processes import in_background
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.fronts.subject import Asked
from engine_proxy.service.jobs import Answer, Explain
from engine_proxy.service.log import Log
from engine_proxy.service.pending import Pending

if TYPE_CHECKING:
    from engine_proxy.web.agenda import Post, Staff
    from engine_proxy.web.live import Live
    from engine_proxy.web.server import Page

_FLUSH_SECONDS = 1.0


class Outlets:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self.log: Log | None = None
        self.page: Page[Live] | None = None
        self.unsettled: set[str] = set()
        """The ids of the lines that we have left pending."""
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
        def write(log: Log) -> None:
            log.write(pending.to_record())
            self.unsettled.add(pending.id)

        self._write_later(write)

    def log_later(self, answer: Answer, game_id: str, owed: Pending | None) -> None:
        def write(log: Log) -> None:
            if not owed:
                log.append(answer.explanation, game_id, answer.ply)
                return
            log.settle(owed, answer.explanation)
            if answer.explanation.complete:
                self.unsettled.discard(owed.id)

        self._write_later(write)

    def flush(self, seconds: float = _FLUSH_SECONDS) -> None:
        """Waits for the lines so far, but not for a disk that has stalled."""
        if self.log:
            written = threading.Event()
            self._writes.put(written.set)
            written.wait(seconds)

    def open_page(self, settings: Settings, staff: "Staff") -> str:
        """Returns its address."""
        if self.page is None:
            from engine_proxy.web.server import Page

            def furnish(post: "Post") -> "Live":
                from engine_proxy.web.live import Live

                return Live(staff, post)

            self.page = Page(settings.view_port, furnish)
            if settings.browser:
                self.page.open_in_browser()
        return self.page.url

    def close_page(self) -> threading.Thread | None:
        page, self.page = self.page, None
        return in_background(page.close) if page else None

    def follow(self, position: Callable[[], History], game_number: int, *, retracts: bool = False) -> None:
        """Tells the page the client's position, or why that is not known."""
        if page := self.page:
            try:
                history = position()
            except Exception as error:
                cause = reason_for(error)
                page.tell(lambda live: live.lose(cause))
            else:
                page.tell(lambda live: live.follow(history, game_number, retracts=retracts))

    def show(self, answer: Answer, job: Explain) -> None:
        if (page := self.page) and isinstance(job.topic, Asked):
            history, decision = job.topic.situation.history, job.topic.situation.decision
            page.tell(lambda live: live.show(answer, [history, *([decision.history] if decision else [])]))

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
