"""The page's work for the service. Whatever is no longer wanted is cancelled, so stepping quickly queues nothing."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from adapters.agents.agent import Agent
from engine_proxy.config.settings import Settings
from engine_proxy.service.jobs import Answer, Job
from engine_proxy.service.service import Service
from explain.errors import ExplainError
from explain.explanation import Progress

if TYPE_CHECKING:
    from engine_proxy.web.tree import Game

Post = Callable[[Callable[[], object]], object]
"""Has something done in the page's own thread, which alone touches the games."""


class Staff(NamedTuple):
    """Who works for a page."""

    service: Service
    judge: Callable[[str], tuple[Agent, Settings]]
    """For a game of this name."""
    log: Callable[[Answer, "Game"], None]
    """Gets each explanation that the page has asked for, and its game."""
    is_idle: Callable[[], bool] = lambda: True
    """Whether there is time for work that nobody has asked for."""


class Wish(NamedTuple):
    job: Callable[[], Job[Any]]
    priority: int
    """Below 0 it waits for the playing engine, and for the maps that a GUI draws."""
    on_end: Callable[[Any], None]
    on_failure: Callable[[str], None]
    on_progress: Callable[[Progress], None] | None = None


class Agenda:
    def __init__(self, staff: Staff, post: Post) -> None:
        self._staff, self._post = staff, post
        self._running: dict[Hashable, tuple[Wish, int]] = {}

    def keep(self, wishes: Mapping[Hashable, Wish]) -> None:
        """Work whose key is still among them goes on undisturbed."""
        for key in self._running.keys() - wishes.keys():
            self._staff.service.cancel(self._running.pop(key)[1])
        for key in wishes.keys() - self._running.keys():
            self._running[key] = wishes[key], self._submit(key, wishes[key])

    def _submit(self, key: Hashable, wish: Wish) -> int:
        def is_wanted() -> bool:
            return key in self._running and self._running[key][0] is wish

        def end(outcome: object) -> None:
            if not is_wanted():
                return
            del self._running[key]
            if isinstance(outcome, Exception):
                wish.on_failure(cause_of(outcome))
            else:
                wish.on_end(outcome)

        def advance(progress: Progress, _: int) -> None:
            self._post(lambda: is_wanted() and wish.on_progress and wish.on_progress(progress))

        def on_end(outcome: object) -> None:
            self._post(lambda: end(outcome))

        try:
            job = wish.job()
        except ExplainError as error:
            on_end(error)
            return 0
        ready = self._staff.is_idle if wish.priority < 0 else lambda: True
        return self._staff.service.submit(
            job, on_end, advance if wish.on_progress else None, priority=wish.priority, ready=ready
        )


def cause_of(error: Exception) -> str:
    return str(error) if isinstance(error, ExplainError) else f"internal error: {error!r}"
