"""Lines to and from one engine process. It knows no protocol."""

import math
import queue
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

import psutil

from adapters.agents.agent import EngineCommand
from adapters.support import guardian
from adapters.support.processes import end, start
from adapters.support.stillness import Stillness, patience
from explain.errors import EvaluatorError

MAX_LINE_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 16
_MAX_UNREAD_CHUNKS = 256
_IDLE_SECONDS = 5.0


class Channel:
    """One thread talks through a channel; any thread may close it."""

    def __init__(self, engine: EngineCommand) -> None:
        self.name = Path(engine.words[0]).name
        self._process = start(engine)
        self._chunks: queue.Queue[bytes] = queue.Queue(_MAX_UNREAD_CHUNKS)
        self._lines: deque[str] = deque()
        self._unfinished_line = b""
        self._last_words = b""
        self._closing = threading.Lock()
        self._closed = False
        self._stillness, self._idle_limit = Stillness(self._process.pid), math.inf
        # Threads, because Windows cannot wait on a pipe with a timeout.
        threading.Thread(target=self._read_output, args=[self._process.stdout], daemon=True).start()
        self._error_reader = threading.Thread(target=self._read_errors, args=[self._process.stderr], daemon=True)
        self._error_reader.start()

    def forbid_idling(self) -> None:
        """For an engine that only evaluates: if it is waited for and does nothing, it has hung."""
        self._idle_limit = min(_IDLE_SECONDS, patience() / 2)

    def send(self, lines: Iterable[str]) -> None:
        """Writes the lines at once. If the engine has died, the next `receive` says so."""
        assert self._process.stdin
        text = "".join(" ".join(line.splitlines()) + "\n" for line in lines)
        with suppress(OSError, ValueError):
            self._process.stdin.write(text.encode(errors="surrogateescape"))

    def receive(self, seconds: float) -> str | None:
        """The next line, or None if there is none yet after at most this long. Raises EvaluatorError at the end."""
        if not self._lines:
            try:
                self._split(b"" if self._closed else self._chunks.get(timeout=seconds))
            except queue.Empty:
                if self._stillness.seconds(self._idle_limit) > self._idle_limit:
                    raise EvaluatorError(f"{self.name} hung: it has done nothing for {self._idle_limit:g} s") from None
                return None
            self._stillness.reset()
        return self._lines.popleft() if self._lines else None

    def memory(self) -> int:
        """Resident bytes, with those of the processes that the engine started."""
        try:
            root = psutil.Process(self._process.pid)
            return sum(process.memory_info().rss for process in [root, *root.children(recursive=True)])
        except psutil.Error:
            return 0

    def close(self) -> None:
        """Kills the engine; one that only answers questions has nothing to save."""
        with self._closing:
            if self._closed:
                return
            self._closed = True
            end(self._process)
            with suppress(queue.Empty):
                while self._chunks.qsize() > 1:  # Frees a reader that waits for room.
                    self._chunks.get_nowait()

    def _split(self, chunk: bytes) -> None:
        if not chunk:
            raise self._death()
        finished, newline, self._unfinished_line = (self._unfinished_line + chunk).rpartition(b"\n")
        if len(self._unfinished_line) > MAX_LINE_BYTES:
            raise EvaluatorError(f"{self.name} wrote a line of more than {MAX_LINE_BYTES:,} bytes")
        if newline:
            self._lines.extend(finished.decode(errors="replace").replace("\r", "").split("\n"))

    def _death(self) -> EvaluatorError:
        self.close()
        self._error_reader.join(0.2)
        how = guardian.describe_exit(self._process.returncode)
        said = self._last_words.decode(errors="replace").strip().splitlines()
        return EvaluatorError(f"{self.name} {how}" + (f": {said[-1]}" if said else ""))

    def _read_output(self, stream: IO[bytes]) -> None:
        with stream:
            while not self._closed and (chunk := stream.read(_CHUNK_BYTES)):
                self._chunks.put(chunk)
        self._chunks.put(b"")

    def _read_errors(self, stream: IO[bytes]) -> None:
        with stream:
            while chunk := stream.read(_CHUNK_BYTES):
                self._last_words = (self._last_words + chunk)[-300:]
