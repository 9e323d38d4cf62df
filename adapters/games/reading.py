"""Reads games from files, or from a FEN given in place of a file."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TextIO

from adapters.games.chess import fen, pgn
from adapters.games.chess.markup import annotate_fen, annotate_pgn
from adapters.games.go import server_records, sgf
from adapters.games.go.markup import annotate_sgf
from adapters.records.history import History
from adapters.records.markup import Note
from adapters.records.text import WESTERN, errors_about, open_text
from explain.errors import InputError


class _Format(NamedTuple):
    name: str
    split: Callable[[TextIO], Iterator[str]]
    parse: Callable[[str], History]
    encodings: Callable[[bytes], Sequence[str]]
    signature: str
    """Marks the format in a file whose name does not."""


_FORMATS = {
    ".sgf": _Format("SGF", sgf.split_sgf, sgf.parse_sgf, sgf.encodings, r"\(\s*;\s*[A-Za-z]+\s*\["),
    ".gib": _Format("GIB", server_records.whole_file, server_records.parse_gib, sgf.encodings, r"^\\HS"),
    ".ngf": _Format("NGF", server_records.whole_file, server_records.parse_ngf, sgf.encodings, r"^PM[A-Z]{7}"),
    ".pgn": _Format("PGN", pgn.split_pgn, pgn.parse_pgn, lambda _: WESTERN, r'^\[\w+ +"|^ *1\. *[a-hN]'),
    ".fen": _Format("FEN", fen.split_lines, fen.parse_fen, lambda _: WESTERN, r"(/[1-8pnbrqkPNBRQK]{1,8}){7}"),
}
_FORMATS[".epd"] = _FORMATS[".fen"]._replace(name="EPD")
_MARKUP: dict[str, tuple[str, Callable[[str, Mapping[int, Note]], str]]] = {
    "SGF": (".sgf", annotate_sgf),
    "GIB": (".sgf", lambda text, notes: annotate_sgf(server_records.as_sgf(text, "gib"), notes)),
    "NGF": (".sgf", lambda text, notes: annotate_sgf(server_records.as_sgf(text, "ngf"), notes)),
    "PGN": (".pgn", annotate_pgn),
    "FEN": (".pgn", annotate_fen),
    "EPD": (".pgn", annotate_fen),
}
_SNIFFED_CHARACTERS = 1 << 16


@dataclass(frozen=True)
class Record:
    """One game of a file, not yet parsed."""

    number: int
    """Counted from 1."""
    label: str
    """Names the game in messages."""
    text: str
    _format: _Format

    @property
    def format(self) -> str:
        return self._format.name

    def history(self) -> History:
        """Raises InputError if this game is damaged. The file's other games can still be read."""
        with errors_about(self.label):
            return self._format.parse(self.text)

    @property
    def markup_suffix(self) -> str:
        """The ending of a file that holds `annotated` text."""
        return _MARKUP[self.format][0]

    def annotated(self, notes: Mapping[int, Note]) -> str:
        """The game with notes added, each keyed by the number of moves played before its position."""
        with errors_about(self.label):
            return _MARKUP[self.format][1](self.text, notes)


def read_games(source: str) -> Iterator[Record]:
    """The games of a file, read as they are asked for. Raises InputError if there are none, or past a limit."""
    if fen.resembles_fen(source) and not _is_file(source):
        yield Record(1, source.strip()[:120], source, _FORMATS[".fen"])
        return
    path = Path(source)
    with errors_about(source):
        kind = _FORMATS.get(path.suffix.lower()) or _format_by_content(path)
        number = 0
        with open_text(path, kind.encodings) as stream:
            for number, text in enumerate(kind.split(stream), 1):
                yield Record(number, f"{source}, game {number}", text, kind)
        if not number:
            raise InputError(f"it holds no {kind.name} record")


def read_game(source: str, number: int = 1) -> History:
    """The main line of one game."""
    return read_record(source, number).history()


def read_record(source: str, number: int = 1) -> Record:
    """One game. The games before it are skipped unparsed, and those after it are not read."""
    if number < 1:
        raise InputError(f"there is no game {number}: games are counted from 1")
    for record in read_games(source):
        if record.number == number:
            return record
    raise InputError(f"{source}: there is no game {number}; the last is game {record.number}")


def _is_file(source: str) -> bool:
    try:
        return Path(source).is_file()
    except OSError:  # A long EPD line is too long for a file name.
        return False


def _format_by_content(path: Path) -> _Format:
    with open_text(path, lambda _: WESTERN) as stream:
        start = stream.read(_SNIFFED_CHARACTERS)
    marks = {
        match.start(): kind for kind in _FORMATS.values() if (match := re.search(kind.signature, start, re.MULTILINE))
    }
    if not marks:
        raise InputError(f"it is in none of these formats: {', '.join(kind.name for kind in _FORMATS.values())}")
    return marks[min(marks)]
