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
MAX_EXPANSION = 20
"""Real weights unpack to at most four times their file. With this, a small file cannot fill the memory."""
_ANY_EXPANSION_BYTES = 16 << 20
MAX_PARTS = 100_000
"""Tensors, operations, or the fields of one message. Each takes far more memory than it does in the file."""
_PIECE_BYTES = 1 << 22


class ModelError(Exception):
    """What is wrong with a file's content. `unpacked` adds the file's name."""


def damaged(detail: str) -> ModelError:
    return ModelError(f"the file is damaged: {detail}")


def unsupported(feature: str) -> ModelError:
    return ModelError(f"it has {feature}, which this version of engine-proxy does not support")


def check_parts(count: int) -> None:
    if count > MAX_PARTS:
        raise ModelError(f"it has more than the limit of {MAX_PARTS:,} tensors or operations")


def check_expansion(size: int, packed: int) -> None:
    if size > _room(packed):
        limit = f"{MAX_UNPACKED_BYTES >> 20} MiB" if size > MAX_UNPACKED_BYTES else f"{MAX_EXPANSION} times its size"
        raise ModelError(f"it unpacks to more than the limit of {limit}")


def _room(packed: int) -> int:
    return min(MAX_UNPACKED_BYTES, max(_ANY_EXPANSION_BYTES, MAX_EXPANSION * packed))


class Content:
    def __init__(self, path: Path, stream: BufferedIOBase) -> None:
        self.path = path
        self._stream = stream
        self._packed = path.stat().st_size
        self._used = 0
        self.require_room(self._packed)

    def require_room(self, count: int) -> None:
        check_expansion(self._used + count, self._packed)

    def read(self, count: int) -> bytes:
        """Fewer bytes only at the end."""
        return self._counted(self._stream.read(count))

    def lines(self) -> Iterator[bytes]:
        while line := self._stream.readline(_room(self._packed) - self._used + 1):
            yield self._counted(line)

    def rest(self) -> bytes:
        return b"".join(iter(lambda: self.read(_PIECE_BYTES), b""))

    def _counted(self, data: bytes) -> bytes:
        self.require_room(len(data))
        self._used += len(data)
        return data


@contextmanager
def unpacked(path: Path) -> Iterator[Content]:
    with naming(path), path.open("rb") as file:
        yield Content(path, gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def naming(path: Path, verb: str = "load") -> Iterator[None]:
    try:
        yield
    except (ModelError, EOFError, zlib.error, OSError, FloatingPointError, MemoryError) as error:
        if isinstance(error, EOFError):
            cause = "the file is truncated"
        elif isinstance(error, FloatingPointError):
            cause = str(damaged("a weight is out of range"))
        elif isinstance(error, MemoryError):
            cause = "there is not enough memory"
        elif isinstance(error, zlib.error | gzip.BadGzipFile):
            cause = f"its compression is damaged ({error})"
        else:
            cause = getattr(error, "strerror", None) or str(error)
        raise EvaluatorError(f"cannot {verb} the network {path}: {cause}") from error
