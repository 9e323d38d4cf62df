"""Relays KataGo's JSON queries and results. Lines that are not ours pass byte for byte."""

import json
import queue
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import msgspec

from adapters.agents.agent import Agent
from adapters.agents.networks.katago.engine import fixed_point_of_view
from adapters.support.processes import in_background
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.analysis import katrain
from engine_proxy.fronts.analysis.messages import Asking, Result, Wish, situation
from engine_proxy.fronts.query import Query
from engine_proxy.fronts.relay.failure import reason_for
from engine_proxy.fronts.relay.streams import encoded
from engine_proxy.fronts.relay.watchdog import Debt
from engine_proxy.fronts.session import Front
from engine_proxy.fronts.subject import Situation
from engine_proxy.service.log import as_json
from explain.errors import ExplainError, InputError

_UNREADABLE = (msgspec.MsgspecError, InputError, ValueError, RecursionError)


@dataclass
class _Owed:
    """A query with `explain`."""

    asking: Asking
    query: Query
    number: int
    turns: set[int | None]
    """Those whose final results have not come."""
    terminated: threading.Event = field(default_factory=threading.Event)


class AnalysisFront(Front):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        super().__init__(agent, settings)
        assert agent.engine
        self._point_of_view = fixed_point_of_view(agent.engine)
        self._owed: dict[str, _Owed] = {}
        self._queries = 0
        self._overlay: katrain.Overlay | None = None
        self._held: queue.Queue[tuple[_Owed, Result, bytes]] = queue.Queue()
        in_background(self._explain_in_turn)

    @staticmethod
    def refusal(line: bytes, message: str) -> bytes:
        identity = _fields(line).get("id")
        return _line({"error": f"engine-proxy: {message}"} | ({"id": identity} if isinstance(identity, str) else {}))

    def on_client_line(self, line: bytes) -> None:
        self.gate.submit(line)

    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        fields = _fields(line)
        if "action" in fields:
            for identity, owed in self._owed.copy().items():
                ends_it = fields["action"] == "terminate" and fields.get("terminateId") == identity
                if (ends_it or fields["action"] == "terminate_all") and "turnNumbers" not in fields:
                    owed.terminated.set()
        elif "explain" in fields:
            self._note_wish(fields.pop("explain"), fields)
            line = _line(fields)
        elif self.session.overlay or self.session.outlets.page:
            with suppress(*_UNREADABLE):
                self._follow(msgspec.convert(fields, Asking))
        self.engine.write(line)

    def on_end_of_input(self) -> None:
        """KataGo finishes its queue, and then we finish ours."""

        def finish() -> None:
            with suppress(ExplainError):
                self.wait_for(threading.Event())
            self._held.join()

        self.session.automatic.drop()
        self.gate.close_during(finish)

    def on_engine_line(self, line: bytes) -> None:
        self.engine_started = True
        if self._owed or self._overlay:
            with suppress(*_UNREADABLE):
                line = self._amended(msgspec.json.decode(line, type=Result), line)
        self.client.write(line)

    def debt(self) -> Debt:
        """A query may rightly go unanswered for ever, so the engine is watched only once it has been told to end."""
        return Debt.WORK if self.quitting else Debt.NOTHING

    def ping(self) -> None:
        """By then its input is closed."""

    def farewell(self, message: str) -> bytes:
        return self.refusal(b"", message) if message else b""

    def _note_wish(self, wish: object, fields: dict[str, Any]) -> None:
        try:
            query = msgspec.convert({} if isinstance(wish, bool) else wish, Wish).as_query()
            asking = msgspec.convert(fields, Asking)
        except (msgspec.ValidationError, InputError) as error:
            self._warn_client(fields.get("id"), str(error))
            return
        if wish is not False:
            self._queries += 1
            self._owed[asking.id] = _Owed(asking, query, self._queries, set(asking.turns))

    def _follow(self, asking: Asking) -> None:
        if katrain.is_on_screen(asking):
            self.session.outlets.follow(lambda: asking.history(asking.turns[0]), katrain.game_number(asking))
        if katrain.is_continuous(asking):
            self.session.automatic.drop()
            is_drawn = self.session.overlay and not katrain.is_counted(asking)
            self._overlay = katrain.Overlay(self.session, asking, self._point_of_view) if is_drawn else None
        elif self.session.overlay and not self._queries:  # A large network loads while the engine does.
            self._queries = 1
            self.session.warm_up(Situation(asking.history(0)))

    def _amended(self, result: Result, line: bytes) -> bytes:
        """Empty for a final result that waits for its explanation."""
        if (overlay := self._overlay) and overlay.asking.id == result.id and result.is_during_search:
            return overlay.redrawn(result, line)
        if not (owed := self._owed.get(result.id)) or result.is_during_search:
            return line
        if result.error:
            del self._owed[result.id]
        elif result.turn_number in owed.turns:
            self._held.put((owed, result, line))
            return b""
        return line

    def _explain_in_turn(self) -> None:
        while True:
            owed, result, line = self._held.get()
            try:
                if result.move_infos and not owed.terminated.is_set():
                    job = self.session.job(owed.query, situation(owed.asking, result, self._point_of_view))
                    explanation, warnings = self.session.explain(job, owed.number, owed.terminated.is_set)
                    for text in warnings:
                        self._warn_client(result.id, text)
                    record = as_json(explanation.to_record()).encode()
                    line = line.rstrip().removesuffix(b"}") + b',"explanation":' + record + b"}\n"
            except Exception as error:
                self._warn_client(result.id, reason_for(error))
            owed.turns.discard(result.turn_number)
            if not owed.turns and self._owed.get(result.id) is owed:
                del self._owed[result.id]
            self.client.write(line)
            self._held.task_done()

    def _warn_client(self, identity: object, text: str) -> None:
        """The results still follow."""
        self.client.write(_line({"id": identity, "field": "explain", "warning": text}))


def _fields(line: bytes) -> dict[str, Any]:
    """Nothing for a line that is no JSON object. KataGo says what is wrong with it."""
    try:
        return msgspec.json.decode(line, type=dict[str, Any])
    except _UNREADABLE:
        return {}


def _line(fields: dict[str, Any]) -> bytes:
    return encoded([json.dumps(fields, separators=(",", ":"))])
