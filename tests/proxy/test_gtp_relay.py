"""A GTP client that never says `explain` sees the engine's own replies."""

import subprocess
import sys

import pytest

from tests.support.clients import PATIENCE, PROXY, Gtp

ODD_LINES = (
    b"name\n7 version\n# a comment\n\n \t \n8 play b D4 # why not\r\n9\tplay\tw\tE5\nplay b D4\nPLAY b C3\n"
    b"never_heard_of 1 2\n12\n13 name\n\xff\xfe\ngo\nknown_command play\nknown_command nothing\nshowboard\nundo\nquit\n"
)


@pytest.fixture(params=["gnugo", "katago"])
def engine(request):
    if request.param == "gnugo":
        return [request.getfixturevalue("gnugo"), "--mode", "gtp", "--level", "1"]
    return request.getfixturevalue("katago_command")


def output(command, script):
    return subprocess.run(command, input=script, capture_output=True, timeout=PATIENCE, check=True).stdout


def test_replies_are_the_engines_own_byte_for_byte(engine):
    assert output([PROXY, "gtp", "--", *engine], ODD_LINES) == output(engine, ODD_LINES)


def test_a_burst_of_ten_thousand_commands_keeps_its_order(engine):
    commands = [f"{n} {['play b C3', 'undo', 'name', 'undo'][n % 4]}" for n in range(10_000)]
    script = "\n".join(commands).encode() + b"\n"
    replies = output([PROXY, "gtp", "--", *engine], script)
    assert replies == output(engine, script)
    assert replies.count(b"\n\n") == 10_000


def test_explain_is_added_to_the_commands(engine):
    with Gtp(engine) as bare, Gtp.proxy(engine) as proxy:
        own, listed = bare.do("list_commands").split("\n"), proxy.do("list_commands").split("\n")
        assert listed[: len(own)] == own
        assert "explain" in listed[len(own) :]
        assert {proxy.ask(f"3 known_command {name}") for name in listed[len(own) :]} == {"=3 true"}


def test_analysis_streams_until_the_next_line(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        proxy.do("boardsize 9")
        proxy.send("5 kata-analyze b 1")
        assert proxy.line() == "=5"
        assert proxy.line().startswith("info move ")
        assert proxy.line().startswith("info move ")
        proxy.send("6 name")
        assert all(line.startswith("info move ") for line in proxy.reply().splitlines())
        assert proxy.reply() == "=6 KataGo"


def test_explain_ends_an_analysis_and_follows_its_closing_line(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        proxy.do("boardsize 9", "play b E5")
        proxy.send("1 lz-analyze b 1")
        stream = proxy.until("info move")
        proxy.send("2 explain json")
        stream += proxy.reply().splitlines()
        reply = proxy.reply()
        assert reply.startswith("=2 {")
        assert f'"move": "{stream[-1].split()[2]}"' in reply
        assert '"chosen_by": "analysis"' in reply
        assert '"to_move": "black"' in reply


def test_explain_keeps_its_place_in_a_burst_and_finishes_before_the_end(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        proxy.send("1 boardsize 7", "2 kata-raw-nn all", "3 genmove b", "4 explain json", "5 genmove w", "6 explain")
        lines = proxy.finish()
        headers = [line for line in lines if line.startswith(("=", "?"))]
        assert [line[:2] for line in headers] == [f"={n}" for n in range(1, 7)]
        assert '"complete": true' in headers[3]
        assert sum("symmetry" in line for line in lines[: lines.index(headers[2])]) == 8
        assert headers[4].split()[1] in headers[5]
        assert proxy.process.returncode == 0


def test_an_interrupt_closes_the_explanation_as_incomplete(katago_command):
    with Gtp.proxy(katago_command) as proxy:
        proxy.send("1 explain D4 json", "# interrupt", "2 name")
        assert '"complete": false' in proxy.reply()
        assert proxy.reply() == "=2 KataGo"
        assert proxy.explain("D4")["complete"]


def test_a_failed_explanation_leaves_the_game_alone(gnugo, tmp_path):
    (broken := tmp_path / "broken.bin.gz").write_bytes(b"not a network")
    with Gtp.proxy([gnugo, "--mode", "gtp"], "--model", broken) as proxy:
        board = proxy.do("boardsize 9", "play b E5", "showboard")
        reply = proxy.ask("4 explain")
        assert reply.startswith("?4 ")
        assert "broken.bin.gz" in reply
        assert "\n" not in reply
        assert proxy.do("showboard") == board


def test_the_handshake_imports_nothing_heavy(gnugo):
    command = [sys.executable, "-X", "importtime", "-m", "engine_proxy", "gtp", "--", gnugo, "--mode", "gtp"]
    done = subprocess.run(command, input="name\nlist_commands\nquit\n", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "engine_proxy.fronts.gtp.front" in imported
    assert not imported & {"numpy", "numba", "onnx", "onnxruntime", "chess", "rich"}
