"""The ONNX models that KataGo writes: `dumponnx` from 1.18 on, and the TensorRT debugging dump of 1.17."""

import math
from functools import partial

from onnx import ModelProto

from adapters.agents.networks.family import BoardSize, Contract, Network
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.katago import encoding, reader
from adapters.agents.networks.katago.model import LEAD, USUAL_LEAD_MULTIPLIER, Header
from adapters.agents.networks.model_file import ModelError, damaged, unsupported
from adapters.agents.networks.onnx_files import loading
from adapters.agents.networks.onnx_files.embedding import embed

_PREFIX = "katago."
_OUTPUTS = ("OutputPolicy", "OutputPolicyPass", "OutputValue", "OutputScoreValue")
_OWNERSHIP = "OutputOwnership"
_WIDTHS = ("Input", "InputGlobal", "InputMeta", "Policy", "Value", "ScoreValue", "Ownership")
_MULTIPLIERS = (
    *("tdScore", "scoreMean", "scoreStdev", "lead", "varianceTime"),
    *("shorttermValueError", "shorttermScoreError", "outputScale"),
)
_KNOWN_KEYS = {
    *("metadataVersion", "name", "modelVersion", "metaEncoderVersion"),
    *("preferPassAliveUnderSuicideRules", "preferExcludeTerritoryAdjacentToAtari"),
    *(f"build.{key}" for key in ("nnXLen", "nnYLen", "requireExactNNLen", "scale8Applied", "transformerNHWC")),
    *(f"num{tensor}Channels" for tensor in _WIDTHS),
    *(f"postProcess.{quantity}Multiplier" for quantity in _MULTIPLIERS),
}


def recognises(model: ModelProto) -> bool:
    return "InputSpatial" in loading.inputs(model)


def read(model: ModelProto) -> Network:
    facts = _stated(model) or _guessed(model)
    reader.check_version(int(_number(facts, "modelVersion", 0)))
    if missing := [name for name in _OUTPUTS if name not in loading.outputs(model)]:
        raise ModelError(f"it has no output named {missing[0]}")
    shape = loading.shape(loading.inputs(model)["InputSpatial"])
    if len(shape) != 4 or not all(shape[1:]):
        raise damaged("its input does not have a fixed board size")
    header = Header(
        facts.get("name", ""),
        int(_number(facts, "modelVersion", 0)),
        _number(facts, "postProcess.leadMultiplier", USUAL_LEAD_MULTIPLIER),
        facts.get("preferPassAliveUnderSuicideRules") == "true",
        "InputMeta" in loading.inputs(model),
    )
    masked = any("InputMask" in node.input for node in model.graph.node)
    pads = masked and facts.get("build.requireExactNNLen") != "true"
    contract = encoding.contract(header)._replace(size=(shape[3], shape[2]), pads=pads)
    if _OWNERSHIP not in loading.outputs(model):
        contract = contract._replace(heads=tuple(head for head in contract.heads if head != "ownership"))
    scale = _number(facts, "postProcess.outputScaleMultiplier", 1)
    return Network(contract, partial(_build, model, contract, scale, header.lead_multiplier))


def _stated(model: ModelProto) -> dict[str, str]:
    facts = {
        key.removeprefix(_PREFIX): value for key, value in loading.metadata(model).items() if key.startswith(_PREFIX)
    }
    if facts and facts.get("metadataVersion") != "1":
        raise ModelError(f"KataGo's metadata version {facts.get('metadataVersion', '')[:20]!r} is too new")
    if _number(facts, "metaEncoderVersion", 0) > 1:
        raise unsupported("a metadata encoder from a newer KataGo")
    for key in facts:
        if key not in _KNOWN_KEYS and not key.startswith(("info.", "fp32Nodes.")):
            raise unsupported(f"the setting {key[:60]!r} of a newer KataGo")
    return facts


def _guessed(model: ModelProto) -> dict[str, str]:
    """KataGo 1.17 shrinks the outputs of networks without attention, SiLU or RMS norms, and does not say so."""
    whole = any(node.op_type in ("Softmax", "Sigmoid") for node in model.graph.node) or any(
        tensor.name.endswith(".gamma") for tensor in model.graph.initializer
    )
    return loading.metadata(model) | {"postProcess.outputScaleMultiplier": "1" if whole else "8"}


def _number(facts: dict[str, str], key: str, default: float) -> float:
    try:
        if math.isfinite(number := float(facts.get(key, default))):
            return number
    except ValueError:
        pass
    raise damaged(f"its {key} is not a number")


def _build(model: ModelProto, contract: Contract, scale: float, lead_multiplier: float, size: BoardSize) -> Graph:
    """A smaller board lies in the top left corner of the model's."""
    graph, (width, height) = Graph(*size), contract.size or size
    given = {
        name: graph.input(name, *shape)
        for name, shape in encoding.KATAGO_ENCODINGS[contract.encoding].shapes(size).items()
    }
    planes = graph.node("Pad", given["planes"], graph.integers(*[0] * 6, height - graph.height, width - graph.width))
    inputs = {"InputSpatial": planes, "InputMask": graph.gather(planes, [0])}
    for theirs, ours in (("InputGlobal", "globals"), ("InputMeta", "metadata")):
        if ours in given:
            inputs[theirs] = graph.reshape(given[ours], -1, 1, 1)
    found = embed(graph, model, inputs)
    points, passing, value, scores = (graph.scale(graph.flatten(found[name]), scale) for name in _OUTPUTS)
    on_board = [y * width + x for y in range(graph.height) for x in range(graph.width)]
    graph.output("policy", graph.join(graph.gather(points, on_board), graph.gather(passing, [0])), graph.points + 1)
    graph.output("value", value, 3)
    graph.output("lead", graph.scale(graph.gather(scores, [LEAD]), lead_multiplier), 1)
    if "ownership" in contract.heads:
        ownership = graph.scale(graph.gather(graph.flatten(found[_OWNERSHIP]), on_board), scale)
        graph.output("ownership", graph.node("Tanh", ownership), graph.points)
    return graph
