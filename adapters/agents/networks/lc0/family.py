"""lc0's entry in the table of families. `onnx` is imported only once it is needed."""

from adapters.agents.networks.family import Family, Network
from adapters.agents.networks.model_file import Content

_MAGIC = b"\x0d\xc0\x01\x00\x00"


def _read(content: Content) -> Network:
    from adapters.agents.networks.lc0.reader import read_network

    return read_network(content)


LC0 = Family("lc0", lambda signature: signature.startswith(_MAGIC), _read)
