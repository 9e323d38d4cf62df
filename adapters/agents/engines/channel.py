"""Lines to and from one engine process. It knows no protocol."""

import math
import queue
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

import psutil

from adapters.support.processes import Child, EngineCommand, LastWords, in_background
from adapters.support.stillness import Stillness, patience
from explain.errors import EvaluatorError

MAX_LINE_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 16
_MAX_UNREAD_CHUNKS = 256
_IDLE_SECONDS = 5.0


class Channel:
    """One thread talks through a channel; any thread may close it."""

    def __init__(self, engine: EngineCommand) -> None:
        self.engine, self._process = engine, Child(engine)
        self.name, self._last_words = self._process.name, LastWords(self._process)
        self._chunks: queue.Queue[bytes] = queue.Queue(_MAX_UNREAD_CHUNKS)
        self._lines: deque[str] = deque()
        self._unfinished_line = b""
        self._closing = threading.Lock()
        self._closed, self._status = False, 0
        self._stillness, self._idle_limit = Stillness(self._process.pid), math.inf
        in_background(self._read_output)  # Windows cannot wait on a pipe with a timeout.

    def forbid_idling(self) -> None:
        """For an engine that only evaluates: if it is waited for and does nothing, it has hung."""
        self._idle_limit = min(_IDLE_SECONDS, patience() / 2)

    def send(self, lines: Iterable[str]) -> None:
        """Writes the lines at once. If the engine has died, the next `receive` says so."""
        text = "".join(" ".join(line.splitlines()) + "\n" for line in lines)
        self._process.write(text.encode(errors="surrogateescape"))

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
        except (psutil.Error, OSError):
            return 0

    def close(self) -> None:
        """Kills the engine; one that only answers questions has nothing to save."""
        with self._closing:
            if self._closed:
                return
            self._closed = True
            self._status = self._process.kill()
            with suppress(queue.Empty):
                while self._chunks.qsize() > 1:  # Frees a reader that waits for room.
                    self._chunks.get_nowait()

    def _split(self, chunk: bytes) -> None:
        if not chunk:
            self.close()
            raise EvaluatorError(f"{self.name} {self._last_words.obituary(self._status)}")
        finished, newline, self._unfinished_line = (self._unfinished_line + chunk).rpartition(b"\n")
        if len(self._unfinished_line) > MAX_LINE_BYTES:
            raise EvaluatorError(f"{self.name} wrote a line of more than {MAX_LINE_BYTES:,} bytes")
        if newline:
            self._lines.extend(finished.decode(errors="replace").replace("\r", "").split("\n"))

    def _read_output(self) -> None:
        with self._process.output as stream:
            while not self._closed and (chunk := stream.read1(_CHUNK_BYTES)):
                self._chunks.put(chunk)
        self._chunks.put(b"")
