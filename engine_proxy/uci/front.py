"""Relays UCI, and answers `explain`."""

import threading
from dataclasses import replace

from adapters.agent import Agent
from engine_proxy.log import as_json
from engine_proxy.proxy.front import Front, reason_for
from engine_proxy.proxy.jobs import Job
from engine_proxy.proxy.streams import decoded, encoded
from engine_proxy.query import Query, parse_query
from engine_proxy.render.text import plain, text_lines
from engine_proxy.settings import Settings
from engine_proxy.uci.mirror import Mirror, Snapshot
from explain.errors import InputError

_URGENT = (b"isready", b"ponderhit")
_INTERRUPTS = (b"stop", b"position", b"go")
_CLOSING_SECONDS = 0.05
"""How long a command that interrupts an explanation waits for it to close. A clock may be running."""
_STOPPING_SECONDS = 1.0


class UciFront(Front):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        super().__init__(agent, settings)
        self._mirror = Mirror()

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
        name, *arguments = text.split() or [""]
        if name.lower() == "explain":
            self._start_explaining(arguments, interrupted)
            return
        self.quitting |= name == "quit"
        self._mirror.follow_command(text)
        self.engine.write(line)

    def on_engine_line(self, line: bytes) -> None:
        # The mirror comes first, since the client may react to the line at once. `explain` waits for the relay.
        search = self._mirror.follow_output(line)
        self.client.write(line)
        if search:
            search.finished.set()

    def is_owed_a_reply(self) -> bool:
        return any(search.will_end for search in self._mirror.running.copy())

    def _start_explaining(self, arguments: list[str], interrupted: threading.Event) -> None:
        try:
            query, snapshot = parse_query(arguments), self._mirror.snapshot()
        except InputError as error:
            refusal = _error_lines(error)
            self.gate.close_during(lambda: self._reply(refusal))
            return
        assert self.agent.engine
        agent = replace(self.agent, engine=replace(self.agent.engine, options=tuple(self._mirror.options.values())))
        game_number = self._mirror.game_number
        self.gate.close_during(lambda: self._reply(self._explain(agent, query, snapshot, game_number, interrupted)))

    def _explain(
        self, agent: Agent, query: Query, snapshot: Snapshot, game_number: int, interrupted: threading.Event
    ) -> list[str]:
        try:
            self._await_searches(snapshot, interrupted)
            job = Job(agent, self.settings, query, snapshot.situation())
            explanation, warnings = self.explain(job, game_number, interrupted.is_set)
            lines = [f"json {as_json(explanation.to_record())}"] if query.json else text_lines(explanation)
            return [*lines, *(f"warning {plain(text)}" for text in warnings)]
        except Exception as error:
            return _error_lines(error)

    def _await_searches(self, snapshot: Snapshot, interrupted: threading.Event) -> None:
        """A search that ends by itself is an earlier command, so its `bestmove` comes first."""
        for search in snapshot.searches:
            if search.will_end:
                self.wait_for(search.finished, give_up=interrupted.is_set)
            if search.stopped:
                search.finished.wait(_STOPPING_SECONDS)

    def _reply(self, lines: list[str]) -> None:
        self.client.write(encoded([f"info string explain {line}" for line in [*lines, "done"]]))


def _error_lines(error: Exception) -> list[str]:
    return [f"error {plain(reason_for(error))}"]
