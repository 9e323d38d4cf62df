"""What a system refuses or lacks costs no game, and gives no traceback."""

import os

import pytest

from tests.support.clients import Uci, run_proxy
from tests.support.resources import ROOT

REFUSALS = """
import os, psutil
def refuse(*_, **__): raise OSError(22, "Invalid parameter")
os.nice = refuse
for name in ("name", "status", "cpu_affinity", "memory_info", "parents"): setattr(psutil.Process, name, refuse)
"""
BROKEN_PARTS = """
from engine_proxy.fronts.relay.watchdog import Watchdog
from engine_proxy.service.log import Log
from engine_proxy.web.live import Live
Watchdog.hang = Log.write = Log.append = Live.show = Live.follow = lambda *_, **__: 1 / 0
"""


def environment(folder, **modules):
    for name, text in modules.items():
        (folder / f"{name}.py").write_text(text)
    return os.environ | {"PYTHONPATH": os.pathsep.join([str(folder), os.environ["PYTHONPATH"]])}


@pytest.mark.parametrize("faults", [REFUSALS, BROKEN_PARTS], ids=["system", "ours"])
def test_no_helper_ends_a_game(faults, stockfish, tmp_path):
    flags = ["--view", "--no-browser", "--log", tmp_path / "log.jsonl", "--every-move", "--method", "iyer"]
    env = environment(tmp_path, sitecustomize=faults) | {"ENGINE_PROXY_PATIENCE": "4"}
    with Uci.proxy([stockfish], *flags, "--depth", 1, env=env) as uci:
        move = uci.search("startpos", "movetime 1200")
        uci.send("explain json")
        assert any(f'"move": "{move}"' in line for line in uci.until("info string explain json"))
        assert uci.search(f"startpos moves {move}", "depth 1")
        uci.finish()
        assert uci.process.returncode == 0 and not any("Traceback" in line for line in uci.errors)


def test_a_library_that_does_not_load_is_named(tmp_path):
    env = environment(tmp_path, onnxruntime="raise ImportError('DLL load failed while importing its state')")
    done = run_proxy("explain", ROOT / "examples/fork.fen", env=env)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "(DLL load failed" in done.stderr
