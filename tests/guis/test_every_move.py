"""Explain-every-move under a match runner, the live page's following, and time budgets."""

import json
import os
import re
import sys
from contextlib import closing

import psutil
import pytest

from engine_proxy import InputError, read_log
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Explain
from engine_proxy.service.log import Log
from engine_proxy.service.pending import Pending
from engine_proxy.service.service import Service
from tests.guis.readers import eventually, finished_records
from tests.support.clients import Gtp, Uci, run_proxy
from tests.support.logs import pending_records


def complete(log):
    for record in pending_records(log):
        owed = Pending.from_record(record)
        with closing(Service(Desk())) as service:
            Log(log).settle(owed, service.run(Explain(owed.agent, owed.settings, owed.subject)).explanation)


def test_a_killed_go_proxy_leaves_all_that_is_needed(katago_command, tmp_path):
    log = tmp_path / "log.jsonl"
    command = [*katago_command, "-override-config", "rules=japanese"]
    with Gtp.proxy(command, "--every-move", "--log", log, "--method", "sarfa") as gtp:
        gtp.do("boardsize 9", "komi 0.5", "set_free_handicap C3 G7")
        first = gtp.do("genmove w")
        (done,) = eventually(lambda: finished_records(log))
        second = gtp.do("play b pass", "genmove w")
        third = gtp.do("clear_board", "genmove b")
        gtp.process.kill()
    assert "pending" in json.loads(log.read_text().splitlines()[0])
    assert third in [record["move"] for record in pending_records(log)]
    complete(log)
    records = read_log(log)
    assert not pending_records(log) and records[0] == done
    assert [(r["move"], r["ply"], r["complete"]) for r in records] == [
        (first, 0, True),
        (second, 2, True),
        (third, 0, True),
    ]
    assert records[0]["game_id"] == records[1]["game_id"] != records[2]["game_id"]
    assert {(r["position"]["rules"]["scoring"], r["method"], r["chosen_by"]) for r in records} == {
        ("territory", "sarfa", "engine")
    }

    # Completing the first line afresh gives the map that the proxy made.
    log.write_text(log.read_text().splitlines()[0])
    complete(log)
    assert read_log(log)[0]["scores"] == pytest.approx(done["scores"], abs=1e-3)


def test_two_chess_proxies_on_a_clock_share_a_log(stockfish, tmp_path):
    log, moves = tmp_path / "log.jsonl", []
    flags = ["--every-move", "--log", log, "--depth", "2", "--processes", "1", "--method", "sarfa", "--seconds", "none"]
    with Uci.proxy([stockfish], *flags) as white, Uci.proxy([stockfish], *flags) as black:
        white.send("setoption name Use NNUE value false")
        for player in (white, black, white, black):
            moves.append(player.search(f"startpos moves {' '.join(moves)}", "wtime 200 btime 200"))
        for player in (white, black):
            player.send("quit")
            player.finish()
    first = next(record for record in map(json.loads, log.read_text().splitlines()) if record["ply"] == 0)
    assert Pending.from_record(first).agent.engine.options == (("Use NNUE", "false"),)
    complete(log)
    records = sorted(read_log(log), key=lambda record: record["ply"])
    assert [record["move"] for record in records if record["complete"]] == moves


def test_a_damaged_pending_line_is_refused():
    with pytest.raises(InputError, match="pending record 7 is damaged"):
        Pending.from_record({"id": "7", "game": "go", "pending": {"history": {}}})


def test_the_page_follows_played_moves_and_the_worker_yields_to_the_engine(katago_command, browser, tmp_path):
    log = tmp_path / "log.jsonl"
    with Gtp.proxy(katago_command, "--view", "--log", log) as gtp:
        gtp.do("boardsize 9", "play b E5", "play w C3")
        eventually(lambda: ("C3", 1) in [(record["move"], record["ply"]) for record in finished_records(log)])
        assert f"engine-proxy: the live page is at {eventually(browser)}" in gtp.errors
        children = psutil.Process(gtp.process.pid).children()
        (worker,) = (child for child in children if "engine_proxy.service.worker" in child.cmdline())
        assert sys.platform == "win32" or worker.nice() == min(os.nice(0) + 3, 19)


def test_a_time_budget_ends_a_request(gnugo_command):
    with Gtp.proxy(gnugo_command, "--seconds", "0.3") as gtp:
        gtp.do("boardsize 19", "play b Q16")
        assert gtp.explain("last")["complete"] is False


def test_two_proxies_on_a_clock_say_what_is_pending_and_make_one_game(stockfish, tmp_path, caplog):
    log = tmp_path / "log.jsonl"
    flags = ["--every-move", "--log", log, "--method", "iyer", "--depth", 1, "--processes", 1]
    with Uci.proxy([stockfish], *flags) as white, Uci.proxy([stockfish], *flags) as black:
        for opening in (["e2e4", "e7e5"], ["d2d4", "d7d5"]):
            for player in (white, black):
                player.send("ucinewgame")
            for player in (white, black, white, black, white):
                opening.append(player.search(f"startpos moves {' '.join(opening)}", "wtime 200 btime 200"))
        white.send("quit"), black.send("quit")
        white.finish(), black.finish()
    pending = sum("pending" in record for record in read_log(log))
    said = [
        int(re.search(r"(\d+) explanation.* pending.*--trust", " ".join(each.errors))[1]) for each in (white, black)
    ]
    assert sum(said) == pending and f"{pending} explanations are still pending" in caplog.text
    assert "--trust" in run_proxy("report", log).stderr
    assert run_proxy("review", log, "--trust").returncode == 0
    assert run_proxy("report", log).stderr == ""
    assert log.with_suffix(".html").read_text(encoding="utf-8").count('<script type="text/plain" id="game-') == 2


def test_other_settings_get_another_id(small_network, tmp_path):
    log = tmp_path / "log.jsonl"
    (source := tmp_path / "game.sgf").write_text("(;SZ[5];B[cc])")
    for values in ("policy", "lookahead", "policy"):
        run_proxy("explain", source, "--move", "C4", "--model", small_network, "--values", values, "--log", log)
    assert [record["evaluator"]["settings"]["values"] for record in read_log(log)] == ["policy", "lookahead"]
