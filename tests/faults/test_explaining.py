"""Whatever goes wrong with an explanation, the game goes on."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from adapters.agents.agent import Agent
from adapters.games.chess.history import ChessHistory
from adapters.support.processes import EngineCommand
from engine_proxy.config.settings import Settings
from engine_proxy.service.jobs import Explain
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from engine_proxy.service.worker_link import WorkerLink
from tests.faults.processes import probe_of, survivors, worker_of
from tests.guis.readers import eventually
from tests.support.clients import Gtp, Uci

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")
QUICK = ("--method", "sarfa", "--depth", "2", "--processes", "1", "--device", "cpu")
GAME = ("boardsize 5", "play b C3", "play w C2", "play b D2")


@pytest.mark.parametrize(("harm", "reason"), [("kill", "signal 9"), ("suspend", "hung")])
def test_a_go_probe_fails_on_one_edit(gnugo_command, impatient, harm, reason):
    with Gtp.proxy(gnugo_command, *QUICK) as proxy:
        proxy.do(*GAME, "explain B2 method sarfa")
        getattr(probe := probe_of(proxy), harm)()
        record = proxy.explain("B2 method paper")
        assert sum(reason in text for text in record["untested"].values()) == 1 and len(record["scores"]) > 15
        assert reason not in str(proxy.explain("B2 method paper")["untested"])
        assert survivors([probe]) == [] and proxy.do("genmove w")


def test_a_chess_probe_hangs_on_one_edit(stockfish, impatient):
    with Uci.proxy([stockfish], *QUICK) as proxy:
        proxy.send("position fen 6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1")
        proxy.explain("d1d8")
        probe_of(proxy).suspend()
        found = proxy.explain("d1d8 method paper")  # An unedited position that is lost is asked about again.
        assert sum("hung" in text for text in found["untested"].values()) <= 1 and len(found["scores"]) > 50
        assert proxy.search("startpos", "depth 1")


def test_the_explaining_process_hangs_then_crashes(stockfish, impatient):
    with Uci.proxy([stockfish], *QUICK, "--every-move") as proxy:
        proxy.explain()
        harmed = [worker_of(proxy), probe_of(proxy)]
        harmed[0].suspend()
        proxy.send("position startpos moves e2e4", "go depth 1")
        assert "info string explain error the explaining process hung, and was ended" in proxy.until("bestmove")
        proxy.send("explain")
        worker_of(proxy).kill()
        assert proxy.explanation() == ["error the explaining process was ended by signal 9"]
        assert proxy.explain()["complete"] and survivors(harmed) == []


def test_an_abandoned_answer_is_not_taken_for_the_next(stockfish):
    agent = Agent("chess", EngineCommand((stockfish,), Path.cwd()), depth=1, processes=1)
    job, link = Explain(agent, Settings(method="paper"), Subject(ChessHistory(), "e2e4", "user")), Service(WorkerLink())
    try:
        with pytest.raises(ZeroDivisionError):
            link.run(job, bool, lambda *_: 1 / 0)
        assert (
            link.run(job._replace(topic=job.topic._replace(move="d2d4")), bool, lambda *_: None).explanation.move
            == "d2d4"
        )
    finally:
        link.close()


def test_a_model_that_fails_and_is_mended(gnugo_command, small_network, tmp_path):
    (model := tmp_path / "net.bin.gz").write_bytes(small_network.read_bytes()[:100_000])
    with Gtp.proxy(gnugo_command, *QUICK, "--model", model, "--every-move") as proxy:
        proxy.do(*GAME, "genmove w")
        assert "net.bin.gz" in (reply := proxy.ask("explain")) and reply.startswith("?")
        shutil.copy(small_network, model)
        assert proxy.explain()["complete"]


def test_a_cache_that_is_shared_corrupt_or_unwritable(gnugo_command, small_network, tmp_path, monkeypatch):
    def scores(count):
        proxies = [Gtp.proxy(gnugo_command, *QUICK, "--model", small_network) for _ in range(count)]
        for proxy in proxies:
            proxy.send(*GAME, "explain json B2")
        return [json.loads(proxy.finish()[-2][1:])["raw"] for proxy in proxies]

    (expected,) = scores(1)
    cache = shutil.copytree(os.environ["ENGINE_PROXY_CACHE"], tmp_path / "cache", ignore=lambda *_: ["networks"])
    monkeypatch.setenv("ENGINE_PROXY_CACHE", str(cache))
    assert scores(2) == [expected] * 2
    graphs = [path for path in (cache / "networks").rglob("*") if path.suffix in (".onnx", ".weights")]
    assert graphs
    for path in graphs:
        path.write_bytes(path.read_bytes()[:-9] + b"corrupted")
    assert scores(1) == [expected]
    shutil.rmtree(cache / "networks")
    (cache / "networks").touch()  # Permissions would not stop root.
    assert scores(1) == [expected]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_reported_once(gnugo_command, tmp_path):
    (log := tmp_path / "log.jsonl").symlink_to("/dev/full")
    with Gtp.proxy(gnugo_command, *QUICK, "--every-move", "--log", log) as proxy:
        proxy.do(*GAME, "genmove w", "genmove b", "genmove w")
        assert "No space left" in proxy.explain()["warnings"][0]
        eventually(lambda: proxy.errors)
        assert proxy.finish() == [] and proxy.process.returncode == 0
    assert ["No space left" in line for line in proxy.errors] == [True]


def test_a_log_path_that_no_system_takes(stockfish):
    with Uci.proxy([stockfish]) as proxy:
        proxy.send("setoption name Explain Log value a\0b")
        assert proxy.explanation()[0].startswith("error ")
        assert proxy.search("startpos", "depth 1")
