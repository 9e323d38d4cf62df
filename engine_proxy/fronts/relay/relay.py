"""A proxy's life: it starts the engine, relays lines both ways, and ends with the engine or the client."""

import queue
import signal
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from adapters.support.guardian import describe_exit
from adapters.support.processes import Child, EngineCommand, in_background
from engine_proxy.fronts.relay.failure import log_error, reason_for, refuse_lines
from engine_proxy.fronts.relay.gate import Gate
from engine_proxy.fronts.relay.streams import Client, decoded, read_blocks, read_lines
from engine_proxy.fronts.relay.watchdog import Debt, Watchdog
from explain.errors import ExplainError

END_OF_INPUT = b""
HUNG_STATUS = 124
_TICK_SECONDS = 0.05
_GRACE_SECONDS = 0.4
"""How long each step of the ending may take, unless something that the client asked for would be lost."""


class _Exit(NamedTuple):
    status: int | None = None
    """None for the engine's own."""
    complaint: str | None = None


class Relay(ABC):
    def __init__(self, engine: EngineCommand) -> None:
        self._endings: queue.SimpleQueue[_Exit] = queue.SimpleQueue()
        self.client = Client(self._on_client_gone)
        self.engine = Child(engine)
        self.gate = Gate(self._handle)
        self.engine_started = False
        """Whether it has answered anything."""
        self.was_told_to_quit = False
        self._input_ended = False
        self._engine_gone = threading.Event()
        self._watchdog = Watchdog(self.engine.pid, lambda: in_background(self.ping))
        self._first_lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._last_line, self._last_words = b"\n", b""
        self._is_relaying = False

    @abstractmethod
    def on_client_line(self, line: bytes) -> None:
        """Sees each line as it arrives, and submits it to the gate."""

    @abstractmethod
    def on_command(self, line: bytes, interrupted: threading.Event) -> None:
        """Handles a line when its turn has come."""

    @abstractmethod
    def on_end_of_input(self) -> None: ...

    @abstractmethod
    def on_engine_line(self, line: bytes) -> None: ...

    @abstractmethod
    def debt(self) -> Debt:
        """What the engine owes for the commands before any `quit`."""

    @abstractmethod
    def ping(self) -> None:
        """Asks the engine something that it answers at once, unseen by the client. Any thread may call it."""

    @staticmethod
    @abstractmethod
    def refusal(line: bytes, message: str) -> bytes:
        """The answer to a client's line if the proxy or the engine could not start."""

    @abstractmethod
    def farewell(self, message: str) -> bytes:
        """Tells the client why the engine will answer no more. The message is empty if it ignored `quit`."""

    @abstractmethod
    def close(self) -> None:
        """The last step of `run`."""

    @property
    def quitting(self) -> bool:
        return self.was_told_to_quit or self._input_ended

    def warn(self, text: str) -> None:
        log_error(text)
        self.client.tell(text)

    def wait_for(self, event: threading.Event, give_up: Callable[[], bool] = lambda: False) -> None:
        """Waits for something that the engine must do."""
        while not event.wait(0.02) and not give_up():
            if self._engine_gone.is_set():
                raise ExplainError("the engine has exited")

    def run(self) -> int:
        """Relays until the end, and returns the exit status."""
        for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda number, _: self._endings.put(_Exit(128 + number)))
        for work in (self._read_client, self.gate.serve, self._await_engine):
            self._in_background(work)
        output, errors = self._in_background(self._read_engine), self._in_background(self._read_engine_errors)
        ending = self._next_ending()
        self.gate.shut()
        engine_status = self._end_engine(is_asked=ending.status is not None)
        # What the engine wrote last must reach a client that is slow to read it. But its pipes may never close, if
        # it has left them to a process such as ssh's connection master.
        self._wait_unless_ended(lambda: self._is_drained(output) or ending.status is not None)
        errors.join(_GRACE_SECONDS)
        status, complaint = self._verdict(ending, engine_status)
        if complaint:
            self._report(complaint)
        elif ending.status == 0:
            self._say_farewell("")
        if self.engine_started or not complaint:  # Otherwise every command has had its answer.
            self._engine_gone.set()
            self._wait_unless_ended(lambda: self.gate.wait(_GRACE_SECONDS) or status != 0)
        self.close()
        self.client.flush_errors(_GRACE_SECONDS)
        return status

    def _next_ending(self) -> _Exit:
        has_failed = False
        while True:
            with suppress(queue.Empty):  # Windows delivers no signal during an endless wait.
                return self._endings.get(timeout=_TICK_SECONDS if self.quitting else 2 * _TICK_SECONDS)
            try:
                if ending := self._watch():
                    return ending
            except Exception as error:  # A game can do without its watchdog.
                if not has_failed:
                    has_failed = True
                    self.warn(f"the watchdog failed, so a hung engine may go unnoticed: {reason_for(error)}")

    def _watch(self) -> _Exit | None:
        if not self.quitting and self.client.has_closed_output():
            return _Exit(1)
        if self._is_relaying:
            self._watchdog.hear()
        debt = self.debt()
        if how := self._watchdog.hang(debt, parting=self.quitting, started=self.engine_started):
            return _Exit(HUNG_STATUS, f"the engine {self.engine.name} {how}")
        if self.quitting and self._watchdog.lingers(debt, blocked=self._is_relaying):
            return _Exit(0)
        return None

    def _end_engine(self, *, is_asked: bool) -> int | None:
        """Its exit status, or None if it had to be killed."""
        if is_asked:
            self.engine.close_input()
        status = self.engine.wait(_GRACE_SECONDS / 4)
        self.engine.kill()
        return status

    def _is_drained(self, reader: threading.Thread) -> bool:
        line = self._last_line
        reader.join(_GRACE_SECONDS)
        return not reader.is_alive() or (line is self._last_line and not self._is_relaying)

    def _wait_unless_ended(self, is_done: Callable[[], bool]) -> None:
        """A signal, or a client that goes away, cuts the wait short."""
        while not is_done():
            with suppress(queue.Empty):
                if self._endings.get_nowait().status is not None:
                    return

    def _verdict(self, ending: _Exit, engine_status: int | None) -> tuple[int, str | None]:
        if ending.status is not None:
            return ending.status, ending.complaint
        if not engine_status and self.quitting:
            return 0, None
        how = "closed its output" if engine_status is None else describe_exit(engine_status)
        said = f": {words[:500]}" if (words := decoded(self._last_words).strip()) else ""
        status = (
            1
            if not engine_status or engine_status > 255
            else engine_status
            if engine_status > 0
            else 128 - engine_status
        )
        return status, f"the engine {self.engine.name} {how}{said}"

    def _report(self, complaint: str) -> None:
        log_error(complaint)
        in_background(lambda: self.client.tell(complaint)).join(_GRACE_SECONDS)
        if not self.engine_started:
            refuse_lines(self.client, self._first_lines, self.refusal, complaint)
        else:
            self._say_farewell(complaint)

    def _say_farewell(self, message: str) -> None:
        if self._last_line.endswith(b"\n"):  # Ending a line that was cut off might make another move of it.
            in_background(lambda: self.client.write(self.farewell(message))).join(_GRACE_SECONDS / 2)

    def _on_client_gone(self) -> None:
        if not self.quitting or self.debt().is_owed:  # Many a client does not wait for the reply to `quit`.
            self._endings.put(_Exit(1))

    def _handle(self, line: bytes, interrupted: threading.Event) -> None:
        if line != END_OF_INPUT:
            self.on_command(line, interrupted)
            return
        self._input_ended = True
        self.on_end_of_input()
        self.engine.close_input()

    def _in_background(self, work: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                work()
            except Exception as error:  # Without this thread, the client would wait for ever.
                self._endings.put(_Exit(1, reason_for(error)))

        return in_background(guarded)

    def _await_engine(self) -> None:
        self.engine.wait()
        self._endings.put(_Exit())

    def _read_client(self) -> None:
        for line in self.client.lines():
            if not self.engine_started:
                self._first_lines.put(line)
            self.on_client_line(line)
        self._first_lines.put(END_OF_INPUT)
        self.gate.submit(END_OF_INPUT)

    def _read_engine(self) -> None:
        for line in read_lines(self.engine.output):
            self._last_line, self._is_relaying = line, True
            self._watchdog.hear()
            try:
                self.on_engine_line(line)
            finally:
                self._is_relaying = False
        if not self.quitting and self.engine.wait(_GRACE_SECONDS) is None:
            self._endings.put(_Exit())

    def _read_engine_errors(self) -> None:
        for lines in read_blocks(self.engine.errors):
            self._last_words = lines.rstrip().rpartition(b"\n")[2] or self._last_words
            self._watchdog.hear()
            self.client.write_error(lines)
