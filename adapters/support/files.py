"""Writes a file whole or not at all, and never over an input."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from explain.errors import InputError


def refuse_overwriting(output: Path, source: str | Path) -> None:
    with suppress(OSError):  # Either may not exist, and a source may be a FEN.
        if output.samefile(source):
            raise InputError(f"cannot write {output}: it is an input; choose another name")


def save(path: Path, pieces: Iterable[bytes]) -> None:
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        draft.replace(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
