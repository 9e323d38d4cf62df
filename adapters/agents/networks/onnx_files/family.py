"""The entry of ONNX files in the table of families. `onnx` is imported only once it is needed."""

import re
from pathlib import Path

from adapters.agents.networks.family import Family, Network
from adapters.agents.networks.model_file import Content, ModelError


def _recognises(signature: bytes) -> bool:
    """The version of the format, then the producer, the model's version or the graph."""
    return re.match(rb"\x08[\x01-\x7f][\x12\x1a\x22\x28\x32\x3a\x42]", signature) is not None


def _read(content: Content) -> Network:
    from adapters.agents.networks.katago import onnx_export as katago
    from adapters.agents.networks.lc0 import onnx_export as lc0
    from adapters.agents.networks.onnx_files import contract, loading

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


ONNX = Family("ONNX", _recognises, _read, _companions)
