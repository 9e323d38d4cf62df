import os
import subprocess
import sys

import numpy as np
import pytest

from adapters.agents.networks import devices, graph_cache, runtime
from adapters.agents.networks.evaluator import open_network
from explain.errors import EvaluatorError
from explain.evaluation import Request
from tests.support.go_games import game
from tests.support.katago_files import write_network
from tests.support.networks import evaluate
from tests.support.resources import ROOT

SCRIPT = """
import sys
from pathlib import Path
from adapters.games.go.history import GoHistory
from adapters.agents.networks.evaluator import open_network
from explain.evaluation import Request
evaluator = open_network(Path(sys.argv[1]), game="go", device="auto", kind="network")
(result,) = evaluator.evaluate([Request(GoHistory().position())], lambda: False)
print(result.win, "onnx" in sys.modules)
"""


@pytest.fixture
def network(tmp_path):
    return write_network(tmp_path / "net.bin.gz", 15)


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def broken_gpu(monkeypatch):
    """A driver seems to be there, but no session can run on it."""
    gpu = devices.CUDA._replace(absence=lambda: None, options={"device_id": "99"})
    monkeypatch.setattr(runtime, "DEVICES", (gpu, runtime.CPU))


def policy(network, side=9):
    return evaluate(network, [game(size=(side, side)).position()])[0].values


def start(network):
    command = [sys.executable, "-c", SCRIPT, network]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def test_info(small_network):
    info = open_network(small_network, game="go", device="cpu", kind="surrogate").info
    assert (info.kind, info.name, info.device, info.notice) == ("surrogate", "g170-b6c96", "cpu", None)
    assert info.settings["sha256"].startswith("f5d32604")


def test_results_keep_their_order_across_batches_and_sizes(network):
    positions = [edit.position for edit in game("C3").position().edits(0)][:40]
    positions[7:7] = [game("Z1", size=(25, 25)).position(), game(size=(2, 2)).position()]
    for position, result in zip(positions, evaluate(network, positions), strict=True):
        (alone,) = evaluate(network, [position])
        np.testing.assert_allclose(result.values, alone.values, atol=1e-4)
        assert np.array_equal(np.isfinite(result.values), position.legal)


def test_it_stops_after_the_running_batch(network):
    evaluator, results = open_network(network, game="go", device="cpu", kind="network"), []
    for result in evaluator.evaluate([Request(game().position())] * 10_000, lambda: bool(results)):
        results.append(result)
    assert 0 < len(results) < 10_000


def test_an_unknown_device(network):
    with pytest.raises(EvaluatorError, match="unknown device 'tpu'; the known ones are auto, "):
        open_network(network, game="go", device="tpu", kind="network")


def test_a_named_device_without_a_driver(network, monkeypatch):
    monkeypatch.setattr(runtime, "DEVICES", (devices.CUDA._replace(absence=lambda: "no driver"), runtime.CPU))
    with pytest.raises(EvaluatorError, match="cuda is not available: no driver"):
        open_network(network, game="go", device="cuda", kind="network")


def test_a_gpu_that_cannot_run_is_passed_over_silently_unless_named(network, broken_gpu, capfd):
    info = open_network(network, game="go", device="auto", kind="network").info
    assert info.device == "cpu"
    assert "cuda is not available" in info.notice
    with pytest.raises(EvaluatorError, match="cuda is not available"):
        open_network(network, game="go", device="cuda", kind="network")
    assert capfd.readouterr() == ("", "")


def test_processes_share_the_cache_and_a_warm_one_needs_no_onnx(network, cache):
    cold = [process.communicate()[0].split() for process in [start(network), start(network)]]
    assert cold[0][0] == cold[1][0]
    assert start(network).communicate()[0] == f"{cold[0][0]} False\n"
    assert [len(list(cache.rglob(f"*.{suffix}"))) for suffix in ("index", "onnx", "weights", "draft")] == [1, 1, 1, 0]


def test_board_sizes_and_copies_share_one_file_of_weights(network, cache, tmp_path):
    copy = tmp_path / "copy"
    copy.write_bytes(network.read_bytes())
    policy(network, 9), policy(network, 13), policy(copy, 13)
    assert len(list(cache.rglob("*.weights"))) == 1
    assert len(list(cache.rglob("*.onnx"))) == 2


def test_new_content_under_an_old_name_is_noticed(network):
    before, evaluator = policy(network), open_network(network, game="go", device="cpu", kind="network")
    write_network(network, 15, seed=1)
    assert not np.allclose(policy(network), before)
    with pytest.raises(EvaluatorError, match="has changed since it was opened"):
        list(evaluator.evaluate([Request(game(size=(5, 5)).position())], lambda: False))


@pytest.mark.parametrize("suffix", [".index", ".onnx", ".weights"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda content: content[:20],
        lambda content: content[:20].ljust(len(content)),
        lambda content: content.replace(b"1", b"2"),
    ],
)
def test_a_damaged_cache_is_mended(network, cache, suffix, damage):
    expected = policy(network)
    (path,) = cache.rglob(f"*{suffix}")
    content = path.read_bytes()
    path.write_bytes(damage(content))
    np.testing.assert_array_equal(policy(network), expected)
    assert path.read_bytes() == content


def test_a_cache_that_cannot_be_written_is_done_without(network, monkeypatch):
    expected = policy(network)
    monkeypatch.setenv("ENGINE_PROXY_CACHE", str(network / "below-a-file"))
    np.testing.assert_array_equal(policy(network), expected)


def test_the_cache_drops_what_was_used_longest_ago(cache, tmp_path, monkeypatch):
    networks, folders = [write_network(tmp_path / f"{seed}.bin", 15, seed=seed) for seed in range(4)], []
    for age, network in enumerate(networks[:3]):
        policy(network)
        folders += set(cache.glob("networks/*")) - set(folders)
        os.utime(folders[-1], (age, age))
    monkeypatch.setattr(graph_cache, "MAX_BYTES", sum(path.stat().st_size for path in cache.rglob("*.*")) * 1.2)
    policy(networks[0]), policy(networks[3])
    assert [folder.exists() for folder in folders] == [True, False, True]


def test_a_network_larger_than_the_cache_still_runs(network, monkeypatch):
    monkeypatch.setattr(graph_cache, "MAX_BYTES", 1)
    assert np.isfinite(policy(network)).all()
