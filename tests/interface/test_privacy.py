"""ONNX Runtime's telemetry would leave a device id and a queue of events in the user's cache folder."""

import os
import subprocess
import sys

import pytest

from tests.support.clients import PROXY, Uci
from tests.support.resources import ROOT

FEN = str(ROOT / "examples/fork.fen")


@pytest.fixture
def empty_home(tmp_path):
    """An environment in which the user has even asked for telemetry."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))}
    yield inherited | {"HOME": str(tmp_path), "ORT_DISABLE_TELEMETRY": "0"}
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    "command",
    [
        [sys.executable, "-c", f"from engine_proxy import Explainer; Explainer().explain({FEN!r}, method='iyer')"],
        [PROXY, "explain", FEN, "--method", "iyer"],
    ],
)
def test_an_explanation_leaves_no_telemetry(empty_home, command):
    subprocess.run(command, env=empty_home, check=True, capture_output=True)


def test_nor_do_a_proxys_worker_and_the_built_in_engine(empty_home):
    with Uci([PROXY, "uci", "--method", "iyer"], env=empty_home) as uci:
        assert uci.search("startpos", "nodes 1") == uci.explain()["move"]
        uci.finish()
