"""A set of positions on which methods are compared, and its file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from adapters.support.files import WESTERN, errors_about, open_text
from explain.errors import InputError

MAX_CHARACTERS = 50_000_000
_T = TypeVar("_T")


class Case(NamedTuple):
    source: Any
    """Whatever `Explainer.explain` takes."""
    move: str | None = None
    labels: Sequence[str] = ()
    """The points that should stand out."""
    at: int | None = None


class _Entry(msgspec.Struct):
    fen: str | None = None
    record: str | None = None
    file: str | None = None
    at: int | None = None
    move: str | None = None
    line: list[str] = []
    labels: list[str] = []
    salient: list[str] = []


def read_cases(path: str | Path) -> list[Case]:
    """From a JSON list, or from one JSON object on each line."""
    with errors_about(path):
        with open_text(Path(path), lambda _: WESTERN) as file:
            text = file.read(MAX_CHARACTERS + 1).lstrip("\ufeff")
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"it has more than {MAX_CHARACTERS:,} characters, which is the limit")
        if text.lstrip().startswith("["):
            entries = _decoded(text, list[_Entry], "it is not a list of positions")
        else:
            lines = ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())
            entries = [_decoded(line, _Entry, f"line {number} is not a position") for number, line in lines]
        if not entries:
            raise InputError("it holds no position")
        return [_case(entry, number, Path(path).parent) for number, entry in enumerate(entries, 1)]


def _decoded(text: str, kind: type[_T], complaint: str) -> _T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{complaint} in JSON: {error}") from error


def _case(entry: _Entry, number: int, folder: Path) -> Case:
    sources = [each for each in (entry.fen, entry.record, entry.file and folder / entry.file) if each]
    if len(sources) != 1:
        raise InputError(f"position {number} needs exactly one of fen, record and file")
    return Case(sources[0], entry.move or next(iter(entry.line), None), entry.labels or entry.salient, entry.at)
