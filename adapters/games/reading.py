"""Reads games from files, or from a FEN given in place of a file."""

import re
from collections.abc import Iterator
from pathlib import Path

from adapters.games.game import all_games, game_named
from adapters.records.formats import Format, Record
from adapters.records.history import History
from adapters.support.files import WESTERN, errors_about, is_file, open_text
from explain.errors import InputError

_SNIFFED_CHARACTERS = 1 << 16


def read_games(source: str, variant: str | None = None) -> Iterator[Record]:
    """The games of a file, read as they are asked for. Raises InputError if there are none, or past a limit."""
    formats = [kind for game in ([game_named(variant)] if variant else all_games()) for kind in game.formats]
    if (kind := next((kind for kind in formats if kind.resembles(source)), None)) and not is_file(source):
        yield Record(1, source.strip()[:120], source, kind)
        return
    path = Path(source)
    with errors_about(source):
        kind, number = _format_of(path, formats), 0
        with open_text(path, kind.encodings) as stream:
            for number, text in enumerate(kind.split(stream), 1):
                yield Record(number, f"{source}, game {number}", text, kind)
        if not number:
            raise InputError(f"it holds no {kind.name} record")


def read_game(source: str, number: int = 1) -> History:
    """The main line of one game."""
    return read_record(source, number).history()


def read_record(source: str, number: int = 1, variant: str | None = None) -> Record:
    """One game. The games before it are skipped unparsed, and those after it are not read."""
    if number < 1:
        raise InputError(f"there is no game {number}: games are counted from 1")
    for record in read_games(source, variant):
        if record.number == number:
            return record
    raise InputError(f"{source}: there is no game {number}; the last is game {record.number}")


def _format_of(path: Path, formats: list[Format]) -> Format:
    """By the file's name and, where that leaves a choice, by its content."""
    named = [kind for kind in formats if kind.suffix == path.suffix.lower()]
    if len(named) == 1:
        return named[0]
    with open_text(path, lambda _: WESTERN) as stream:
        start = stream.read(_SNIFFED_CHARACTERS)
    marks = {match.start(): kind for kind in named or formats if (match := re.search(kind.signature, start, re.M))}
    if not (marks or named):
        raise InputError(f"it is in none of these formats: {', '.join(dict.fromkeys(kind.name for kind in formats))}")
    return marks[min(marks)] if marks else named[0]
