"""Reads the content of a network file, gzipped or not, within a limit."""

import gzip
import hashlib
import uuid
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from explain.errors import EvaluatorError

MAX_UNPACKED_BYTES = 2 << 30
_PIECE_BYTES = 1 << 22


class ModelError(Exception):
    """What is wrong with a file's content. `unpacked` adds the file's name."""


def damaged(detail: str) -> ModelError:
    return ModelError(f"the file is damaged: {detail}")


def unsupported(feature: str) -> ModelError:
    return ModelError(f"it has {feature}, which this version of engine-proxy does not support")


class Content:
    def __init__(self, path: Path, stream: BufferedIOBase) -> None:
        self.path = path
        self._stream = stream
        self._left = MAX_UNPACKED_BYTES

    def require_room(self, count: int) -> None:
        if count > self._left:
            raise ModelError(f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 20} MiB")

    def read(self, count: int) -> bytes:
        """Fewer bytes only at the end."""
        return self._counted(self._stream.read(count))

    def lines(self) -> Iterator[bytes]:
        while line := self._stream.readline(self._left + 1):
            yield self._counted(line)

    def rest(self) -> bytes:
        return b"".join(iter(lambda: self.read(_PIECE_BYTES), b""))

    def _counted(self, data: bytes) -> bytes:
        self.require_room(len(data))
        self._left -= len(data)
        return data


@contextmanager
def unpacked(path: Path) -> Iterator[Content]:
    with naming(path), path.open("rb") as file:
        yield Content(path, gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_atomically(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path, verb: str = "load") -> Iterator[None]:
    try:
        yield
    except (ModelError, EOFError, zlib.error, OSError) as error:
        if isinstance(error, EOFError):
            cause = "the file is truncated"
        elif isinstance(error, zlib.error | gzip.BadGzipFile):
            cause = f"its compression is damaged ({error})"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise EvaluatorError(f"cannot {verb} the network {path}: {cause}") from error
