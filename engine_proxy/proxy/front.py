"""A proxy's life: it starts the engine, relays lines both ways, and ends with the engine or the client."""

import os
import queue
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from adapters.agent import Agent
from engine_proxy.pending import Pending
from engine_proxy.proxy.automatic import Automatic, Task
from engine_proxy.proxy.failure import log_error, refuse_lines
from engine_proxy.proxy.gate import Gate
from engine_proxy.proxy.jobs import Answer, Job
from engine_proxy.proxy.outlets import Outlets
from engine_proxy.proxy.streams import Child, Client, decoded, describe_exit, encoded, in_background, read_lines
from engine_proxy.proxy.worker_link import WorkerLink
from engine_proxy.query import Query
from engine_proxy.render.text import plain
from engine_proxy.settings import Settings
from engine_proxy.subject import Choice, Situation, Subject
from explain.errors import ExplainError, InputError
from explain.explanation import Explanation

END_OF_INPUT = b""
GUI_SECONDS = 60.0
"""The time budget of a client's request, unless the user sets one."""
_PARTIAL_SECONDS = 0.5
_GRACE_SECONDS = 0.8
"""How long an engine that has nothing left to do may take to leave."""


class _Ending(NamedTuple):
    status: int | None = None
    """None for the engine's own."""
    complaint: str | None = None


class Front(ABC):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        if agent.engine is None:
            raise InputError("no engine is set: run engine-proxy setup, or give its command line after --")
        self.agent, self.settings = agent, settings
        self.overlay = None if settings.overlay == "off" else Query(settings.overlay)
        """What is asked of each position that the client analyses, after `explain on`."""
        self.outlets = Outlets(self.warn)
        self.outlets.open_log(settings.log)
        self._endings: queue.SimpleQueue[_Ending] = queue.SimpleQueue()
        self.client = Client(on_gone=lambda: self._endings.put(_Ending(1)))
        if settings.view:
            self.tell(f"the live page is at {self.outlets.open_page(settings)}")
        self.engine = Child(agent.engine)
        self.gate = Gate(self._handle)
        self.worker = WorkerLink()
        self.automatic = Automatic(self.worker, self.outlets, self.is_on_a_clock)
        self.engine_gone = threading.Event()
        self.engine_started = False
        """Whether it has answered anything."""
        self._first_lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_words = b""
        self.quitting = False
        self._session = os.urandom(6).hex()

    @abstractmethod
    def on_client_line(self, line: bytes) -> None:
        """Sees each line as it arrives, and submits it to the gate."""

    @abstractmethod
    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        """Handles a line when its turn has come."""

    @abstractmethod
    def on_engine_line(self, line: bytes) -> None: ...

    @abstractmethod
    def is_owed_a_reply(self) -> bool:
        """Whether the engine is working on something that will end by itself."""

    @staticmethod
    @abstractmethod
    def refusal(line: bytes, message: str) -> bytes:
        """The answer to a client's line if the proxy or the engine could not start."""

    def on_end_of_input(self) -> None:
        self.automatic.drop()

    def is_on_a_clock(self) -> bool:
        """Whether automatic work must wait."""
        return False

    def game_id(self, number: int) -> str:
        return f"{self._session}-{number}"

    def job(self, query: Query, situation: Situation, *, partial: bool = False, budget: float = GUI_SECONDS) -> Job:
        """`budget` holds unless the user has set one."""
        settings = replace(self.settings, seconds=self.settings.seconds or budget)
        return Job(self.agent, settings, query, situation, _PARTIAL_SECONDS if partial or self.outlets.page else None)

    def explain(
        self, job: Job, game_number: int, stopped: Callable[[], bool], on_partial: Callable[[Explanation], None]
    ) -> tuple[Explanation, list[str]]:
        """A requested explanation, which is also logged and shown on the page, and any warnings for the user."""

        def show(answer: Answer) -> None:
            self.outlets.show(answer)
            on_partial(answer.explanation)

        with self.automatic.paused():
            answer = self.worker.run(job, stopped, show)
        if answer.explanation.scores:
            self.outlets.show(answer)
        try:
            if self.outlets.log:
                self.outlets.log.append(answer.explanation, self.game_id(game_number), answer.ply)
        except InputError as error:
            return answer.explanation, [str(error)]
        return answer.explanation, []

    def decision_task(self, decision: Choice, game_number: int) -> Task:
        """The automatic explanation of a decision. With explain-every-move, its pending line is on its way."""
        task = Task(self.job(Query(), Situation(decision.history, decision)), self.game_id(game_number))
        if self.settings.every_move and self.outlets.log:
            subject = Subject(decision.history, decision.move, "engine")
            task.owed = Pending(task.game_id, self.agent, self.settings, subject)
            self.outlets.owe(task.owed)
        return task

    def tell(self, text: str) -> None:
        """A line on standard error, in a form that Lizzie's reader passes over."""
        self.client.write_error(encoded([f"engine-proxy: {plain(text)}"]))

    def warn(self, text: str) -> None:
        log_error(text)
        self.tell(text)

    def wait_for(self, event: threading.Event, give_up: Callable[[], bool] = lambda: False) -> None:
        """Waits for something that the engine must do."""
        while not event.wait(0.02) and not give_up():
            if self.engine_gone.is_set():
                raise ExplainError("the engine has exited")

    def run(self) -> int:
        """Relays until the end, and returns the exit status."""
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: self._endings.put(_Ending(128 + number)))
        self._in_background(self._read_client)
        readers = [self._in_background(self._read_engine), self._in_background(self._read_engine_errors)]
        in_background(self._await_engine)
        if self.settings.every_move:
            self.outlets.prepare_log()
        ending = None
        while ending is None:
            with suppress(queue.Empty):
                ending = self._endings.get(timeout=0.25)  # Windows delivers no signal during an endless wait.
        self.gate.interrupt()
        if ending.status is not None:
            self.gate.wait(_GRACE_SECONDS)
            self.engine.close_input()
        own_status = self.engine.wait(_GRACE_SECONDS / 4)
        self.engine.kill()
        for reader in readers:
            # What the engine wrote last must still reach a client that is slow to read it.
            while reader.is_alive() and ending.status is None and self._endings.empty():
                reader.join(0.05)
        self.engine_gone.set()
        self.gate.wait(None if self.quitting and ending.status is None else _GRACE_SECONDS)
        in_background(self.automatic.drop).join(_GRACE_SECONDS)
        self.worker.close()
        self.outlets.flush()
        status, complaint = self._verdict(ending, own_status or 0)
        if complaint:
            in_background(lambda: self.client.write_error(encoded([f"engine-proxy: {complaint}"]))).join(_GRACE_SECONDS)
            self._report(complaint, by_engine=ending.status is None)
        return status

    def _report(self, complaint: str, *, by_engine: bool) -> None:
        if by_engine and self._last_words:
            complaint += f": {decoded(self._last_words).strip()[:500]}"
        log_error(complaint)
        if by_engine and not self.engine_started:
            refuse_lines(self.client, self._first_lines, self.refusal, complaint)

    def _verdict(self, ending: _Ending, engine_status: int) -> tuple[int, str | None]:
        if ending.status is not None:
            return ending.status, ending.complaint
        if engine_status == 0 and self.quitting:
            return 0, None
        status = engine_status if engine_status > 0 else 128 - engine_status if engine_status else 1
        return status, f"the engine {self.engine.name} {describe_exit(engine_status)}"

    def _handle(self, line: bytes, interrupted: threading.Event) -> None:
        if line != END_OF_INPUT:
            self.on_command(line, interrupted)
            return
        self.quitting = True
        self.on_end_of_input()
        self.engine.close_input()
        in_background(self._end_lingering_engine)

    def _end_lingering_engine(self) -> None:
        while self.engine.wait(_GRACE_SECONDS) is None:
            if not self.is_owed_a_reply() and self.engine.wait(_GRACE_SECONDS) is None:
                self.gate.wait(None)
                self._endings.put(_Ending(0))
                return

    def _in_background(self, work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # Without this thread, the client would wait for ever.
                self._endings.put(_Ending(1, str(error) if isinstance(error, ExplainError) else repr(error)))

        return in_background(guarded)

    def _await_engine(self) -> None:
        self.engine.wait()
        self._endings.put(_Ending())

    def _read_client(self) -> None:
        for line in self.client.lines():
            if not self.engine_started:
                self._first_lines.put(line)
            self.on_client_line(line if line.endswith(b"\n") else line + b"\n")
        self._first_lines.put(END_OF_INPUT)
        self.gate.submit(END_OF_INPUT)

    def _read_engine(self) -> None:
        for line in read_lines(self.engine.output):
            self.on_engine_line(line)

    def _read_engine_errors(self) -> None:
        while line := self.engine.errors.readline(1 << 16):
            self._last_words = line if line.strip() else self._last_words
            self.client.write_error(line)
