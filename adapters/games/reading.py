"""Reads games from files, or from a FEN given in place of a file."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path

from adapters.games.game import Game, all_games, game_named
from adapters.records.formats import Format, Line, Record
from adapters.records.history import History
from adapters.records.original import Original, exact_codec
from adapters.records.text import MAX_CHARACTERS, check_limit
from adapters.support.files import WESTERN, encoding_named, errors_about, file_encoding, is_file, open_text
from explain.errors import InputError

_SNIFFED_CHARACTERS = 1 << 16


def read_games(
    source: str, variant: str | None = None, encoding: str | None = None, line: Line | None = None
) -> Iterator[Record]:
    """The games of a file, read as they are asked for. Raises InputError if there are none, or past a limit."""
    formats = [kind for game in ([game_named(variant)] if variant else all_games()) for kind in game.formats]
    if (kind := next((kind for kind in formats[::-1] if kind.resembles(source)), None)) and not is_file(source):
        yield Record(1, source.strip()[:120], Original(source.encode(errors="replace")), kind, line)
        return
    is_name = source.strip().lower().endswith(tuple(kind.suffix for kind in formats))
    if not is_name and not is_file(source) and (kind := _format_of_text(source, formats)):
        games = (text[start:] for text in kind.split(StringIO(source)) if (start := kind.start(text)) is not None)
        for number, text in enumerate(chain([next(games, source)], games), 1):
            original = Original(text.encode(errors="replace"), is_certain=True)
            yield Record(number, f"the {kind.name} text", original, kind, line, is_text=True)
        return
    path, named = Path(source), encoding_named(encoding) if encoding else None
    with errors_about(source):
        kind, number = _format_of(path, formats), 0
        for number, original in enumerate(_originals(path, kind, named), 1):
            yield Record(number, f"{source}, game {number}", original, kind, line)
        if not number:
            raise InputError(f"it holds no {kind.name} record")


def _originals(path: Path, kind: Format, named: str | None) -> Iterator[Original]:
    usual = file_encoding(path, kind.encodings, named)
    codec, preface = exact_codec(usual), ""
    with path.open(encoding=codec[0], errors=codec[1], newline="") as stream:
        for text in kind.split(stream):
            if (start := kind.start(text)) is None:
                preface += text
                check_limit(len(preface), MAX_CHARACTERS, "characters")
                continue
            data = text[start:].encode(*codec)
            allowed = kind.encodings(data)
            is_certain = bool(named) or usual.startswith(("utf_16", "utf_32"))
            # The whole file is the better guide to its language, and a name then reads alike in each of its games.
            encodings = [usual] if is_certain or usual in allowed else allowed
            yield Original(data, encodings, is_certain, (preface + text[:start]).encode(*codec))
            preface = ""


def as_record_text(thing: object) -> str:
    texts = (kind.from_object(thing) for game in all_games() for kind in game.formats)
    if text := next(filter(None, texts), None):
        return text
    known = "a file, a FEN, a record's text, a Board, or a board or a game of python-chess or sgfmill"
    raise InputError(f"a {type(thing).__name__} is not a position; give {known}")


def game_of(record: Record) -> Game:
    return next(game for game in all_games() if record.format in game.formats)


def read_game(source: str, number: int = 1) -> History:
    """The main line of one game."""
    return read_record(source, number).history()


def read_record(
    source: str, number: int = 1, variant: str | None = None, encoding: str | None = None, line: Line | None = None
) -> Record:
    """One game. The games before it are skipped unparsed, and those after it are not read."""
    if number < 1:
        raise InputError(f"there is no game {number}: games are counted from 1")
    for record in read_games(source, variant, encoding, line):
        if record.number == number:
            return record
    raise InputError(f"{source}: there is no game {number}; the last is game {record.number}")


def _format_of(path: Path, formats: list[Format]) -> Format:
    """By the file's name and, where that leaves a choice, by its content. A later game wins a tie."""
    named = [kind for kind in formats if kind.suffix == path.suffix.lower()]
    if len(named) == 1:
        return named[0]
    with open_text(path, lambda _: WESTERN) as stream:
        start = stream.read(_SNIFFED_CHARACTERS)
    if not (kind := _marked(start, named or formats) or next(iter(named), None)):
        raise InputError(f"it is in none of these formats: {', '.join(dict.fromkeys(kind.name for kind in formats))}")
    return kind


def _format_of_text(text: str, formats: list[Format]) -> Format | None:
    """One of these, even if nothing in the text marks their game."""
    found = _marked(text, [kind for game in all_games() for kind in game.formats])
    return (
        found if found in formats else next((kind for kind in formats if found and kind.suffix == found.suffix), None)
    )


def _marked(text: str, formats: list[Format]) -> Format | None:
    start = text[:_SNIFFED_CHARACTERS]
    marks = {match.start(): kind for kind in formats if (match := re.search(kind.signature, start, re.M))}
    return marks[min(marks)] if marks else None
