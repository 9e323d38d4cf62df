"""The table of families, and a network file of any of them."""

import hashlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from adapters.agents.networks.family import BoardSize, Contract, Family, Network
from adapters.agents.networks.katago.family import KATAGO
from adapters.agents.networks.lc0.family import LC0
from adapters.agents.networks.leela_zero.family import LEELA_ZERO
from adapters.agents.networks.model_file import ModelError, file_hash, unpacked
from adapters.agents.networks.onnx_files.family import ONNX

if TYPE_CHECKING:
    from adapters.agents.networks.graph import Graph

FAMILIES = (KATAGO, LC0, LEELA_ZERO, ONNX)
_SIGNATURE_BYTES = 512
_PYTORCH_SIGNATURES = (b"PK\x03\x04", b"\x80\x02")


class NetworkFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.bare_name = Path(path.name.removesuffix(".gz")).stem
        """For formats that hold no name."""
        with unpacked(path) as content:
            self.family = _family(content.read(_SIGNATURE_BYTES))

    def content_hash(self) -> str:
        with unpacked(self.path) as content:
            hashes = [file_hash(path) for path in (self.path, *self.family.companions(content))]
        return hashlib.sha256("".join(hashes).encode()).hexdigest() if hashes[1:] else hashes[0]

    def read(self) -> Network:
        with unpacked(self.path) as content, _strict_arithmetic():
            network = self.family.read(content)
        return network._replace(build=partial(_checked_graph, network))


def check_size(contract: Contract, size: BoardSize) -> None:
    width, height = contract.size or size
    if size != (width, height) and not (contract.pads and size[0] <= width and size[1] <= height):
        limit = "boards up to " * contract.pads
        raise ModelError(f"it plays only on {limit}{width}x{height}, and the board is {size[0]}x{size[1]}")


def _checked_graph(network: Network, size: BoardSize) -> "Graph":
    from adapters.agents.networks.footprint import check_footprint  # It imports `onnx`.

    with _strict_arithmetic():
        graph = network.build(size)
    check_footprint(graph.model("weights"))
    return graph


def _strict_arithmetic() -> np.errstate:
    return np.errstate(all="raise", under="ignore")


def _family(signature: bytes) -> Family:
    for family in FAMILIES:
        if family.recognises(signature):
            return family
    if signature.startswith(_PYTORCH_SIGNATURES):
        raise ModelError("it is an archive or a pickle, which is never loaded; for PyTorch see engine-proxy export")
    known = ", ".join(family.name for family in FAMILIES)
    raise ModelError(f"its format is unknown (known: {known})" if signature else "the file is empty")
