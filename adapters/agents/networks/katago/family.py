"""KataGo's entry in the table of families. `onnx` is imported only once it is needed."""

import re
from functools import partial

from adapters.agents.networks.family import Contract, Family, Network
from adapters.agents.networks.katago import reader
from adapters.agents.networks.katago.encoding import encoding_name
from adapters.agents.networks.katago.model import Header
from adapters.agents.networks.model_file import Content


def contract(header: Header) -> Contract:
    name = re.sub(r"-s\d+M?(-d\d+M?)?$", "", header.name)
    return Contract(name, encoding_name(header.human, header.suicide_pass_alive), ("policy", "value", "lead"))


def _read(content: Content) -> Network:
    from adapters.agents.networks.katago.builder import build_graph

    network = reader.read_network(content)
    return Network(contract(network.header), partial(build_graph, network))


KATAGO = Family("KataGo", reader.recognises, _read)
