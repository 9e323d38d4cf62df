"""Evaluates positions with a network file of any family."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

import numpy as np

from adapters.agents.networks import heads, runtime
from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.families import NetworkFile, check_size
from adapters.agents.networks.family import BoardSize, Network, Tensors, plain_name
from adapters.agents.networks.graph_cache import GraphCache, Model
from adapters.agents.networks.katago.profiles import check_profile
from adapters.agents.networks.model_file import ModelError, naming
from adapters.agents.networks.symmetries import Symmetry, symmetries, turned, turned_back
from explain.errors import EvaluatorError
from explain.evaluation import Answers, Request, Result
from explain.explanation import EvaluatorInfo

Kind = Literal["network", "surrogate"]


def open_network(
    path: Path,
    *,
    game: str,
    device: str,
    kind: Kind,
    history: bool = False,
    symmetries: bool = False,
    profile: str | None = None,
) -> "NetworkEvaluator":
    """With `history` the network sees the latest moves, as it does in play. Explanations hide them.

    `symmetries` concerns only Go, and `profile` only human-style networks.
    """
    return NetworkEvaluator(path, game, runtime.candidates(device), kind, history, symmetries, profile)


class NetworkEvaluator:
    """Holds one session, for the board size that was last asked about."""

    searches = False
    batch_size = 1024
    """`evaluate` makes its own batches, to suit the network, the board and the device."""

    def __init__(
        self,
        path: Path,
        game: str,
        devices: list[runtime.Device],
        kind: Kind,
        history: bool,
        symmetries: bool,
        profile: str | None,
    ) -> None:
        self._file, self._devices, self._kind, self._history = NetworkFile(path), devices, kind, history
        self._hash = self._file.content_hash()
        self._cache = GraphCache(self._hash)
        self._loaded: tuple[BoardSize, runtime.Runtime] | None = None
        self._notice: str | None = None
        self._network: Network | None = None
        if (contract := self._cache.contract()) is None:
            self._network = self._file.read()  # A file that was never seen is read now, to refuse a broken one at once.
            contract = self._network.contract
        self._contract = contract._replace(name=plain_name(contract.name or self._file.bare_name))
        self._encoding = ENCODINGS[contract.encoding]
        self._symmetries = symmetries and self._encoding.is_symmetric
        self._profile = profile if self._encoding.takes_profile else None
        self.has_policy = heads.move_head(contract) is not None
        """If not, results hold a `win` but no action values."""
        self.has_value = not {"value", "wdl"}.isdisjoint(contract.heads)
        """If not, results hold no `win`."""
        with naming(path):
            if self._encoding.game != game:
                raise ModelError(f"it plays {self._encoding.game} and not {game}")
        if self._encoding.takes_profile:
            check_profile(profile)
        if devices != [runtime.CPU]:
            self._session(contract.size or self._encoding.usual_size)  # Only a session can tell whether a GPU works.

    @property
    def info(self) -> EvaluatorInfo:
        options = {"history": self._history, "symmetries": self._symmetries, "profile": self._profile}
        return EvaluatorInfo(
            self._kind,
            f"{self._contract.name} ({self._profile})" if self._profile else self._contract.name,
            self._devices[0].name,
            "Q" if heads.move_head(self._contract) == "q" else "logit",
            self._contract.temperature,
            {"sha256": self._hash} | {name: value for name, value in options.items() if value},
            self._notice,
        )

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for (size, past), group in groupby(requests, lambda r: (self._encoding.board_size(r.position), r.shows_past)):
            if stopped():
                return
            yield from self._evaluate([request.position for request in group], size, past or self._history, stopped)

    def close(self) -> None:
        self._loaded = self._network = None

    def _evaluate(
        self, positions: list[Any], size: BoardSize, history: bool, stopped: Callable[[], bool]
    ) -> Iterator[Result]:
        session = self._session(size)
        batches = [positions[part] for part in session.batches(len(positions))]
        turns: Sequence[Symmetry | None] = symmetries(size) if self._symmetries else [None]
        encoded = (self._encoding.compact(batch, history, self._profile) for batch in batches)
        views = (turned(inputs, turn) if turn else inputs for inputs in encoded for turn in turns)
        with closing(session.stream(views, stopped)) as stream:
            for batch in batches:
                answers = [
                    self._decode(outputs, batch, size, turn) for turn, outputs in zip(turns, stream, strict=False)
                ]
                if len(answers) < len(turns):
                    return
                yield from map(_mean, zip(*answers, strict=True)) if answers[1:] else answers[0]

    def _decode(self, outputs: Tensors, batch: list[Any], size: BoardSize, turn: Symmetry | None) -> list[Result]:
        with naming(self._file.path, "use"):
            outputs = heads.checked(outputs, self._contract, len(batch), self._encoding.policy_size(size))
        return heads.decode(
            turned_back(outputs, turn, size) if turn else outputs, batch, self._contract, self._encoding
        )

    def _session(self, size: BoardSize) -> runtime.Runtime:
        if self._loaded is None or self._loaded[0] != size:
            with naming(self._file.path, "use"):
                check_size(self._contract, size)
                self._loaded = None  # Two large networks at once might not fit in memory.
                model = self._model(size)
            try:
                session = runtime.Runtime(model, self._devices)
            except EvaluatorError as error:
                raise EvaluatorError(f"cannot run the network {self._file.path}: {error}") from error
            self._devices = self._devices[self._devices.index(session.device) :]
            self._notice = "; ".join(session.refusals) or self._notice
            self._loaded = size, session
        return self._loaded[1]

    def _model(self, size: BoardSize) -> Model:
        network, self._network = self._network, None
        if model := self._cache.find(size):
            return model
        if network is None:
            if self._file.content_hash() != self._hash:
                raise EvaluatorError(f"the network {self._file.path} has changed since it was opened")
            network = self._file.read()
        return self._cache.store(network.build(size), network.contract)


def _mean(results: tuple[Result, ...]) -> Result:
    def mean(numbers: list[Any]) -> float | None:
        return None if numbers[0] is None else fmean(numbers)

    values = np.mean([result.values for result in results], axis=0)
    win, lead = mean([result.win for result in results]), mean([result.lead for result in results])
    owners = [result.ownership for result in results if result.ownership is not None]
    return Result(values, win, lead, ownership=np.mean(owners, axis=0) if owners else None)
