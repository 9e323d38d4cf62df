"""The pipes to the client. Lines pass as bytes, so that they pass unchanged."""

import codecs
import io
import os
import queue
import select
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO

from adapters.support.processes import errors_join_output, in_background, take_input, write_all
from engine_proxy.render.text import plain
from explain.errors import InputError

MAX_LINE_BYTES = 16 << 20
_BLOCK_BYTES = 1 << 16
_UNREAD_ERRORS = 16
_STALL_SECONDS = 1.0


def read_lines(stream: IO[bytes]) -> Iterator[bytes]:
    while line := stream.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            raise InputError(f"a line is longer than {MAX_LINE_BYTES:,} bytes, which is the limit")
        yield line


def read_blocks(stream: "io.BufferedReader[io.RawIOBase]") -> Iterator[bytes]:
    """Whole lines, as many at once as have arrived, which keeps up with a flood. A very long one is broken."""
    while block := stream.read1(_BLOCK_BYTES):
        if not block.endswith(b"\n"):
            block += stream.readline(_BLOCK_BYTES).removesuffix(b"\n") + b"\n"
        yield block


def decoded(line: bytes) -> str:
    """Bytes that are not UTF-8 survive, so that a path in any encoding still names its file."""
    return line.decode(errors="surrogateescape").removeprefix("\ufeff")


def encoded(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode(errors="replace")


class Client:
    """Our own standard streams."""

    def __init__(self, on_gone: Callable[[], None]) -> None:
        self._on_gone = on_gone
        self._writing = threading.Lock()
        self._errors: queue.Queue[bytes] = queue.Queue(_UNREAD_ERRORS)
        self._errors_are_unread = False
        self._input, self._is_merged = take_input(), False
        with suppress(OSError):
            self._is_merged = errors_join_output()
            if sys.platform != "win32":  # Some parents hand over pipes that would fail instead of waiting.
                os.set_blocking(self._input, True)
                os.set_blocking(1, True)
        in_background(self._write_errors)

    def lines(self) -> Iterator[bytes]:
        """Each ends in a newline. A byte order mark, which PowerShell sends and engines choke on, is dropped."""
        # Not sys.stdin, whose lock would stop the interpreter from exiting while a thread waits on it.
        for line in read_lines(os.fdopen(os.dup(self._input), "rb")):
            yield line.removeprefix(codecs.BOM_UTF8).removesuffix(b"\n") + b"\n"

    def write(self, data: bytes) -> None:
        try:
            with self._writing:
                write_all(1, data)
        except OSError:
            self._on_gone()

    def write_error(self, data: bytes) -> None:
        """Lines that the client leaves unread are dropped, so that they cannot hold up the game."""
        if self._is_merged:  # As in Lizzie, which must not find one line inside another.
            with suppress(OSError), self._writing:
                write_all(2, data)
            return
        try:
            self._errors.put(data, not self._errors_are_unread, _STALL_SECONDS)
            self._errors_are_unread = False
        except queue.Full:
            self._errors_are_unread = True

    def tell(self, text: str) -> None:
        """A line on standard error, in a form that Lizzie's reader passes over."""
        self.write_error(encoded([f"engine-proxy: {plain(text)}"]))

    def flush_errors(self, seconds: float) -> None:
        in_background(self._errors.join).join(seconds)

    def has_closed_output(self) -> bool:
        """On Windows only a write can tell."""
        if sys.platform == "win32" or not hasattr(select, "poll"):
            return False
        poll = select.poll()
        poll.register(1, select.POLLOUT)
        return any(events & (select.POLLERR | select.POLLHUP) for _, events in poll.poll(0))

    def _write_errors(self) -> None:
        while True:
            with suppress(OSError):
                write_all(2, self._errors.get())
            self._errors.task_done()
