import json
import signal
import sys
from importlib import import_module
from importlib.util import find_spec

import psutil
import pytest

from engine_proxy import InputError
from engine_proxy.runs.matches.config import Match, PythonPlayer
from engine_proxy.runs.matches.match import play_match
from engine_proxy.runs.run import Run
from tests.conftest import required
from tests.runs.commands import assert_every_move_is_explained, games_and_moves, lines_of, start, wait_for_lines
from tests.support.clients import PATIENCE, run_proxy

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="it needs signals and file size limits")


def library(name):
    return import_module(required(find_spec(name), name).name)


@pytest.fixture
def command(stockfish, tmp_path):
    """A match of 4 games and 32 moves."""
    player = f"engine = [{json.dumps(stockfish)}]\ndepth = 2\nexplain = {{ depth = 1, processes = 1 }}\n"
    (tmp_path / "match.toml").write_text(
        "game = 'chess'\ngames = 4\nmax_moves = 8\nrandom_moves = 2\nmethods = ['iyer']\n"
        f"[[players]]\nname = 'a'\n{player}[[players]]\nname = 'b'\n{player}"
    )
    return ["match", tmp_path / "match.toml", "--out", tmp_path]


@POSIX
def test_it_carries_on_after_a_full_disk_a_kill_and_ctrl_c(command, tmp_path):
    import resource

    log = tmp_path / "explanations.jsonl"
    full = run_proxy(*command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)))
    assert full.returncode == 2 and "cannot write the log" in full.stderr and full.stderr.count("\n") == 1
    kept = lines_of(tmp_path)
    assert 0 < len(kept) < 4

    for ending, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
        process = start(*command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        wait_for_lines(tmp_path, len(kept) + 5, process)
        engines = psutil.Process(process.pid).children()
        process.send_signal(ending)
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", status)
        assert all(left.status() == psutil.STATUS_ZOMBIE for left in psutil.wait_procs(engines, 3)[1])
        assert lines_of(tmp_path)[: len(kept)] == kept
        kept = lines_of(tmp_path)
        with log.open("a") as file:
            file.write('{"id": "cut off", "gam')

    assert run_proxy(*command).returncode == 0
    assert lines_of(tmp_path)[: len(kept)] == kept
    assert_every_move_is_explained(tmp_path)
    assert (tmp_path / "games.pgn").read_text().count("[Event ") == 4


def test_two_runs_cannot_share_a_folder(tmp_path):
    with Run(tmp_path / "log.jsonl"), pytest.raises(InputError, match="another run"), Run(tmp_path / "log.jsonl"):
        pass


def test_a_file_that_is_no_log_is_left_alone(tmp_path):
    (log := tmp_path / "log.jsonl").write_text("my notes")
    with pytest.raises(InputError, match="line 1: this is not a line of a log"), Run(log):
        pass
    assert log.read_text() == "my notes"


@pytest.mark.parametrize(("game", "size"), [("chess", None), ("go", 5)])
def test_the_log_loads_with_one_call(game, size, tmp_path):
    pandas, duckdb = library("pandas"), library("duckdb")
    players = [PythonPlayer(name=name, agent=lambda board: min(board.moves)) for name in "ab"]
    play_match(Match(game=game, size=size, players=players, max_moves=2, methods=["advantage", "paper"]), tmp_path)
    log, (_, moves) = tmp_path / "explanations.jsonl", games_and_moves(tmp_path)
    frame = pandas.read_json(log, lines=True)
    assert len(moves) == 8 and frame[frame.kind != "game"].move.tolist() == [line["move"] for line in moves]
    table = duckdb.read_json(str(log), sample_size=-1)
    assert table.filter("kind IS NULL").project("move").fetchall() == [(line["move"],) for line in moves]


def test_a_cluster_that_loses_a_worker(command, stockfish, tmp_path):
    options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    distributed = library("distributed")
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        process = start(*command, "--scheduler", cluster.scheduler_address)
        wait_for_lines(tmp_path, 8, process)
        victim = next(iter(cluster.workers.values()))
        assert client.processing()[victim.worker_address]
        psutil.Process(victim.pid).kill()
        assert (process.communicate(timeout=PATIENCE)[1], process.returncode) == ("", 0)
        assert_every_move_is_explained(tmp_path)
        assert not any(psutil.Process(worker.pid).children() for worker in cluster.workers.values() if worker.pid)

        flags = [
            "--moves",
            "3",
            "--threshold",
            "2",
            "--method",
            "iyer",
            "--depth",
            "1",
            "--scheduler",
            cluster.scheduler_address,
        ]
        engine = ["--", stockfish]
        assert (
            run_proxy("review", tmp_path / "games.pgn", "--out", tmp_path / "review", *flags, *engine).returncode == 0
        )
        assert [len(each) for each in games_and_moves(tmp_path / "review")] == [4, 4]
