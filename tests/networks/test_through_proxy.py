"""Each engine's network is found, and explained through the installed command."""

import sys

from tests.support import katago_files, lc0_files, leela_zero_files
from tests.support.clients import Gtp, Uci
from tests.support.resources import ROOT


def assert_explained_by(name, record, points):
    assert (record["evaluator"]["kind"], record["evaluator"]["name"]) == ("network", name)
    assert record["complete"]
    assert len(record["scores"]) + len(record["untested"]) == points
    assert max(record["scores"].values()) > 0


def test_lc0_is_followed_from_network_to_network(lczero, maia, tmp_path):
    other = lc0_files.write_network(tmp_path / "my attention.pb.gz", lc0_files.DESIGNS["smolgen"])
    broken = tmp_path / "broken.pb.gz"
    broken.write_bytes(maia.read_bytes()[:50_000])
    with Uci.proxy([sys.executable, ROOT / "tests/support/lc0_engine.py", f"--weights={maia}"]) as gui:
        gui.send("uci")
        gui.until("uciok")
        for network, name in ((None, "maia-1900"), (other, "my attention")):
            gui.send(f"setoption name WeightsFile value {network}" if network else "isready")
            move = gui.search("startpos moves e2e4 e7e5 g1f3", "nodes 1")
            assert_explained_by(name, gui.explain(), 64)
            assert gui.explain("next")["move"] == move
        gui.send(f"setoption name WeightsFile value {broken}", "explain")
        assert gui.explanation() == [f"error cannot load the network {broken}: the file is truncated"]
        gui.send(f"setoption name WeightsFile value {maia}")
        assert gui.search("startpos moves e2e4", "nodes 1") == "d7d5"


def test_leela_zero(program, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    network = leela_zero_files.write_network(tmp_path / "random.txt")
    engine = [program("leelaz"), "-g", "--cpu-only", "-t", "1", "-v", "2", "--noponder", "-r", "0", "-w", network]
    with Gtp.proxy(engine, cwd=tmp_path) as gui:
        move = gui.do("play b Q16", "play w D4", "play b Q3", "genmove w")
        record = gui.explain()
    assert_explained_by("random", record, 361)
    assert record["move"] == move


def test_katago_playing_by_a_human_style_network(katago_command, tmp_path):
    human = katago_files.write_network(tmp_path / "human.bin.gz", 15, options=[1] + [0] * 7)
    settings = "humanSLProfile=rank_5k,humanSLChosenMoveProp=1"
    with Gtp.proxy([*katago_command, "-human-model", human, "-override-config", settings], cwd=tmp_path) as gui:
        gui.do("boardsize 9", "play b E5", "play w C3", "genmove b")
        assert_explained_by("random-b3c16 (rank_5k)", gui.explain(), 81)
