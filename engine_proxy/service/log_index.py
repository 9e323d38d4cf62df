"""Finds the lines of a log by id and by game, without holding them in memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from adapters.support.files import WESTERN, errors_about, open_text
from engine_proxy.service.log import Line, read_line
from explain.errors import InputError


class LogIndex:
    """The last line with an id wins. Lines come in the order in which their ids first stood."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.runs: set[tuple[str, str]] = set()
        """The games and setups that the log's game lines name."""
        self.damaged: list[int] = []
        """The numbers of the lines that were cut off as they were written."""
        with errors_about(path), open_text(path, lambda _: WESTERN) as file:
            self.encoding = file.encoding
        self._end = self.lines_read = 0
        self._store = sqlite3.connect("")  # A temporary file.
        self._store.execute("PRAGMA cache_size = -500")
        self._store.execute("CREATE TABLE lines (id TEXT PRIMARY KEY, place TEXT, pending INT, game TEXT, ply INT)")
        self._store.execute("CREATE INDEX by_game ON lines (game, ply)")

    def catch_up(self) -> str:
        """Reads what has been appended. Returns any half line at the end, which may still be being written."""
        with self._open(self._end) as file:
            while True:
                text, record = read_line(file, self.lines_read + 1)
                if record:
                    self._note(record)
                elif not text.endswith("\n"):
                    return text
                elif text.strip():
                    self.damaged.append(self.lines_read + 1)
                self._end, self.lines_read = file.tell(), self.lines_read + 1

    def has(self, identity: str) -> bool:
        return bool(self._select("1", "id = ? AND NOT pending", ascii(identity)).fetchone())

    def get(self, identity: str) -> Line | None:
        return next(self._lines("id = ?", ascii(identity)), None)

    def lines(self, *, pending: bool) -> Iterator[Line]:
        return self._lines("pending = ? ORDER BY rowid", pending)

    def games(self) -> list[str]:
        """A key for each game that has a finished line."""
        return [key for (key,) in self._select("game", "NOT pending GROUP BY game ORDER BY min(rowid)")]

    def of_game(self, key: str) -> Iterator[Line]:
        """Its finished lines: the one about the whole game, if there is one, and then those of its moves in order."""
        return self._lines("game = ? AND NOT pending ORDER BY ply, rowid", key)

    def count_pending(self) -> int:
        return int(self._select("count(*)", "pending").fetchone()[0])

    def last_of(self, key: str) -> Line | None:
        """The line of a game's latest move, finished or not."""
        return next(self._lines("game = ? ORDER BY ply DESC, rowid DESC LIMIT 1", key), None)

    def join(self, key: str, other: str) -> None:
        """From now on, the other game's lines count as this one's."""
        self._store.execute("UPDATE lines SET game = ? WHERE game = ?", (key, other))

    def close(self) -> None:
        self._store.close()

    def _note(self, record: Line) -> None:
        if record.get("run"):
            self.runs.add((str(record.get("game")), str(record["run"])))
        ply = record.get("ply") if record.get("kind") != "game" else -1
        try:
            self._store.execute(
                "INSERT INTO lines VALUES (?1, ?2, ?3, ?4, ?5) "
                "ON CONFLICT (id) DO UPDATE SET place = ?2, pending = ?3, ply = ?5",
                (
                    ascii(record["id"]),
                    str(self._end),
                    bool(record.get("pending")),
                    ascii(record.get("game_id")),
                    str(ply),
                ),
            )
        except sqlite3.Error as error:
            raise InputError(f"cannot keep its index in the temporary folder: {error}") from error

    def _select(self, column: str, condition: str, *values: object) -> sqlite3.Cursor:
        return self._store.execute(f"SELECT {column} FROM lines WHERE {condition}", values)

    def _lines(self, condition: str, *values: object) -> Iterator[Line]:
        for (place,) in self._select("place", condition, *values):
            with self._open(int(place)) as file:
                record = read_line(file, 0)[1]
            yield from [record] if record else ()

    @contextmanager
    def _open(self, place: int) -> Iterator[TextIO]:
        """A place in a text file also holds its decoder's state, and may be too large for an SQL integer."""
        with errors_about(self.path), self.path.open(encoding=self.encoding, errors="replace", newline="\n") as file:
            file.seek(place)
            yield file
