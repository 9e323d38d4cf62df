"""The installed commands on Windows. `.ci/wine` runs these under Wine."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

from tests.support.clients import PROXY, Gtp, Uci, run_proxy

EXAMPLES = Path(__file__).parents[2] / "examples"
BUILTIN = [sys.executable, "-m", "engine_proxy.builtin"]
SMALL = ["--visits", "2", "--effort", "quick"]


def engine(reaction):
    """Does that before each answer."""
    answer = "print('=' + line.split()[0] * line[0].isdigit() + ' ok\\n', flush=True)"
    return [sys.executable, "-c", f"import sys, time\nfor line in sys.stdin: {reaction}; {answer}"]


def test_explain_draws_both_games(tmp_path):
    for example in ("capture.sgf", "fork.fen"):
        done = run_proxy("explain", EXAMPLES / example, "--json", "-o", tmp_path / "map.svg", *SMALL)
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout)["complete"] and "<svg" in (tmp_path / "map.svg").read_text("utf-8")


def test_a_png_is_drawn_or_its_missing_library_is_named(tmp_path):
    """Under Wine 8 it is the second."""
    done = run_proxy("explain", EXAMPLES / "capture.sgf", "-o", tmp_path / "map.png", *SMALL)
    assert (tmp_path / "map.png").exists() or re.fullmatch(r"engine-proxy: a library .*Visual C\+\+.*\n", done.stderr)


def test_a_review_expands_a_pattern(tmp_path):
    for name in ("a", "棋譜"):
        (tmp_path / f"{name}.sgf").write_text("(;SZ[7];B[dd];W[aa];B[cc])")
    done = run_proxy("review", "*.sgf", "--out", "out", "--mistakes", 1, *SMALL, cwd=tmp_path, errors="replace")
    assert done.returncode == 0, done.stderr
    assert {"a-reviewed.sgf", "棋譜-reviewed.sgf", "report.html"} <= {p.name for p in (tmp_path / "out").iterdir()}


def test_the_gtp_launcher_plays_explains_and_logs(tmp_path):
    stored = run_proxy("setup", "--name", "go", "--log", tmp_path / "log.jsonl", *SMALL, "--", *BUILTIN, "gtp")
    assert stored.returncode == 0 and not stored.stderr, stored.stderr
    with Gtp([re.search(r"launcher +(.*\.exe)", stored.stdout)[1]], cwd=tmp_path) as gtp:
        move = gtp.do("boardsize 7", "genmove b")
        assert gtp.explain()["move"] == move
        gtp.do("quit")
        assert gtp.process.wait(60) == 0
    assert json.loads((tmp_path / "log.jsonl").read_text())["move"] == move


def test_the_uci_launcher_plays_and_explains(tmp_path):
    stored = run_proxy("setup", "--name", "chess", *SMALL, "--", *BUILTIN, "uci")
    with Uci([re.search(r"launcher +(.*\.exe)", stored.stdout)[1]], cwd=tmp_path) as uci:
        move = uci.search("startpos", "nodes 2")
        assert uci.explain()["move"] == move
        uci.finish()
        assert uci.process.returncode == 0


def test_the_watchdog_lets_an_engine_think_and_ends_one_that_hangs(monkeypatch):
    """Wine misreports another process's processor time, so there it is the long silence that ends it."""
    monkeypatch.setenv("ENGINE_PROXY_PATIENCE", "1")
    with Gtp.proxy(engine("time.sleep(0.4 if 'name' in line else 600 if 'version' in line else 0)")) as gtp:
        assert gtp.do("name") == "ok"
        assert "hung" in gtp.ask("version") and gtp.process.wait(60) == 124


def test_errors_that_nobody_reads_do_not_freeze_the_game():
    noisy = engine("print('noise\\n' * 50_000, file=sys.stderr)")
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([PROXY, "gtp", "--", *noisy], **pipes) as proxy:
        for _ in range(3):
            proxy.stdin.write(b"name\n")
            proxy.stdin.flush()
            assert proxy.stdout.readline().strip() == b"= ok" and not proxy.stdout.readline().strip()
        proxy.kill()


def test_one_pipe_for_both_streams_is_told_from_two():
    script = "from engine_proxy.fronts.relay.streams import errors_join_output as joined; print(joined())"
    for errors, answer in ((subprocess.STDOUT, b"True"), (subprocess.PIPE, b"False")):
        done = subprocess.run([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=errors)
        assert done.stdout.strip() == answer


def test_a_missing_dll_is_named():
    with Gtp.proxy([sys.executable, "-c", "import os; os._exit(0xC0000135 - 2**32)"]) as gtp:
        assert "a DLL that it needs is missing" in gtp.ask("name")


def test_a_killed_proxy_leaves_no_process():
    command = [sys.executable, "-m", "engine_proxy", "gtp", "--", *engine("time.sleep(600 * ('genmove' in line))")]
    with Gtp(command) as gtp:
        gtp.do("name")
        gtp.send("genmove b")
        time.sleep(1)
        children = psutil.Process(gtp.process.pid).children(recursive=True)
        gtp.process.kill()
    assert len(children) >= 2 and not psutil.wait_procs(children, 30)[1]
