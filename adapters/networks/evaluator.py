"""Evaluates positions with a network file of any family."""

from collections.abc import Callable, Generator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Literal

import numpy as np

from adapters.networks import runtime
from adapters.networks.family import BoardSize, Family, GraphMaker
from adapters.networks.graph_cache import GraphCache, Model
from adapters.networks.katago.family import KATAGO
from adapters.networks.model_file import ModelError, content_hash, unpacked
from explain.errors import EvaluatorError
from explain.evaluation import Failure, Request, Result
from explain.explanation import EvaluatorInfo

FAMILIES = (KATAGO,)
_SIGNATURE_BYTES = 512

Kind = Literal["network", "surrogate"]


def open_network(path: Path, *, game: str, device: str, kind: Kind, history: bool = False) -> "NetworkEvaluator":
    """With `history` the network sees the latest moves, as it does in play. Explanations hide them."""
    devices = runtime.candidates(device)
    with unpacked(path) as content:
        signature = content.read(_SIGNATURE_BYTES)
        family = next((family for family in FAMILIES if family.recognises(signature)), None)
        if family is None:
            known = ", ".join(family.name for family in FAMILIES)
            raise ModelError(f"its format is unknown (known: {known})" if signature else "the file is empty")
        if family.game != game:
            raise ModelError(f"it is a {family.name} network, which plays {family.game} and not {game}")
    return NetworkEvaluator(path, family, devices, kind, history)


class NetworkEvaluator:
    """Holds one session, for the board size that was last asked about."""

    searches = False
    batch_size = 1024
    """`evaluate` makes its own batches, to suit the network, the board and the device."""

    def __init__(self, path: Path, family: Family, devices: list[runtime.Device], kind: Kind, history: bool) -> None:
        self._path, self._family, self._devices, self._kind, self._history = path, family, devices, kind, history
        with unpacked(path) as content:
            self._codec = family.read_codec(content)
        self._hash = content_hash(path)
        self._cache = GraphCache(self._hash)
        self._loaded: tuple[BoardSize, runtime.Session] | None = None
        self._notice: str | None = None
        # A file that was never seen is read now, so that a broken one is refused at once.
        self._make_graph = self._read_weights() if self._cache.is_empty() else None
        if devices != [runtime.CPU]:
            self._session(family.usual_size)  # Only a session can tell whether a GPU works.

    @property
    def info(self) -> EvaluatorInfo:
        settings = {"sha256": self._hash} | ({"history": True} if self._history else {})
        return EvaluatorInfo(
            self._kind, self._codec.name, self._devices[0].name, settings=settings, notice=self._notice
        )

    def evaluate(
        self, requests: Sequence[Request], stopped: Callable[[], bool]
    ) -> Generator[Result | Failure, None, None]:
        for size, group in groupby((request.position for request in requests), self._codec.board_size):
            if stopped():
                return
            positions, session = list(group), self._session(size)
            for start in range(0, len(positions), session.batch_size):
                if stopped():
                    return
                batch = positions[start : start + session.batch_size]
                outputs = session.run(self._codec.encode(batch, history=self._history))
                if not all(np.isfinite(output).all() for output in outputs.values()):
                    raise EvaluatorError(f"the network {self._path} gave values that are not finite")
                yield from self._codec.decode(outputs, batch)

    def close(self) -> None:
        self._loaded = self._make_graph = None

    def _session(self, size: BoardSize) -> runtime.Session:
        if self._loaded is None or self._loaded[0] != size:
            self._loaded = None  # Two large networks at once might not fit in memory.
            session = runtime.Session(self._model(size), self._devices)
            self._devices = self._devices[self._devices.index(session.device) :]
            self._notice = "; ".join(session.refusals) or self._notice
            self._loaded = size, session
        return self._loaded[1]

    def _model(self, size: BoardSize) -> Model:
        make_graph, self._make_graph = self._make_graph, None
        if model := self._cache.find(size):
            return model
        if make_graph is None:
            if content_hash(self._path) != self._hash:
                raise EvaluatorError(f"the network {self._path} has changed since it was opened")
            make_graph = self._read_weights()
        return self._cache.store(make_graph(size))

    def _read_weights(self) -> GraphMaker:
        with unpacked(self._path) as content:
            return self._family.read_weights(content)
