"""Logs: one JSON record on each line. Many processes may share one."""

import hashlib
import itertools
import json
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from adapters.support.files import WESTERN, errors_about, open_text
from adapters.support.processes import command_line
from engine_proxy.service.pending import Pending
from explain.errors import InputError
from explain.explanation import Explanation

Line = dict[str, Any]
MAX_LINE_CHARACTERS = 16_000_000


def as_json(record: Line) -> str:
    """One line of ASCII, so that no name in it can break a protocol."""
    return json.dumps(record, allow_nan=False, check_circular=False)


class Log:
    def __init__(self, path: str | Path) -> None:
        """Fails now, and not after an hour's work, if the file cannot be written."""
        self.path = Path(path).absolute()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.open("ab").close()
        except OSError as error:
            raise self._unwritable(error) from error

    def append(self, explanation: Explanation, game_id: str, ply: int) -> None:
        asked = [game_id, ply, explanation.position, explanation.move, explanation.versus, explanation.method]
        judge = [explanation.evaluator.name, explanation.evaluator.settings, explanation.settings]
        identity = hashlib.sha256(json.dumps([*asked, *judge]).encode()).hexdigest()[:16]
        self.write({"id": identity, "game_id": game_id, "ply": ply, **explanation.to_record()})

    def settle(self, pending: Pending, explanation: Explanation) -> None:
        """Answers a pending line. If the map is incomplete, the line stays pending."""
        record = pending.to_record() | explanation.to_record()
        if explanation.complete:
            del record["pending"]
        self.write(record)

    def write(self, record: Line) -> None:
        from filelock import FileLock  # Slow to import, and appending is not atomic on Windows.

        line = as_json(record).encode() + b"\n"
        try:
            with FileLock(f"{self.path}.lock", timeout=10), self.path.open("a+b") as file:
                # A writer that was killed, or met a full disk, may have left half a line.
                if file.seek(0, os.SEEK_END):
                    file.seek(-1, os.SEEK_END)
                    line = line if file.read(1) == b"\n" else b"\n" + line
                file.write(line)
        except OSError as error:
            raise self._unwritable(error) from error

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"cannot write the log {self.path}: {error.strerror or error}")


def read_log(path: str | Path) -> list[Line]:
    """The last record for each id, in the order of their first lines."""
    records = list({record["id"]: record for record in read_lines(Path(path))}.values())
    warn_of_pending(Path(path), sum(bool(record.get("pending")) for record in records))
    return records


def read_explanations(path: str | Path) -> list[Explanation]:
    """As `read_log`, without the lines that describe games or are still to be made."""
    return [Explanation.from_record(record) for record in read_log(path) if "scores" in record]


def pending_notice(path: Path, count: int) -> str:
    amount = "1 explanation is" if count == 1 else f"{count} explanations are"
    return (
        f"{amount} still pending. To complete the log, run: {command_line('engine-proxy', 'review', path, '--trust')}"
    )


def warn_of_pending(path: Path, count: int) -> None:
    if count:
        logging.getLogger(__name__).warning("%s", pending_notice(path, count))


def read_lines(path: Path) -> Iterator[Line]:
    """Every record in turn. One that was cut off as it was written is passed over, with a warning."""
    with errors_about(path), open_text(path, lambda _: WESTERN) as file:
        for number in itertools.count(1):
            text, record = read_line(file, number)
            if record:
                yield record
            elif text.strip():
                warn_of_damage(path, number)
            elif not text:
                return


def warn_of_damage(path: Path, number: int) -> None:
    logging.getLogger(__name__).warning("%s: line %d is cut off or damaged, and is left out.", path, number)


def read_line(file: TextIO, number: int) -> tuple[str, Line | None]:
    """The next line, which is empty at the end, and its record if it is whole."""
    text = file.readline(MAX_LINE_CHARACTERS + 1)
    with errors_about(f"line {number}"):
        return text, _record_in(text)


def _record_in(line: str) -> Line | None:
    if len(line) > MAX_LINE_CHARACTERS:
        raise InputError(f"it has more than {MAX_LINE_CHARACTERS:,} characters, which is the limit")
    # A power cut leaves zeros for what never reached the disk, and joining files leaves their byte-order marks.
    _, zeros, line = line.rpartition("\0")
    line = line.lstrip("\ufeff").strip()
    if line and not zeros and not line.startswith("{"):
        raise InputError("this is not a line of a log")
    try:
        record: Line = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if not (line.startswith("{") and isinstance(record.get("id"), str | int)):
        if zeros:
            return None
        raise InputError("a line of a log must have an id")
    return record
