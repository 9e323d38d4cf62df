"""ONNX files from elsewhere. Those of lc0 and KataGo are imitated, by dressing our own graphs in their names."""

import gzip

import numpy as np
import pytest
from onnx import TensorProto, helper, numpy_helper

from adapters.agents.networks.evaluator import open_network
from adapters.agents.networks.export import export_network
from adapters.agents.networks.families import NetworkFile
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.onnx_files.embedding import embed
from adapters.games.chess.position import ChessPosition
from explain.errors import EvaluatorError
from tests.support import katago_files, lc0_files
from tests.support.go_games import game
from tests.support.networks import assert_refused, assert_same, evaluate

CHESS = [ChessPosition.from_fen("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 3 20")]
GO = [game("C3 D4", size=(7, 6), rules="japanese").position()]
CONTRACT = {"game": "go", "encoding": "alphago-zero", "heads": "value"}


def saved(path, model, metadata=None):
    if metadata is not None:
        helper.set_model_props(model, metadata)
    path.write_bytes((gzip.compress if path.suffix == ".gz" else bytes)(model.SerializeToString()))
    return path


def as_lc0_writes(network, names=("/input/planes", "/output/policy", "/output/wdl", "/output/value")):
    graph = Graph(8, 8)
    found = embed(
        graph, NetworkFile(network).read().build((8, 8)).model(), {"planes": graph.input(names[0], 112, 8, 8)}
    )
    graph.output(names[1], found["policy"], 1858)
    if "wdl" in found:
        graph.output(names[2], graph.node("Softmax", found["wdl"]), 3)
    else:
        graph.output(names[3], found["value"], 1)
    return graph.model()


def as_katago_writes(network, scale, masked=False, human=False):
    """For a 7x6 board. A masked model has a buffer of 9x8, and is right only for that board in its corner."""
    graph = Graph(*((9, 8) if masked else (7, 6)))
    planes = graph.input("InputSpatial", 22, graph.height, graph.width)
    mask = graph.input("InputMask", 1, graph.height, graph.width)
    inputs = {"globals": graph.flatten(graph.input("InputGlobal", 19, 1, 1))}
    if human:
        inputs["metadata"] = graph.flatten(graph.input("InputMeta", 192, 1, 1))
    inputs["planes"] = graph.gather(
        graph.gather(graph.multiply(planes, mask) if masked else planes, range(6), 2), range(7), 3
    )
    found = embed(graph, NetworkFile(network).read().build((7, 6)).model(), inputs)
    points = graph.reshape(graph.gather(found["policy"], range(42)), 1, 6, 7)
    ownership = graph.reshape(graph.node("Atanh", found["ownership"]), 1, 6, 7)
    outputs = {
        "OutputOwnership": (ownership, [0] * 6 + [graph.height - 6, graph.width - 7]),
        "OutputPolicy": (points, [0, 0, 0, 0, 0, 1, graph.height - 6, graph.width - 7]),
        "OutputPolicyPass": (graph.reshape(graph.gather(found["policy"], [42]), 1, 1, 1), [0] * 5 + [1, 0, 0]),
        "OutputValue": (graph.reshape(found["value"], 3, 1, 1), [0] * 8),
        "OutputScoreValue": (graph.reshape(graph.scale(found["lead"], 1 / 20), 1, 1, 1), [0, 2, 0, 0, 0, 3, 0, 0]),
    }
    for name, (x, padding) in outputs.items():
        graph.output(name, graph.scale(graph.node("Pad", x, graph.integers(*padding)), 1 / scale), None, None, None)
    return graph.model()


def stated(**more):
    facts = {"metadataVersion": "1", "name": "dumped-s1-d1", "modelVersion": "15", "info.anything": "x"} | more
    return {f"katago.{key}": value for key, value in facts.items()}


@pytest.mark.parametrize("design", ["se", "classical"])
def test_lc0s_files(tmp_path, design):
    network = lc0_files.write_network(tmp_path / "net.pb.gz", lc0_files.DESIGNS[design])
    assert_same(evaluate(saved(tmp_path / "net.onnx", as_lc0_writes(network)), CHESS), evaluate(network, CHESS))


def test_another_input_format_is_stated_by_a_wrapper_or_by_export(tmp_path):
    network = lc0_files.write_network(tmp_path / "net.pb.gz", lc0_files.Design(input_format=2))
    wrapper = {1: as_lc0_writes(network, "ipwv").SerializeToString(), 2: 1, 3: b"i", 5: b"w", 6: b"p"}
    wrapped = lc0_files.write_message(tmp_path / "wrapped.pb.gz", lc0_files.outer_message({1: 2, 3: 5}) | {11: wrapper})
    export_network(saved(tmp_path / "bare.onnx", as_lc0_writes(network)), tmp_path / "told.onnx", encoding="lc0-2")
    for path in (wrapped, tmp_path / "told.onnx"):
        assert_same(evaluate(path, CHESS), evaluate(network, CHESS))


@pytest.mark.parametrize(
    ("activation", "scale", "masked", "metadata"),
    [
        ("MISH", 8, False, stated(**{"postProcess.outputScaleMultiplier": "8"})),
        ("RELU", 1, True, stated(**{"build.requireExactNNLen": "false"})),
        ("RELU", 8, True, {"name": "old", "modelVersion": "15"}),
        ("SILU", 1, False, {"name": "old", "modelVersion": "15"}),
    ],
)
def test_katagos_files(tmp_path, activation, scale, masked, metadata):
    network = katago_files.write_network(tmp_path / "net.bin", 15, activation=activation)
    path = saved(tmp_path / "net.onnx.gz", as_katago_writes(network, scale, masked), metadata)
    assert_same(evaluate(path, GO), evaluate(network, GO))
    with pytest.raises(EvaluatorError, match="only on boards up to 9x8" if masked else "only on 7x6"):
        evaluate(path, [game().position()])


def test_katagos_human_style_files_and_newer_ones(tmp_path):
    network = katago_files.write_network(tmp_path / "net.bin", 15, options=[1] + [0] * 7)
    model, path = as_katago_writes(network, 1, human=True), tmp_path / "net.onnx"
    assert_same(*(evaluate(each, GO, profile="rank_5k") for each in (saved(path, model, stated()), network)))
    assert_refused(saved(path, model, stated(metadataVersion="2")), "too new")
    assert_refused(saved(path, model, stated(modelVersion="18")), "version 18 is too new")
    assert_refused(saved(path, model, stated(novelty="1")), "'novelty' of a newer KataGo")


def value_model(weight=0.5, **metadata):
    """The value is the weight times the share of the inputs that are set."""
    graph = Graph(7, 6)
    mean = graph.node("ReduceMean", graph.flatten(graph.input("planes", 17, 6, 7)), graph.integers(1))
    graph.output("value", graph.multiply(mean, graph.weight(np.full((1, 1), weight))), 1)
    model = graph.model()
    helper.set_model_props(model, {f"engine_proxy.{key}": value for key, value in (CONTRACT | metadata).items()})
    return model


def refer(tensor, location):
    tensor.ClearField("raw_data")
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value=str(location))


def test_weights_beside_the_model_are_read_and_followed(tmp_path):
    model = value_model()
    refer(model.graph.initializer[-1], "net.onnx.data")
    path = saved(tmp_path / "net.onnx", model)
    assert_refused(path, "'net.onnx.data', which is missing")
    for weight in (0.5, -0.25):
        np.float32(weight).tofile(tmp_path / "net.onnx.data")
        assert evaluate(path, GO)[0].win == pytest.approx((1 + weight * (16 + 42) / (17 * 42)) / 2)


@pytest.mark.parametrize("place", ["initializer", "constant", "subgraph", "function"])
@pytest.mark.parametrize("route", ["parent", "absolute", "link"])
def test_no_file_outside_the_folder_is_read(tmp_path, place, route):
    outside, folder, model = tmp_path / "outside", tmp_path / "folder", value_model()
    outside.write_bytes(bytes(4))
    folder.mkdir()
    if route == "link":
        try:
            (folder / "link").symlink_to(outside)
        except OSError:
            pytest.skip("links need a privilege here")
    tensor = numpy_helper.from_array(np.zeros(1, np.float32), "secret")
    refer(tensor, {"parent": "../outside", "absolute": outside, "link": "link"}[route])
    constant = helper.make_node("Constant", [], ["read"], value=tensor)
    if place == "initializer":
        model.graph.initializer.append(tensor)
    elif place == "function":
        model.functions.append(helper.make_function("own", "f", [], ["read"], [constant], model.opset_import))
    else:
        branch = helper.make_node("If", ["c"], ["d"], then_branch=helper.make_graph([constant], "then", [], []))
        model.graph.node.append(constant if place == "constant" else branch)
    assert_refused(saved(folder / "net.onnx", model), "not a file in its own folder|not a plain file")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda model: model.ClearField("metadata_props"), "names no encoding"),
        (lambda model: setattr(model, "ir_version", 99), "too new"),
        (lambda model: setattr(model.opset_import[0], "version", 99), "too new"),
        (lambda model: setattr(model.graph.node[0], "domain", "com.microsoft"), "no standard operator"),
        (lambda model: setattr(model.graph.node[0], "op_type", "Nonsense"), "damaged"),
        (lambda model: model.graph.input.append(helper.make_tensor_value_info("x", 1, [1])), "an input 'x'"),
    ],
)
def test_unusable_models(tmp_path, change, cause):
    change(model := value_model())
    assert_refused(saved(tmp_path / "net.onnx", model), cause)


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"format": "2"}, "too new"),
        ({"encoding": "minigo"}, "'minigo' is unknown"),
        ({"encoding": "leela-zero"}, r"shape \[17, 6, 7\]"),
        ({"game": "chess"}, "is for go"),
        ({"heads": "value,mood"}, "'mood' is unknown"),
        ({"heads": "value,ownership", "game": "chess", "encoding": "lc0"}, "lc0 has no ownership"),
        ({"heads": "policy"}, "no output named policy"),
        ({"heads": "q"}, "needs a temperature"),
        ({"temperature": "nan"}, "positive number"),
        ({"temperature": "warm"}, "not a number"),
    ],
)
def test_broken_contracts(tmp_path, metadata, cause):
    assert_refused(saved(tmp_path / "net.onnx", value_model(**metadata)), cause)


def test_outputs_that_break_the_contract(tmp_path):
    with pytest.raises(EvaluatorError, match=r"net\.onnx: it gave a value of 8\.12, outside -1\.\.1"):
        evaluate(saved(tmp_path / "net.onnx", value_model(100)), GO)


def test_a_name_stays_on_one_line(tmp_path):
    path = saved(tmp_path / "net.onnx", value_model(name="a\n\nbestmove\x1b e2e4"))
    assert open_network(path, game="go", device="cpu", kind="network").info.name == "a bestmove e2e4"


def test_a_file_cut_short_is_refused(tmp_path):
    content, path = value_model().SerializeToString(), tmp_path / "net.onnx"
    for length in range(3, content.index(b"engine_proxy") - 4):
        path.write_bytes(content[:length])
        assert_refused(path, "truncated")
