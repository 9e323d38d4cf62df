"""Leela Zero's entry in the table of families. `onnx` is imported only once it is needed."""

import re
from functools import partial

from adapters.agents.networks.family import Contract, Family, Network
from adapters.agents.networks.model_file import Content


def _recognises(signature: bytes) -> bool:
    """A version, and then decimals."""
    return re.fullmatch(rb"\d{1,4}[ \r]*\n[-+.\deE\s]*", signature) is not None


def _read(content: Content) -> Network:
    from adapters.agents.networks.leela_zero import builder, reader

    weights = reader.read_weights(content)
    contract = Contract("", "leela-zero", ("policy", "value"), size=(weights.side, weights.side))
    return Network(contract, partial(builder.build_graph, weights))


LEELA_ZERO = Family("Leela Zero", _recognises, _read)
