"""A proxy's life: it starts the engine, relays lines both ways, and ends with the engine or the client."""

import os
import queue
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from adapters.agent import Agent
from engine_proxy.log import Log
from engine_proxy.proxy.gate import Gate
from engine_proxy.proxy.jobs import Job
from engine_proxy.proxy.streams import Child, Client, describe_exit, encoded, in_background, read_lines
from engine_proxy.proxy.worker_link import WorkerLink
from engine_proxy.settings import Settings
from explain.errors import ExplainError, InputError
from explain.explanation import Explanation

END_OF_INPUT = b""
_GRACE_SECONDS = 0.8
"""How long an engine that has nothing left to do may take to leave."""


class _Ending(NamedTuple):
    status: int | None = None
    """None for the engine's own."""
    complaint: str | None = None


class Front(ABC):
    def __init__(self, agent: Agent, settings: Settings) -> None:
        if agent.engine is None:
            raise InputError("no engine is set: give its command line after --, or in the config file")
        self.agent, self.settings = agent, settings
        self.log = Log(settings.log) if settings.log else None
        self._endings: queue.SimpleQueue[_Ending] = queue.SimpleQueue()
        self.client = Client(on_gone=lambda: self._endings.put(_Ending(1)))
        self.engine = Child(agent.engine)
        self.gate = Gate(self._handle)
        self.worker = WorkerLink()
        self.engine_gone = threading.Event()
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

    def explain(self, job: Job, game_number: int, stopped: Callable[[], bool]) -> tuple[Explanation, list[str]]:
        """The explanation, which is also logged, and any warnings for the user."""
        answer = self.worker.run(job, stopped)
        try:
            if self.log:
                self.log.append(answer.explanation, f"{self._session}-{game_number}", answer.ply)
        except InputError as error:
            return answer.explanation, [str(error)]
        return answer.explanation, []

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
        self.worker.close()
        status, complaint = self._verdict(ending, own_status or 0)
        if complaint:
            in_background(lambda: self.client.write_error(encoded([f"engine-proxy: {complaint}"]))).join(_GRACE_SECONDS)
        return status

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
            self.on_client_line(line if line.endswith(b"\n") else line + b"\n")
        self.gate.submit(END_OF_INPUT)

    def _read_engine(self) -> None:
        for line in read_lines(self.engine.output):
            self.on_engine_line(line)

    def _read_engine_errors(self) -> None:
        while line := self.engine.errors.readline(1 << 16):
            self.client.write_error(line)


def reason_for(error: Exception) -> str:
    """Any failure of an explanation becomes an error reply, so that the game goes on."""
    return str(error) if isinstance(error, ExplainError) else f"internal error: {error!r}"
