"""Our own ONNX files, whose metadata states their contract."""

import math
from functools import partial

from onnx import ModelProto, helper

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.family import BoardSize, Contract, Network, plain_name
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.heads import HEADS
from adapters.agents.networks.model_file import ModelError
from adapters.agents.networks.onnx_files import loading
from adapters.agents.networks.onnx_files.embedding import embed

FORMAT = "1"
_PREFIX = "engine_proxy."


def make_contract(
    encoding: str, heads: list[str], name: str, temperature: float | None, game: str | None = None
) -> Contract:
    if encoding not in ENCODINGS:
        raise ModelError(f"the encoding {encoding[:40]!r} is unknown (known: {', '.join(ENCODINGS)})")
    if game is not None and game != ENCODINGS[encoding].game:
        raise ModelError(f"the encoding {encoding} is for {ENCODINGS[encoding].game}, not for {game[:40]!r}")
    if unknown := [head for head in heads if head not in HEADS]:
        raise ModelError(f"the head {unknown[0][:40]!r} is unknown (known: {', '.join(HEADS)})")
    if len(set(heads)) < len(heads) or not set(heads) - {"lead", "ownership"}:
        raise ModelError("the heads must differ, and include one of policy, q, value and wdl")
    if "ownership" in heads and not ENCODINGS[encoding].has_ownership:
        raise ModelError(f"the encoding {encoding} has no ownership head")
    if temperature is None and "q" in heads and "policy" not in heads:
        raise ModelError("a q head needs a temperature, such as 0.1 for values in -1..1")
    if temperature is not None and not 0 < temperature < math.inf:
        raise ModelError(f"the temperature must be a positive number, not {temperature}")
    return Contract(plain_name(name), encoding, tuple(heads), temperature or 1.0)


def label(model: ModelProto, contract: Contract) -> None:
    entries = {
        "format": FORMAT,
        "name": contract.name,
        "game": ENCODINGS[contract.encoding].game,
        "encoding": contract.encoding,
        "heads": ",".join(contract.heads),
        "temperature": str(contract.temperature),
    }
    helper.set_model_props(model, {_PREFIX + key: value for key, value in entries.items()})


def recognises(model: ModelProto) -> bool:
    return any(key.startswith(_PREFIX) for key in loading.metadata(model))


def read(model: ModelProto) -> Network:
    entries = loading.metadata(model)

    def entry(key: str) -> str:
        return entries.get(_PREFIX + key, "")

    if entry("format") not in ("", FORMAT):
        raise ModelError(f"its contract has the format {entry('format')[:20]!r}, which is too new for this version")
    try:
        temperature = float(entry("temperature")) if entry("temperature") else None
    except ValueError:
        raise ModelError(f"its temperature {entry('temperature')[:20]!r} is not a number") from None
    heads = entry("heads").replace(",", " ").split()
    contract = make_contract(entry("encoding"), heads, entry("name"), temperature, entry("game"))
    if missing := [head for head in heads if head not in loading.outputs(model)]:
        raise ModelError(f"it has no output named {missing[0]}")
    contract = contract._replace(size=_fixed_size(model, contract.encoding))
    return Network(contract, partial(_build, model, contract))


def _fixed_size(model: ModelProto, encoding: str) -> BoardSize | None:
    """Also checks the inputs against the encoding. A model may leave some of them out."""
    wanted = ENCODINGS[encoding].inputs
    sides: dict[str, int] = {}
    for name, entry in loading.inputs(model).items():
        if name not in wanted:
            raise ModelError(f"it has an input {name[:40]!r}, but the encoding {encoding} gives {', '.join(wanted)}")
        shape = loading.shape(entry)[1:]
        axes = list(zip(wanted[name], shape, strict=False))
        if len(shape) != len(wanted[name]) or any(isinstance(a, int) and found not in (0, a) for a, found in axes):
            raise ModelError(f"its input {name} has the shape {shape}, but {encoding} gives {list(wanted[name])}")
        sides |= {axis: found for axis, found in axes if isinstance(axis, str) and found}
    return (sides["width"], sides["height"]) if len(sides) == 2 else None


def _build(model: ModelProto, contract: Contract, size: BoardSize) -> Graph:
    graph = Graph(*size)
    inputs = {name: graph.input(name, *shape) for name, shape in ENCODINGS[contract.encoding].shapes(size).items()}
    outputs = embed(graph, model, inputs)
    for head in contract.heads:
        graph.output(head, graph.flatten(outputs[head]), None)
    return graph
