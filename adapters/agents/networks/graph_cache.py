"""Keeps built graphs on disk, in one folder for each network file's content.

A small index for each board size names a graph and a file of weights. Both are named by their own hash, so that
all sizes share the weights, damage shows, and two processes can only ever write the same bytes to one name.
"""

import hashlib
import os
import shutil
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from adapters.agents.networks.family import BoardSize, Contract
from adapters.agents.networks.model_file import file_hash
from adapters.support.cache import cache_folder, read_sealed, seal
from adapters.support.files import write_atomically

if TYPE_CHECKING:
    from adapters.agents.networks.graph import Graph

REVISION = 4
"""Raise this whenever the same network file would give a different graph."""
MAX_BYTES = 2 << 30
"""Beyond this, the networks that were used longest ago are dropped."""
_LOADING_SECONDS = 60
"""A folder that was used this recently may be about to be read by another process."""


class Model(NamedTuple):
    onnx: Path | bytes
    work: int
    """Multiplications for one position."""


class _Index(msgspec.Struct):
    graph: str
    weights: str
    work: int
    contract: Contract


class GraphCache:
    def __init__(self, network_hash: str) -> None:
        self._folder = cache_folder() / "networks" / f"{network_hash[:32]}-{REVISION}"

    def contract(self) -> Contract | None:
        with suppress(OSError):
            for path in self._folder.glob("*.index"):
                if index := _read_index(path):
                    return index.contract
        return None

    def find(self, size: BoardSize) -> Model | None:
        if (index := _read_index(self._index(size))) is None:
            return None
        with suppress(OSError):
            os.utime(self._folder)
        intact = self._is_intact(index.graph) and self._is_intact(index.weights)
        return Model(self._folder / index.graph, index.work) if intact else None

    def store(self, graph: "Graph", contract: Contract) -> Model:
        """If the cache cannot be written, the model is returned in memory."""
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            weights = self._store_by_hash(graph.weights_file, ".weights")
            onnx = graph.serialise(weights)
            index = _Index(self._store_by_hash(lambda: [onnx], ".onnx"), weights, graph.work, contract)
            write_atomically(self._index((graph.width, graph.height)), [seal(msgspec.json.encode(index))])
        except OSError:
            return Model(graph.serialise(), graph.work)
        _trim(self._folder.parent)
        return Model(self._folder / index.graph, index.work)

    def _index(self, size: BoardSize) -> Path:
        return self._folder / f"{size[0]}x{size[1]}.index"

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
            write_atomically(self._folder / name, pieces())
        return name


def _read_index(path: Path) -> _Index | None:
    try:
        return msgspec.json.decode(read_sealed(path) or b"", type=_Index)
    except ValueError:
        return None


def _trim(root: Path) -> None:
    with suppress(OSError):  # Another process may be trimming too.
        total = 0
        for used, folder in sorted(((path.stat().st_mtime, path) for path in root.iterdir()), reverse=True):
            total += sum(path.stat().st_size for path in folder.rglob("*"))
            if total > MAX_BYTES and used < time.time() - _LOADING_SECONDS:
                shutil.rmtree(folder, ignore_errors=True)
