"""Reads text in any encoding, and writes a file whole or not at all."""

import codecs
import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from explain.errors import InputError

WESTERN = ("cp1252",)

_WIDE = ("utf_32_le", "utf_32_be", "utf_16_le", "utf_16_be")
_EXTENSIONS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949", "big5": "cp950"}
_EXTENSIONS |= {"ascii": "utf_8", "utf_16": "utf_16_le", "utf_32": "utf_32_le"}
_SYNTAX = '(;B[aa]) 1. e4 {+-} "~\\"'
_WORD = re.compile(rb"(?:[\x80-\xff]+[0-~]?|[A-Za-z])+")
_SAMPLE_BYTES = 1 << 18

_NON_ASCII = bytes(range(128, 256))


@contextmanager
def errors_about(subject: object) -> Iterator[None]:
    """Puts the name of the file or game before any refusal."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{subject}: {error}") from error
    except FileNotFoundError as error:
        raise InputError(f"{subject}: no such file") from error
    except OSError as error:
        raise InputError(f"{subject}: {error.strerror or error}") from error


def guess_encoding(data: bytes, legacy: Sequence[str]) -> str:
    """UTF-8, or the likeliest of these."""
    if data.isascii():
        return "utf_8"
    import chardet

    # Moves and tags say nothing of the language, and would drown the few words that do.
    words = b"".join(word + b" " for word in _WORD.findall(data) if not word.isascii())
    allowed = ["utf_8", *legacy] if legacy[1:] else None  # A file may name one that the library does not know.
    found = chardet.detect(words, include_encodings=allowed, compat_names=False, no_match_encoding="utf-8")
    name = codecs.lookup(found["encoding"] or legacy[-1]).name
    return "utf_8" if name.startswith("utf-8") else encoding_named(name) if allowed else legacy[0]


def file_encoding(path: Path, encodings: Callable[[bytes], Sequence[str]], named: str | None = None) -> str:
    """The best of those that the file's format allows, given its first bytes. A byte order mark outranks all."""
    if "\0" in str(path):
        raise InputError("no such file")
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    if marked := next((name for name in _WIDE if sample.startswith("\ufeff".encode(name))), named):
        return marked
    if len(sample) == _SAMPLE_BYTES:
        sample = sample.rstrip(_NON_ASCII)  # The cut may have split a character.
    return guess_encoding(sample, encodings(sample))


def encoding_named(name: str) -> str:
    """Programs and people name the narrow standard, and mean its common extension."""
    try:
        found = codecs.lookup(name).name.replace("-", "_").removesuffix("_sig")
        is_usable = found.startswith(("utf_16", "utf_32")) or _SYNTAX.encode(found) == _SYNTAX.encode()
    except (LookupError, ValueError):
        is_usable = False
    if not is_usable:
        raise InputError(f"the encoding {name:.40} is unknown; try utf-8, gbk, big5, shift-jis, euc-kr or cp1251")
    return _EXTENSIONS.get(found, found)


@contextmanager
def open_text(path: Path, encodings: Callable[[bytes], Sequence[str]]) -> Iterator[TextIO]:
    encoding = file_encoding(path, encodings)
    unmarked = "utf_8_sig" if encoding == "utf_8" else encoding[:6] if encoding in _WIDE else encoding
    with path.open(encoding=unmarked, errors="replace") as text:
        yield text


def refuse_overwriting(output: Path, source: str | Path) -> None:
    with suppress(OSError):  # Either may not exist, and a source may be a FEN.
        if output.samefile(source):
            raise InputError(f"cannot write {output}: it is an input; choose another name")


def write_atomically(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    draft = path.parent / f".{path.name}.{os.urandom(4).hex()}.part"
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def save(path: Path, pieces: Iterable[bytes]) -> None:
    """For a file that the user asked for."""
    try:
        write_atomically(path, pieces)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def remove_drafts(path: Path) -> None:
    """Those of a process that was killed while it wrote this file."""
    with suppress(OSError):
        for draft in path.parent.glob(f".{glob.escape(path.name)}.*.part"):
            draft.unlink()


def is_file(path: str | Path) -> bool:
    """Never raises, whatever the text looks like."""
    return os.path.isfile(path)  # noqa: PTH113
