"""Keeps built graphs on disk, in one folder for each network file's content.

A small index for each board size names a graph and a file of weights. Both are named by their own hash, so that
all sizes share the weights, damage shows, and two processes can only ever write the same bytes to one name.
"""

import hashlib
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from adapters.cache import cache_folder
from adapters.networks.family import BoardSize
from adapters.networks.model_file import file_hash

if TYPE_CHECKING:
    from adapters.networks.graph import Graph

REVISION = 2
"""Raise this whenever the same network file would give a different graph."""


class Model(NamedTuple):
    onnx: Path | bytes
    work: int
    """Multiplications for one position."""


class _Index(msgspec.Struct):
    graph: str
    weights: str
    work: int


class GraphCache:
    def __init__(self, network_hash: str) -> None:
        self._folder = cache_folder() / "networks" / f"{network_hash[:32]}-{REVISION}"

    def is_empty(self) -> bool:
        try:
            return not any(self._folder.glob("*.json"))
        except OSError:
            return True

    def find(self, size: BoardSize) -> Model | None:
        try:
            index = msgspec.json.decode(self._index(size).read_bytes(), type=_Index)
        except (OSError, ValueError):
            return None
        intact = self._is_intact(index.graph) and self._is_intact(index.weights)
        return Model(self._folder / index.graph, index.work) if intact else None

    def store(self, graph: "Graph") -> Model:
        """If the cache cannot be written, the model is returned in memory."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            weights = self._store_by_hash(graph.weights_file, ".weights")
            onnx = graph.serialise(weights)
            index = _Index(self._store_by_hash(lambda: [onnx], ".onnx"), weights, graph.work)
            _write_atomically(self._index((graph.width, graph.height)), [msgspec.json.encode(index)])
        except OSError:
            return Model(graph.serialise(), graph.work)
        return Model(self._folder / index.graph, index.work)

    def _index(self, size: BoardSize) -> Path:
        return self._folder / f"{size[0]}x{size[1]}.json"

    def _is_intact(self, name: str) -> bool:
        path = self._folder / name
        try:
            return file_hash(path)[:32] == path.stem
        except (OSError, ValueError):
            return False

    def _store_by_hash(self, pieces: Callable[[], Iterable[bytes | memoryview]], suffix: str) -> str:
        digest = hashlib.sha256()
        for piece in pieces():
            digest.update(piece)
        name = digest.hexdigest()[:32] + suffix
        if not self._is_intact(name):
            _write_atomically(self._folder / name, pieces())
        return name


def _write_atomically(path: Path, pieces: Iterable[bytes | memoryview]) -> None:
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
