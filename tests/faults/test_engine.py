"""The playing engine dies, hangs, starts slowly or babbles."""

import queue
import signal
import subprocess
import sys

import pytest

from engine_proxy.fronts.relay import watchdog
from engine_proxy.fronts.relay.watchdog import Debt, Watchdog
from tests.faults.processes import engine_of, family, survivors, worker_of
from tests.support.clients import PATIENCE, PROXY, Gtp, Uci

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and a shell")


def rest(client):
    """What the proxy still writes, although its input stays open."""
    lines = []
    with pytest.raises(EOFError):
        while True:
            lines.append(client.line())
    client.process.wait(PATIENCE)
    return lines


def test_an_analysis_is_closed_when_the_engine_crashes(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        proxy.send("1 kata-analyze b 1")
        proxy.until("info")
        (engine := engine_of(proxy)).send_signal(signal.SIGSEGV)
        lines = rest(proxy)
    assert lines[-1] == "" and proxy.process.returncode == 128 + signal.SIGSEGV
    assert survivors([engine]) == []


@pytest.mark.parametrize(
    ("dies", "status", "cause"), [(True, 137, "was ended by signal 9"), (False, 124, "hung")], ids=["dies", "hangs"]
)
def test_a_go_engine_fails_in_mid_game(gnugo_command, impatient, dies, status, cause):
    with Gtp.proxy(gnugo_command) as proxy:
        proxy.do("boardsize 9")
        (engine := engine_of(proxy)).suspend()
        started = family(proxy)
        proxy.send("1 genmove b", "2 name", "3 explain")
        if dies:
            with pytest.raises(queue.Empty):  # Nothing comes, and the proxy has read the lines.
                proxy.line(0.4)
            engine.kill()
        replies = [line for line in rest(proxy) if line]
    assert [reply[:2] for reply in replies] == ["?1", "?2", "?3"] and cause in replies[0]
    assert proxy.process.returncode == status and survivors(started) == []


@pytest.mark.parametrize("command", ["isready", "go depth 5", "go infinite\nstop"])
def test_a_chess_engine_hangs(stockfish, impatient, command):
    with Uci.proxy([stockfish]) as proxy:
        proxy.search("startpos", "depth 1")
        (engine := engine_of(proxy)).suspend()
        proxy.send(command)
        (line,) = rest(proxy)
    assert line.startswith("info string engine-proxy: the engine stockfish hung")
    assert proxy.process.returncode == 124 and survivors([engine]) == []


def test_an_engine_that_dies_in_mid_explanation_closes_it(stockfish):
    with Uci.proxy([stockfish], "--depth", "60", "--method", "paper") as proxy:
        proxy.search("startpos", "depth 1")
        proxy.send("explain")
        worker_of(proxy)
        started = family(proxy)
        engine_of(proxy).kill()
        assert "was ended by signal 9" in rest(proxy)[0]
    assert proxy.process.returncode == 137 and survivors(started) == []


def test_thinking_idling_and_ignoring_a_line_are_no_hang(stockfish, wrapped, impatient):
    deaf = wrapped('grep --line-buffered -v "depth 77" | "$@" | grep --line-buffered -v ^info', [stockfish])
    with Uci.proxy(deaf) as proxy:
        proxy.search("startpos", "movetime 1800")
        proxy.send("go depth 77")
        with pytest.raises(queue.Empty):
            proxy.line(2.5)
        proxy.send("isready", "quit")
        assert proxy.finish() == ["readyok"]


def test_an_engine_elsewhere_may_think_but_not_over_a_quick_command(monkeypatch, impatient):
    script = "import socket; held = socket.socketpair(); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as relay:
        relay.stdout.readline()
        monkeypatch.setattr(watchdog, "_SILENCE_FACTOR", 2)
        guard = Watchdog(relay.pid, lambda: None)
        while not (how := guard.hang(Debt.REPLY, parting=False, started=True)):
            assert guard.hang(Debt.WORK, parting=False, started=True) is None
            with pytest.raises(subprocess.TimeoutExpired):
                relay.wait(0.05)
        relay.kill()
    assert "said nothing" in how


def test_a_move_that_was_cut_off_is_not_made_whole(wrapped):
    with Gtp.proxy(wrapped('read a; printf "= D1"; exit 3', [])) as proxy:
        proxy.send("genmove b")
        assert rest(proxy) == ["= D1"]
    assert proxy.process.returncode == 3


def test_an_engine_that_closes_its_output_is_ended(wrapped):
    with Gtp.proxy(wrapped('read a; printf "= x\\n\\n"; read a; exec sleep 600 >&-', [])) as proxy:
        proxy.do("name")
        started = family(proxy)
        assert "closed its output" in proxy.ask("genmove b")
        assert rest(proxy) == []
    assert proxy.process.returncode == 1 and survivors(started) == []


def test_pipes_left_open_by_a_detached_process_hold_nothing_up(gnugo_command, wrapped, program, tmp_path):
    (lease := tmp_path / "lease").touch()
    script = f"{program('setsid')} sh -c 'while [ -e {lease} ]; do sleep 0.2; done' & exec \"$@\""
    try:
        with Gtp.proxy(wrapped(script, gnugo_command)) as proxy:
            proxy.do("quit")
            assert rest(proxy) == [] and proxy.process.returncode == 0
    finally:
        lease.unlink()


def test_a_slow_start_loses_no_piped_command(stockfish, wrapped):
    with Uci.proxy(wrapped('sleep 2; exec "$@"', [stockfish])) as proxy:
        proxy.send("uci", "isready")
        assert proxy.finish()[-2:] == ["uciok", "readyok"] and proxy.process.returncode == 0


def test_a_flood_of_errors_arrives_whole_or_is_dropped_if_unread(gnugo_command, wrapped):
    engine = wrapped('seq 100000 >&2; exec "$@"', gnugo_command)
    done = subprocess.run([PROXY, "gtp", "--", *engine], input=b"name\n", capture_output=True, timeout=PATIENCE)
    assert done.stderr.split() == [b"%d" % n for n in range(1, 100_001)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([PROXY, "gtp", "--", *engine], **pipes) as unread:
        unread.stdin.write(b"name\nquit\n")
        unread.stdin.flush()
        assert unread.stdout.read() == b"= GNU Go\n\n= \n\n" and unread.wait(PATIENCE) == 0


def test_bytes_that_are_not_utf8_pass_unchanged(stockfish, wrapped):
    engine = wrapped(r'printf "info string \377\376\n"; printf "\351\n" >&2; exec "$@"', [stockfish])
    command = [PROXY, "uci", "--depth", "1", "--method", "sarfa", "--", *engine]
    done = subprocess.run(command, input=b"go depth 1\nexplain json\n", capture_output=True, timeout=PATIENCE)
    assert done.stdout.startswith(b"info string \xff\xfe\n") and done.stderr == b"\xe9\n"
    assert b'"complete": true' in done.stdout and done.returncode == 0


def test_a_reply_that_is_never_closed_does_not_shift_the_later_ones(gnugo_command):
    with Gtp.proxy(gnugo_command, "--method", "sarfa") as proxy:
        proxy.send("1 boardsize 5", "2 all_move_values", "3 play b C3", "4 explain json last")
        lines = [line for line in proxy.finish() if line]
    assert [line[:2] for line in lines] == ["=1", "=2", "=3", "=4"] and '"move": "C3"' in lines[3]


def test_a_refused_command_that_changed_the_board_is_noticed(gnugo_command):
    with Gtp.proxy(gnugo_command, "--method", "sarfa") as proxy:
        proxy.do("boardsize 5")
        assert proxy.ask("set_free_handicap B5 pass C5").startswith("?")
        assert proxy.do("list_stones black") == "B5" and "another board" in proxy.ask("explain")
        proxy.send("lz-analyze b 10")
        assert "another board" in proxy.until("explain|info")[-1]


def test_the_same_size_again_clears_one_engines_board_and_not_the_others(gnugo_command, katago_command):
    for engine, first_row in ((gnugo_command, "....."), (katago_command, "X....")):
        with Gtp.proxy(engine, "--method", "sarfa") as proxy:
            proxy.do("boardsize 5", "play b A5", "boardsize 5", "boardsize 5", "play w C3")
            assert proxy.explain()["position"]["board"][:3] == [first_row, ".....", "..O.."]
