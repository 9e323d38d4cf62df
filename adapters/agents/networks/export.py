"""Writes a network of any family as one plain ONNX file that states its own contract."""

from pathlib import Path

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.families import NetworkFile, check_size
from adapters.agents.networks.family import BoardSize
from adapters.agents.networks.model_file import ModelError, naming
from adapters.agents.networks.onnx_contract import label, make_contract
from adapters.support.files import save


def export_network(
    source: Path, path: Path, *, size: BoardSize | None = None, name: str | None = None, encoding: str | None = None
) -> None:
    """The file is for one board size. `encoding` corrects that of a source which does not state its own."""
    file = NetworkFile(source)
    contract, build = file.read()
    own = ENCODINGS[contract.encoding]
    with naming(source, "export"):
        size = size or contract.size or own.usual_size
        if not own.fits(size):
            raise ModelError("it plays {}, which has no board of {}x{}".format(own.game, *size))
        check_size(contract, size)
        name, encoding = name or contract.name or file.bare_name, encoding or contract.encoding
        contract = make_contract(encoding, list(contract.heads), name, contract.temperature)
        if ENCODINGS[encoding].inputs != own.inputs:
            raise ModelError(f"its inputs are not those of the encoding {encoding}")
        model = build(size).model()
    label(model, contract)
    save(path, [model.SerializeToString()])
