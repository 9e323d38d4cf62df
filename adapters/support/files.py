"""Reads text in any encoding, and writes a file whole or not at all."""

import codecs
import glob
import io
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from explain.errors import InputError

UNICODE = ("utf_8", "utf_16", "utf_32")

WESTERN = ("cp1252", "latin_1")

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


@contextmanager
def open_text(path: Path, encodings: Callable[[bytes], Sequence[str]]) -> Iterator[TextIO]:
    """Opens a file in the best of the encodings that its format allows, given its first bytes."""
    import charset_normalizer  # A proxy only writes files, and its handshake need not wait for this.

    if "\0" in str(path):
        raise InputError("no such file")
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
        if len(sample) == _SAMPLE_BYTES and not sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            sample = sample.rstrip(_NON_ASCII)  # The cut may have split a character.
        allowed = [*UNICODE, *encodings(sample)]
        # No threshold: only the ASCII syntax matters, so names that come out garbled are no reason to refuse a file.
        match = charset_normalizer.from_bytes(sample, cp_isolation=allowed, threshold=math.inf).best()
        if match is None:
            raise InputError(f"it is not text in any of these encodings: {', '.join(allowed)}")
        file.seek(0)
        encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
        with io.TextIOWrapper(file, encoding, errors="replace") as text:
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
