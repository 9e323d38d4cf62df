"""The table of families, and a network file of any of them."""

import hashlib
from pathlib import Path

from adapters.networks.family import BoardSize, Contract, Family, Network
from adapters.networks.katago.family import KATAGO
from adapters.networks.model_file import ModelError, file_hash, unpacked
from adapters.networks.onnx_files.family import ONNX

FAMILIES = (KATAGO, ONNX)
_SIGNATURE_BYTES = 512


class NetworkFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        with unpacked(path) as content:
            self.family = _family(content.read(_SIGNATURE_BYTES))

    def content_hash(self) -> str:
        with unpacked(self.path) as content:
            hashes = [file_hash(path) for path in (self.path, *self.family.companions(content))]
        return hashlib.sha256("".join(hashes).encode()).hexdigest() if hashes[1:] else hashes[0]

    def read(self) -> Network:
        with unpacked(self.path) as content:
            return self.family.read(content)


def check_size(contract: Contract, size: BoardSize) -> None:
    if contract.size and contract.size != size:
        raise ModelError("it plays only on {}x{}, and the board is {}x{}".format(*contract.size, *size))


def _family(signature: bytes) -> Family:
    for family in FAMILIES:
        if family.recognises(signature):
            return family
    known = ", ".join(family.name for family in FAMILIES)
    raise ModelError(f"its format is unknown (known: {known})" if signature else "the file is empty")
