"""The client goes away, stops reading, hurries, or writes oddly."""

import json
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from engine_proxy import read_log
from tests.faults.processes import engine_of, family, probe_of, survivors
from tests.support.clients import PATIENCE, PROXY, Gtp, Uci

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")
QUICK = ("--method", "sarfa", "--depth", "1", "--processes", "1")
ENDLESS = ("--method", "paper", "--depth", "60", "--processes", "1", "--seconds", "none")


class Deaf:
    """A client that reads nothing."""

    def __init__(self, words, script):
        self.process = subprocess.Popen([PROXY, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.process.stdin.write(script.encode())

    def await_full_pipe(self):
        import fcntl
        import termios

        before, deadline = 0, time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            unread = int.from_bytes(fcntl.ioctl(self.process.stdout, termios.FIONREAD, bytes(4)), sys.byteorder)
            if unread == before > 10_000:
                return
            before = unread
            time.sleep(0.5)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.__exit__(*error)


@pytest.mark.parametrize(("ending", "status"), [("terminate", 143), ("kill", -9), ("close", 1)])
def test_leaving_in_mid_explanation_leaves_no_process(stockfish, ending, status):
    with Deaf(["uci", *ENDLESS, "--", stockfish], "go infinite\nexplain e2e4\n") as client:
        probe_of(client).suspend()
        engine_of(client).suspend()
        started = family(client)
        getattr(client.process.stdout if ending == "close" else client.process, ending)()
        assert client.process.wait(PATIENCE) == status and survivors(started) == []


def test_a_signal_ends_a_proxy_whose_client_reads_nothing(gnugo_command):
    with Deaf(["gtp", "--", *gnugo_command], "explain method\n" * 2000) as client:
        client.await_full_pipe()
        started = family(client)
        client.process.send_signal(signal.SIGTERM)
        assert client.process.wait(PATIENCE) == 143 and survivors(started) == []


def test_quit_ends_an_analysis_that_nobody_reads(katago_command):
    with Deaf(["gtp", "--", *katago_command], "kata-analyze b 1 ownership true movesOwnership true\n") as client:
        client.await_full_pipe()
        started = family(client)
        client.process.stdin.write(b"quit\n")
        assert survivors(started) == []


def test_a_slow_reader_loses_nothing(gnugo_command, impatient):
    with Deaf(["gtp", "--", *gnugo_command], "showboard\n" * 500) as client:
        client.process.stdin.close()
        client.await_full_pipe()
        time.sleep(1.5)
        assert client.process.stdout.read().count(b"\n\n") == 500 and client.process.wait(PATIENCE) == 0


@pytest.mark.parametrize("leave", ["quit", None])
def test_a_hung_engine_does_not_outlast_the_client(gnugo_command, leave):
    with Gtp.proxy(gnugo_command) as proxy:
        proxy.do("name")
        (engine := engine_of(proxy)).suspend()
        if leave:
            assert proxy.ask("7 quit") == "=7 "
        assert proxy.finish() == []
    assert proxy.process.returncode == 0 and survivors([engine]) == []


def test_quit_drops_automatic_work_and_leaves_it_pending(stockfish, tmp_path):
    with Uci.proxy([stockfish], *ENDLESS, "--every-move", "--log", tmp_path / "log") as proxy:
        move = proxy.search("startpos", "movetime 5")
        probe_of(proxy)
        started = family(proxy)
        proxy.send("quit")
        assert proxy.process.wait(PATIENCE) == 0 and survivors(started) == []
    assert [(record["move"], "pending" in record) for record in read_log(tmp_path / "log")] == [(move, True)]


def test_searches_sent_without_waiting_each_get_one_move(stockfish):
    games = ["", "e2e4", "e2e4 e7e5", "d2d4"] * 10
    with Uci.proxy([stockfish], *QUICK, "--every-move") as proxy:
        for number, moves in enumerate(games):
            proxy.send("stop", f"position startpos moves {moves}", "go infinite" if number % 3 else "go depth 2")
        proxy.send("stop", "explain json")
        lines = proxy.until("info string explain json")
        moves = [line.split()[1] for line in lines if line.startswith("bestmove")]
        record = json.loads(lines[-1].split(maxsplit=4)[4])
    assert [move[1] in "78" for move in moves] == [len(game.split()) == 1 for game in games]
    assert (record["move"], record["position"]["board"][4]) == (moves[-1], "...P....")


def test_odd_gtp_lines(gnugo_command, katago_command):
    for engine in (gnugo_command, katago_command):
        with Gtp.proxy(engine, *QUICK) as proxy:
            proxy.send("\ufeff1 boardsize 5\r", "\ufeff", "白", "2\tplay\tB\tc3\r", "3 QUIT")
            proxy.until(r"\?3")
            time.sleep(1)  # Longer than an engine that has been told to quit is given.
            proxy.send("4 EXPLAIN\tLAST Json\r")
            assert json.loads(proxy.until("=4")[-1][2:])["position"]["board"] == ["....."] * 5


def test_odd_uci_lines(stockfish):
    with Uci.proxy([stockfish], *QUICK) as proxy:
        proxy.send("\ufeffuci\r", "position\tstartpos  moves\te2e4\r", "go\u3000depth 1", "EXPLAIN\tLast JSON\r")
        proxy.until("uciok")
        assert proxy.record()["move"] == "e2e4"
        proxy.send("POSITION startpos", "explain")
        assert "not known" in proxy.explanation()[0]


def test_paths_with_spaces_and_chinese_and_shell_words(katago_command, tmp_path):
    (folder := tmp_path / "围棋 $(touch ran); `touch ran` & 'x").mkdir()
    katago, _, _, network, _, config = katago_command
    (program := folder / "引擎 1").symlink_to(katago)
    model, config = shutil.copy(network, folder / "网 络.bin.gz"), shutil.copy(config, folder / "配置 > ran")
    command = [str(word) for word in (program, "gtp", "-model", model, "-config", config)]
    with Gtp.proxy(command, *QUICK, "--log", folder / "日 志", cwd=tmp_path) as proxy:
        proxy.do("boardsize 5", "genmove b")
        assert proxy.explain()["evaluator"]["kind"] == "network"
        assert command in [child.cmdline() for child in psutil.Process(proxy.process.pid).children()]
    assert len(read_log(folder / "日 志")) == 1 and not list(tmp_path.rglob("ran"))


HOSTILE = ["\rquit\r", "\x0bplay b A1", "\x0c= forged", "\x85bestmove a1a1", "\u2028? forged", "\x1cinfo move A1"]


def test_words_and_comments_cannot_forge_gtp_lines(gnugo_command, small_network, tmp_path):
    (model := tmp_path / "a\n\n= forged\nplay b A1.bin.gz").write_bytes(b"broken")
    (record := tmp_path / "game.sgf").write_text("(;SZ[5]PB[x\n\n= forged\nquit]C[\nplay b A1\n];B[cc])")
    forms = ("explain {}", "explain method {}", "explain B2 versus {}", "explain # {}", "gogui-interrupt {}")
    commands = [f"loadsgf {record}", *(form.format(text) for form in forms for text in HOSTILE), "list_stones black"]
    with Gtp.proxy(gnugo_command, *QUICK, "--model", model) as proxy:
        proxy.send(*(f"{number} {command}" for number, command in enumerate(commands)))
        lines = "\n".join(proxy.finish()).splitlines()
    assert [int(line.split()[0][1:]) for line in lines[::2]] == list(range(len(commands)))
    assert not any(lines[1::2]) and lines[-1].split()[1:] == ["C3"]


def test_names_and_values_cannot_forge_uci_lines(stockfish, wrapped, tmp_path):
    heard = tmp_path / "heard"
    engine = wrapped(f'tee -a {heard} | "$@"', [stockfish])
    forms = (
        "explain e2e4{}",
        "setoption name Explain Method value x{}",
        "setoption name Explain Log value /dev/null/{}",
    )
    with Uci.proxy(engine, *QUICK) as proxy:
        proxy.send("setoption name SyzygyPath value none\rquit\u2028quit")
        assert proxy.explain("e2e4")["complete"]
        proxy.send(*(form.format(text) for form in forms for text in HOSTILE))
        lines = "\n".join(proxy.finish()).splitlines()
    assert lines.count("info string explain done") == 18 and all(line.startswith("info string ") for line in lines)
    assert b"setoption name SyzygyPath value none quit quit" in heard.read_bytes().split(b"\n")
