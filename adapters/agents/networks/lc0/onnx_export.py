"""The ONNX models that `lc0 leela2onnx` writes, bare or wrapped in a network file."""

from functools import partial

from onnx import ModelProto

from adapters.agents.networks.family import BoardSize, Contract, Network
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.lc0.input_formats import PLANES
from adapters.agents.networks.lc0.moves import POLICY_SIZE
from adapters.agents.networks.model_file import ModelError
from adapters.agents.networks.onnx_files import loading
from adapters.agents.networks.onnx_files.embedding import embed
from adapters.agents.networks.protobuf import Fields

_INPUT = "/input/planes"
_WIDTHS = {"policy": POLICY_SIZE, "wdl": 3, "value": 1}
_LEAST_CHANCE = 1e-30


def recognises(model: ModelProto) -> bool:
    return _INPUT in loading.inputs(model)


def read(model: ModelProto) -> Network:
    """A bare file does not state its input format. Nearly all networks have the first."""
    return _network(model, "lc0", _INPUT, {head: f"/output/{head}" for head in _WIDTHS})


def read_embedded(message: Fields, encoding: str) -> Network:
    outputs = {"policy": message.text(6), "wdl": message.text(5), "value": message.text(4)}
    return _network(loading.load(message.data(1), None), encoding, message.text(3), outputs)


def _network(model: ModelProto, encoding: str, planes: str, outputs: dict[str, str]) -> Network:
    outputs = {head: name for head, name in outputs.items() if name in loading.outputs(model)}
    if "policy" not in outputs:
        raise ModelError("it has no policy output")
    return Network(Contract("", encoding, tuple(outputs)), partial(_build, model, planes, outputs))


def _build(model: ModelProto, planes: str, outputs: dict[str, str], size: BoardSize) -> Graph:
    graph = Graph(*size)
    found = embed(graph, model, {planes: graph.input("planes", PLANES, 8, 8)})
    for head, name in outputs.items():
        x = found[name]
        if head == "wdl":  # lc0 has applied the softmax.
            x = graph.node("Log", graph.add(x, graph.number(_LEAST_CHANCE)))
        graph.output(head, x, _WIDTHS[head])
    return graph
