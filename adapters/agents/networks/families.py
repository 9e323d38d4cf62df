"""The table of families, and a network file of any of them. `onnx` is imported only once it is needed."""

import hashlib
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from adapters.agents.networks.family import BoardSize, Contract, Family, Network
from adapters.agents.networks.katago import reader as katago_reader
from adapters.agents.networks.katago.encoding import contract as katago_contract
from adapters.agents.networks.lc0.engine import LC0_MAGIC
from adapters.agents.networks.model_file import Content, ModelError, file_hash, unpacked

if TYPE_CHECKING:
    from adapters.agents.networks.graph import Graph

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


def _read_katago(content: Content) -> Network:
    from adapters.agents.networks.katago.builder import build_graph

    network = katago_reader.read_network(content)
    return Network(katago_contract(network.header), partial(build_graph, network))


def _read_lc0(content: Content) -> Network:
    from adapters.agents.networks.lc0.reader import read_network

    return read_network(content)


def _read_leela_zero(content: Content) -> Network:
    from adapters.agents.networks.leela_zero import builder, reader

    weights = reader.read_weights(content)
    contract = Contract("", "leela-zero", ("policy", "value"), size=(weights.side, weights.side))
    return Network(contract, partial(builder.build_graph, weights))


def _read_onnx(content: Content) -> Network:
    from adapters.agents.networks import onnx_contract as contract
    from adapters.agents.networks.katago import onnx_export as katago
    from adapters.agents.networks.lc0 import onnx_export as lc0
    from adapters.agents.networks.onnx_files import loading

    model = loading.load(content.rest(), content.path.parent)
    for dialect in (contract, katago, lc0):
        if dialect.recognises(model):
            network: Network = dialect.read(model)
            return network
    raise ModelError("it is an ONNX file from neither lc0 nor KataGo, and names no encoding (see engine-proxy export)")


def _companions(content: Content) -> list[Path]:
    data = content.rest()
    if b"location" not in data:
        return []
    from adapters.agents.networks.onnx_files import loading

    return loading.companions(data, content.path.parent)


FAMILIES = (
    Family("KataGo", katago_reader.recognises, _read_katago),
    Family("lc0", re.compile(LC0_MAGIC).match, _read_lc0),
    # A version, and then decimals.
    Family("Leela Zero", re.compile(rb"\d{1,4}[ \r]*\n[-+.\deE\s]*").fullmatch, _read_leela_zero),
    # The version of the format, then the producer, the model's version or the graph.
    Family("ONNX", re.compile(rb"\x08[\x01-\x7f][\x12\x1a\x22\x28\x32\x3a\x42]").match, _read_onnx, _companions),
)
