"""The pipes to the client and to the playing engine. Lines pass as bytes, so that they pass unchanged."""

import io
import os
import subprocess
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from adapters.agent import EngineCommand
from adapters.engines import guardian
from explain.errors import EvaluatorError, InputError

MAX_LINE_BYTES = 16 << 20


def read_lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"a line is longer than {MAX_LINE_BYTES:,} bytes, which is the limit")
        yield line


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def decoded(line: bytes) -> str:
    """Bytes that are not UTF-8 survive, so that a path in any encoding still names its file."""
    return line.decode(errors="surrogateescape").lstrip("\ufeff")


def encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


def in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Client:
    """Our own standard streams."""

    def __init__(self, on_gone: Callable[[], None]) -> None:
        self._on_gone = on_gone
        # One lock for both streams: Lizzie merges them, and must not find one line inside another.
        self._writing = threading.Lock()

    def lines(self) -> Iterator[bytes]:
        # Not sys.stdin, whose lock would stop the interpreter from exiting while a thread waits on it.
        return read_lines(os.fdopen(os.dup(0), "rb"))

    def write(self, data: bytes) -> None:
        try:
            with self._writing:
                write_all(1, data)
        except OSError:
            self._on_gone()

    def write_error(self, data: bytes) -> None:
        with suppress(OSError), self._writing:
            write_all(2, data)


class Child:
    """A process that never outlives us."""

    def __init__(self, command: EngineCommand) -> None:
        self.name = Path(command.words[0]).name
        try:
            self._process = guardian.spawn(command.words, command.folder, subprocess.PIPE)
        except OSError as error:
            raise EvaluatorError(f"cannot start {self.name}: {error.strerror}") from error
        guardian.watch(self._process.pid)
        self._input = cast(IO[bytes], self._process.stdin)
        self.output = io.BufferedReader(cast(io.RawIOBase, self._process.stdout))
        self.errors = io.BufferedReader(cast(io.RawIOBase, self._process.stderr))
        self._writing = threading.Lock()

    def write(self, data: bytes) -> None:
        """If the process has died, the end of its output says so."""
        with suppress(OSError, ValueError), self._writing:
            write_all(self._input.fileno(), data)

    def close_input(self) -> None:
        with suppress(OSError):
            self._input.close()

    def wait(self, seconds: float | None = None) -> int | None:
        """The exit status, or None if it is still running."""
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(seconds)
        return None

    def kill(self) -> int:
        guardian.kill_tree(self._process.pid)
        guardian.release(self._process.pid)
        self.close_input()
        return self._process.wait()


def describe_exit(status: int) -> str:
    return f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
