"""Reads the content of a network file, gzipped or not, within a limit."""

import gzip
import hashlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from explain.errors import EvaluatorError

MAX_UNPACKED_BYTES = 2 << 30


class ModelError(Exception):
    """What is wrong with a file's content. `unpacked` adds the file's name."""


class Content:
    def __init__(self, stream: BufferedIOBase) -> None:
        self._stream = stream
        self._left = MAX_UNPACKED_BYTES

    def require_room(self, count: int) -> None:
        if count > self._left:
            raise ModelError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB")

    def read(self, count: int) -> bytes:
        """Fewer bytes only at the end."""
        data = self._stream.read(count)
        self.require_room(len(data))
        self._left -= len(data)
        return data


@contextmanager
def unpacked(path: Path) -> Iterator[Content]:
    with _naming(path), path.open("rb") as file:
        yield Content(gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file)


def content_hash(path: Path) -> str:
    with _naming(path):
        return file_hash(path)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ModelError, EOFError, zlib.error, OSError) as error:
        if isinstance(error, EOFError):
            cause = "the file is truncated"
        elif isinstance(error, zlib.error | gzip.BadGzipFile):
            cause = f"its compression is damaged ({error})"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise EvaluatorError(f"cannot load the network {path}: {cause}") from error
