"""PyTorch modules and networks of each family, written as ONNX and read back."""

import json
import runpy
import subprocess
import sys

import numpy as np
import onnxruntime
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.evaluator import open_network
from adapters.games.chess.position import ChessPosition
from engine_proxy.cli import main
from explain.errors import InputError
from tests.support import katago_files, lc0_files, leela_zero_files
from tests.support.go_games import game
from tests.support.networks import assert_same, evaluate
from tests.support.resources import ROOT

EXAMPLE = ROOT / "examples/torch_agent.py"
AS_EXAMPLE = ["--encoding", "alphago-zero", "--heads", "policy,value"]
CHESS = ChessPosition.from_fen("r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 3 20")
GO = game("C3 D4 E5").position()


@pytest.fixture
def export(capsys, monkeypatch, tmp_path):
    """Runs the command, and returns its status and its complaint."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def run(*words):
        with pytest.raises(SystemExit) as stop:
            main(["export", "-o", "out.onnx", *map(str, words)])
        return stop.value.code, capsys.readouterr().err

    return run


@pytest.fixture
def exported(torch, tmp_path):
    """Exports a function as a module."""
    from adapters.agents.networks.torch_export import export_module

    def run(function, **contract):
        module = type("Module", (torch.nn.Module,), {"forward": lambda self, *inputs: function(*inputs)})()
        export_module(module, tmp_path / "agent.onnx", **contract)
        assert module.training
        return tmp_path / "agent.onnx"

    return run


def test_the_example_is_exported_with_its_weights_and_explained(torch, export, tmp_path):
    agent = runpy.run_path(str(EXAMPLE))["Agent"]()
    torch.save({"epoch": 3, "state_dict": agent.state_dict()}, "agent.pt")
    assert export(f"{EXAMPLE}:Agent", *AS_EXAMPLE, "--weights", "agent.pt", "--name", "mine") == (0, "")
    for position in (GO, game("B2", size=(5, 13)).position()):
        (result,) = evaluate(tmp_path / "out.onnx", [position])
        with torch.no_grad():
            policy, value = agent(torch.from_numpy(ENCODINGS["alphago-zero"].encode([position])["planes"]))
        np.testing.assert_allclose(result.values, np.where(position.legal, policy[0], np.nan), atol=1e-5)
        assert result.win == pytest.approx((1 + value.item()) / 2, abs=1e-5)
    (tmp_path / "game.sgf").write_text("(;GM[1]SZ[9];B[cc];W[gg])")
    command = [sys.executable, "-m", "engine_proxy", "explain", "game.sgf", "--model", "out.onnx", "--json"]
    record = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (record["evaluator"]["name"], record["evaluator"]["kind"], len(record["scores"])) == ("mine", "network", 81)


def test_a_q_head_states_its_temperature(torch, exported):
    path = exported(lambda planes: {"q": planes.flatten(1)[:, :1858]}, encoding="lc0", heads=["q"], temperature=0.1)
    evaluator = open_network(path, game="chess", device="cpu", kind="network")
    assert (evaluator.info.temperature, evaluator.has_policy, evaluator.has_value) == (0.1, True, False)
    (result,) = evaluate(path, [CHESS])
    assert result.win is None
    assert np.array_equal(np.isfinite(result.values), CHESS.legal)


def test_a_value_alone_from_some_of_the_inputs(torch, exported):
    path = exported(lambda planes, values: values[:, 5].tanh(), encoding="katago", heads=["value"])
    assert not open_network(path, game="go", device="cpu", kind="network").has_policy
    (result,) = evaluate(path, [GO])
    assert np.isnan(result.values).all()
    assert result.win == pytest.approx((1 + np.tanh(7.5 / 20)) / 2)


def test_a_module_for_one_board_must_say_so(torch, exported):
    weights = torch.ones(17 * 81, 82)
    contract = {"encoding": "alphago-zero", "heads": ["policy"]}
    with pytest.raises(InputError, match="state that size"):
        exported(lambda planes: planes.flatten(1) @ weights, **contract)
    (result,) = evaluate(exported(lambda planes: planes.flatten(1) @ weights, **contract, size=9), [GO])
    assert result.values[0] == 3 * 8


@pytest.mark.parametrize(
    ("function", "heads", "cause"),
    [
        (lambda x: x.flatten(1), ["policy"], r"\[2, 7168\] where \[2, 1858\] is needed"),
        (lambda x: x.mean((1, 2, 3)), ["policy", "value"], "returns 1 tensors"),
        (lambda x: x.sum((1, 2, 3)), ["value"], r"outside -1\.\.1"),
        (lambda x: x.mean((1, 2, 3)) * (1 if len(x) == 2 else -1), ["value"], "differs from the module's"),
    ],
)
def test_modules_that_break_the_contract(exported, tmp_path, function, heads, cause):
    with pytest.raises(InputError, match=cause):
        exported(function, encoding="lc0", heads=heads)
    assert not list(tmp_path.iterdir())


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


def test_weights_never_run_code(torch, export, tmp_path):
    torch.save({"state_dict": Trap()}, "agent.pt")
    assert "not a file of plain tensors" in export(f"{EXAMPLE}:Agent", *AS_EXAMPLE, "--weights", "agent.pt")[1]
    assert "never loaded" in export("agent.pt")[1]
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("write", "position", "words"),
    [
        (lambda path: katago_files.write_network(path, 15, options=(1, 1, 0, 0, 0, 0, 0, 0)), GO, ["--size", "9"]),
        (lambda path: leela_zero_files.write_network(path, 2, side=9), GO, []),
        (lambda path: lc0_files.write_network(path, lc0_files.DESIGNS["dense-embedding"]), CHESS, []),
    ],
)
def test_any_network_becomes_one_plain_file(export, tmp_path, write, position, words):
    network, path = write(tmp_path / "net.gz"), tmp_path / "out.onnx"
    assert export(network, *words) == (0, "")
    assert_same(*(evaluate(each, [position], profile="rank_5k") for each in (path, network)))
    session = onnxruntime.InferenceSession(path.read_bytes(), providers=["CPUExecutionProvider"])
    assert session.get_modelmeta().custom_metadata_map["engine_proxy.game"] == position.game


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["net.pb.gz", "-o", "net.bin"], "must end in .onnx"),
        (["out.onnx"], "it is the source"),
        (["net.pb.gz", "-o", "no/folder.onnx"], "cannot write"),
        (["net.pb.gz", "--size", "9"], "no board of 9x9"),
        (["net.pb.gz", "--size", "nine"], "not a size"),
        (["net.pb.gz", "--encoding", "katago"], "not those of the encoding katago"),
        (["net.pb.gz", "--heads", "value"], "for a PyTorch module"),
        (["none.pb.gz"], "No such file"),
        ([EXAMPLE], "name the module"),
        ([f"{EXAMPLE}:Agent"], "needs --encoding and --heads"),
        ([f"{EXAMPLE}:Other", *AS_EXAMPLE], "defines no Other"),
        (["no.such:Net", *AS_EXAMPLE], "No module named"),
    ],
)
def test_mistakes_get_one_line(torch, export, tmp_path, words, cause):
    lc0_files.write_network(tmp_path / "net.pb.gz", lc0_files.Design())
    status, complaint = export(*words)
    assert status
    assert cause in complaint
    assert complaint.count("\n") == 1
    assert not (tmp_path / "out.onnx").exists()
