"""Finds the lines of a log by id, without holding them in memory."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from adapters.records.text import errors_about
from explain.errors import InputError

Line = dict[str, Any]


class _Head(msgspec.Struct):
    id: str
    game: str | None = None
    run: str | None = None
    pending: Any = None


def digest(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True, default=str).encode()).hexdigest()[:16]


class LogIndex:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.end = 0
        """The offset after the last whole line that has been read."""
        self.runs: set[tuple[str | None, str]] = set()
        """The games and setups that the log's game lines name."""
        self._lines_read = 0
        self._store = sqlite3.connect("")  # A temporary file.
        self._store.execute("PRAGMA cache_size = -500")
        self._store.execute("CREATE TABLE lines (id TEXT PRIMARY KEY, offset INTEGER, pending INTEGER)")

    def catch_up(self) -> None:
        """Reads what has been appended. A line that was cut off as it was written is passed over."""
        with errors_about(self.path), self.path.open("rb") as file:
            file.seek(self.end)
            for text in file:
                whole = self._note(text.removeprefix(b"\xef\xbb\xbf").strip())
                if not (whole or text.endswith(b"\n")):
                    break
                self.end, self._lines_read = self.end + len(text), self._lines_read + 1

    def has(self, identity: str) -> bool:
        return bool(self._store.execute("SELECT 1 FROM lines WHERE id = ? AND NOT pending", (identity,)).fetchone())

    def get(self, identity: str) -> Line | None:
        row = self._store.execute("SELECT offset FROM lines WHERE id = ?", (identity,)).fetchone()
        return self._read(row[0]) if row else None

    def lines(self, *, pending: bool) -> Iterator[Line]:
        """The last line for each id, if it is of that sort."""
        for (offset,) in self._store.execute("SELECT offset FROM lines WHERE pending = ? ORDER BY rowid", (pending,)):
            yield self._read(offset)

    def close(self) -> None:
        self._store.close()

    def _note(self, text: bytes) -> bool:
        if text and not text.startswith(b"{"):
            raise InputError(f"line {self._lines_read + 1} is not a line of a log")
        try:
            head = msgspec.convert(json.loads(text.decode(errors="replace")), _Head)
        except msgspec.ValidationError as error:
            raise InputError(f"line {self._lines_read + 1} is not a line of a log: {error}") from error
        except (ValueError, RecursionError):
            return False
        if head.run:
            self.runs.add((head.game, head.run))
        try:
            self._store.execute(
                "INSERT INTO lines VALUES (?1, ?2, ?3) ON CONFLICT (id) DO UPDATE SET offset = ?2, pending = ?3",
                (head.id, self.end, bool(head.pending)),
            )
        except sqlite3.Error as error:
            raise InputError(f"cannot keep its index in the temporary folder: {error}") from error
        return True

    def _read(self, offset: int) -> Line:
        with errors_about(self.path), self.path.open("rb") as file:
            file.seek(offset)
            line: Line = json.loads(file.readline().decode("utf-8-sig", errors="replace"))
            return line
