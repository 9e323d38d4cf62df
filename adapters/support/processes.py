"""Processes that never outlive us, and the threads that listen to them."""

import gc
import io
import os
import shlex
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO, cast

from adapters.support import guardian
from explain.errors import EvaluatorError

_LAST_BYTES = 300


@dataclass(frozen=True)
class EngineCommand:
    """How to start the user's engine."""

    words: tuple[str, ...]
    """The program, as an absolute path, and its arguments."""
    folder: Path
    """The working directory."""
    options: tuple[tuple[str, str], ...] = ()
    """UCI options that the user has set, as (name, value)."""


def write_all(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


@cache
def take_input() -> int:
    """Moves standard input to another descriptor. Call it before any thread may load a library.

    On Windows, the start-up code of OpenBLAS looks at descriptor 0, and waits for as long as a thread is reading it.
    """
    taken = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken


def errors_join_output() -> bool:
    """Whether standard error goes into the same pipe as standard output."""
    if sys.platform != "win32":
        return os.path.sameopenfile(1, 2)
    import ctypes
    import msvcrt

    # There all pipes have the same inode.
    compare = getattr(ctypes.WinDLL("kernelbase"), "CompareObjectHandles", None)
    return bool(compare and compare(*(ctypes.c_void_p(msvcrt.get_osfhandle(stream)) for stream in (1, 2))))


def in_background(work: Callable[[], object]) -> threading.Thread:
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    return thread


class Child:
    """All three of its streams are pipes."""

    def __init__(self, command: EngineCommand) -> None:
        self.name = Path(command.words[0]).name
        try:
            self._process = guardian.spawn(command.words, command.folder, subprocess.PIPE)
        except OSError as error:
            culprit = f": {error.filename}" if error.filename else ""  # It may be the folder.
            raise EvaluatorError(f"cannot start {self.name}: {error.strerror}{culprit}") from error
        self.pid = self._process.pid
        guardian.watch(self.pid)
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
        """Kills it, with whatever it started, and gives its exit status."""
        guardian.kill_tree(self.pid)
        guardian.release(self.pid)
        self.close_input()
        return self._process.wait()


class LastWords:
    """Reads a process's standard error, of which only the end is of interest."""

    def __init__(self, child: Child) -> None:
        self._stream, self._end = child.errors, b""
        self._reader = in_background(self._read)

    def obituary(self, status: int) -> str:
        """Such as "exited with status 1: no such network"."""
        self._reader.join(0.5)
        said = self._end.decode(errors="replace").strip().splitlines()
        return guardian.describe_exit(status) + (f": {said[-1]}" if said else "")

    def _read(self) -> None:
        with self._stream:
            while chunk := self._stream.read1():
                self._end = (self._end + chunk)[-_LAST_BYTES:]


def collect_rarely() -> None:
    """Importing Numba would otherwise set off a tenth of a second of fruitless collections, and so would some maps."""
    gc.set_threshold(50_000)


def command_line(*words: str | Path) -> str:
    """As it is typed into this system's shell."""
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return join([str(word) for word in words])
