"""The traffic of Lizzie, LizzieYzy, GoGui and gomill, replayed over real engines."""

import json
import random
import subprocess
import time

import pytest

from engine_proxy.fronts.gtp.info import Outlook
from engine_proxy.fronts.gtp.lizzie import acceptable_version
from tests.guis.readers import check_for_lizzie, entries, eventually, notable
from tests.support import katago_files
from tests.support.clients import Gtp

PAPER = ["--method", "paper"]
STONES = ["play B E5", "play W C5", "play B G4", "play W D7"]


class Lizzie(Gtp):
    """Numbers every command, waits for none, and reads standard error as part of the output."""

    def __init__(self, command):
        super().__init__(command, stderr=subprocess.STDOUT)
        self.katago, self.number, self.seen = "katago" in " ".join(map(str, command)).split(" -- ")[1], 0, []

    def line(self, *patience):
        self.seen.append(super().line(*patience))
        check_for_lizzie(self.seen[-1], katago=self.katago)
        return self.seen[-1]

    def burst(self, *commands):
        """Returns the first line of the last reply."""
        for command in commands:
            self.number += 1
            self.send(f"{self.number} {command}")
        return self.until(f"[=?]{self.number}( |$)")[-1]

    def record(self, arguments):
        return json.loads(self.burst(f"explain json {arguments}").partition(" ")[2])

    def priors_until(self, expected, scale):
        while True:
            line = self.until("info")[-1]
            shown = {point: float(entry["prior"]) / scale for point, entry in entries(line).items()}
            if all(shown.get(point) == pytest.approx(score, abs=1e-4) for point, score in expected.items()):
                return line


def test_lizzie_sees_scores_as_priors_and_keeps_the_real_analysis(katago_command):
    with Lizzie.proxy(katago_command, *PAPER) as lizzie:
        lizzie.burst("name", "version", "boardsize 9", "komi 7.5", *STONES)
        expected = notable(lizzie.record("last"))
        lizzie.burst("explain on last", "kata-analyze 10 ownership true")
        line = lizzie.priors_until(expected, 1)
        real = [entry for entry in entries(line).values() if "utility" in entry]
        added = [entry for entry in entries(line).values() if "utility" not in entry]
        assert len(real) == 1 and added and {entry["visits"] for entry in added} == {"0"}
        whole = entries(lizzie.seen[-2])  # Lizzie keeps this one, which has more visits.
        assert all("utility" in entry for entry in whole.values()) and next(iter(whole)) == real[0]["move"]
        assert entries(line).keys() == {*expected, real[0]["move"]}
        lizzie.burst("explain off")
        assert all("utility" in entry for _ in range(3) for entry in entries(lizzie.until("info")[-1]).values())
        assert len([float(word) for word in line.partition(" ownership ")[2].split()]) == 81
        start = len(lizzie.seen)
        lizzie.burst("name", "explain b", "name")
        reply = lizzie.seen[lizzie.seen.index(f"={lizzie.number - 2} KataGo", start) :]
        assert not any(line.startswith("info") for line in reply)


def test_lizzie_starts_and_draws_with_gnu_go_and_is_told_of_a_surrogate(gnugo_command, small_network):
    with Lizzie.proxy(gnugo_command, *PAPER, "--overlay", "last", "--model", small_network) as lizzie:
        lizzie.send("1 name", "2 version", "3 boardsize 9", "4 komi 7.5")
        lizzie.number = 4
        lizzie.burst(*STONES)
        assert "=2 0.17 (3.8)" in lizzie.seen
        expected = notable(lizzie.record("last"))
        start = len(lizzie.seen)
        lizzie.burst("lz-analyze 10", "undo", "lz-analyze 10", STONES[-1], "lz-analyze 10")
        line = lizzie.priors_until(expected, 10_000)
        assert any("surrogate" in line for line in lizzie.seen[start:])
        first = next(iter(entries(line).values()))
        assert lizzie.burst("estimate_score").split()[1][2:] == f"{abs(float(first['scoreLead'])):.1f}"
        assert (first["order"], first["move"]) == ("0", lizzie.burst("reg_genmove b").split()[1])
        headers = [line.split()[0] for line in lizzie.seen if line.startswith(("=", "?"))]
        assert headers == [f"={number}" for number in range(1, lizzie.number + 1)]
        assert lizzie.seen.count("") == lizzie.number - 1


@pytest.mark.parametrize("gui", ["lizzie", "lizzieyzy"])
def test_gnu_gos_own_move_comes_first_in_both_lizzies(gnugo, shared, gui):
    with Gtp.proxy([gnugo, "--mode", "gtp"], "--gui", gui, "--overlay") as client:
        client.do(f"loadsgf {shared / 'data/games/cgos-406844.sgf'} 42")
        client.send("lz-analyze 10")
        lines = [entries(client.until("info")[-1]) for _ in range(6)]
        client.send("name")
        client.reply(), client.reply()
        assert {next(iter(line)) for line in lines} == {client.do("reg_genmove w")}
        assert gui == "lizzie" or all(len(line) == 1 for line in lines)


def shown_in(rows, scale):
    cells = (
        (f"{'ABCDEFGHJ'[x]}{9 - y}", float(word)) for y, row in enumerate(rows) for x, word in enumerate(row.split())
    )
    return {point: value / scale for point, value in cells if value > 0}


def test_lizzieyzy_heat_map_key(katago_command):
    with Gtp.proxy(katago_command, *PAPER) as yzy:
        yzy.do("name", "version", "list_commands", "komi 7.5", "boardsize 9", *STONES)
        real = yzy.do("kata-raw-nn 3").splitlines()
        yzy.do("explain on")
        lines = yzy.do("kata-raw-nn 3").splitlines()
        first = lines.index("policy") + 1
        expected = notable(yzy.explain("next"))
        assert shown_in(lines[first : first + 9], 1) == pytest.approx(expected, abs=1e-5)
        assert lines[:first] == real[:first] and lines[first + 10] == "whiteOwnership"
        assert lines[first + 10 :] == [line.rstrip() for line in real[first + 10 :]]
        assert shown_in(yzy.do("heatmap").splitlines()[:9], 1000) == pytest.approx(expected, abs=1e-3)
        assert yzy.do("heatmap").splitlines()[-1].startswith("winrate: 0.")
        assert yzy.ask("kata-raw-nn 99").startswith("?")

        # Its own analysis keeps real visits, although it names a colour as Sabaki does.
        yzy.send("kata-analyze B 10")
        assert all("utility" in entry for _ in range(8) for entry in entries(yzy.until("info")[-1]).values())
        yzy.send("stop", "play B F7", "kata-raw-nn 0", "play W C3")
        *_, stale, _ = [yzy.reply().splitlines() for _ in range(5)]
        assert not shown_in(stale[first : first + 9], 1)
        yzy.do("undo", "undo", "explain off")
        assert yzy.do("kata-raw-nn 3").splitlines() == real


def test_gogui_analyze_commands_live_graphics_and_interruption(katago_command):
    with Gtp.proxy(katago_command, *PAPER) as gogui:
        listed = gogui.do("name", "protocol_version", "version", "list_commands").splitlines()
        assert {"gogui-analyze_commands", "gogui-interrupt"} <= set(listed)
        assert gogui.ask("gogui-interrupt") == "= "
        commands = dict(line.split("/")[1:] for line in gogui.do("gogui-analyze_commands").splitlines())
        gogui.do("boardsize 9", "clear_board", *STONES)
        reply = gogui.ask(commands["Explain Move At Point"].replace("%p", "F7"))
        assert reply.startswith("= COLOR #")
        drawn = {line.split()[0]: line.split()[1:] for line in reply[2:].splitlines()}
        labels = dict(zip(drawn["LABEL"][::2], map(int, drawn["LABEL"][1::2]), strict=True))
        assert labels == {point: round(100 * score) for point, score in notable(gogui.explain("F7")).items()}
        assert drawn["CIRCLE"] == ["F7"] and drawn["TEXT"][:3] == ["Why", "Black", "F7:"]
        status = gogui.do("explain gfx F7 method advantage").splitlines()[-1]
        assert status.startswith(f"TEXT Why Black F7: {gogui.explain('F7 method advantage')['reasons'][1]}")

        gogui.errors.clear()
        assert gogui.do("explain last").startswith("Why White D7")
        eventually(lambda: "CIRCLE D7" in gogui.errors)


def test_gogui_interrupts_a_slow_map_and_keeps_its_commands_for_gnu_go(gnugo_command):
    with Gtp.proxy(gnugo_command, *PAPER) as gogui:
        assert "pspairs/Top Moves Black/top_moves_black" in gogui.do("gogui-analyze_commands").splitlines()
        gogui.do("boardsize 19", "play B Q16", "play W D4", "play B R4")
        gogui.send("explain gfx last")
        eventually(lambda: "gogui-gfx:" in gogui.errors)
        gogui.send("# interrupt")
        assert "Incomplete" in gogui.reply().splitlines()[-1]


def test_the_engines_own_analyze_commands_and_comments_are_merged(program, small_network, tmp_path):
    engine = tmp_path / "engine.sh"
    engine.write_text("""while read id name rest; do case $name in
        list_commands) echo "=$id gogui-analyze_commands"; echo gomill-explain_last_move;;
        gogui-analyze_commands) echo "=$id dboard/Own/own_board";;
        gomill-explain_last_move) echo "=$id 300 playouts";;
        genmove) echo "=$id E5";;
        *) echo "=$id";; esac; echo; done""")
    with Gtp.proxy([program("sh"), engine], "--model", small_network) as client:
        assert client.ask("1 gogui-analyze_commands").splitlines()[-1] == "dboard/Own/own_board"
        client.do("2 boardsize 9", "3 genmove b")
        own, ours, *_ = client.ask("4 gomill-explain_last_move").splitlines()
        assert own == "=4 300 playouts" and ours.startswith("Why Black E5 (the engine's decision)")


def test_gomill_gets_a_comment_on_each_move(katago_command):
    with Gtp.proxy(katago_command) as ringmaster:
        assert ringmaster.do("known_command gomill-explain_last_move") == "true"
        move = ringmaster.do("boardsize 9", *STONES, "genmove b")
        assert ringmaster.do("gomill-explain_last_move").startswith(f"Why Black {move} ")


def test_a_change_of_the_imitated_player_is_followed(katago_command, tmp_path):
    human = katago_files.write_network(tmp_path / "human.bin.gz", 15, options=[1] + [0] * 7)
    engine = [*katago_command, "-human-model", human, "-override-config", "humanSLProfile=rank_5k"]
    with Gtp.proxy(engine, "--method", "sarfa", cwd=tmp_path) as gui:
        assert "b6c96" in gui.do("boardsize 9", *STONES, "explain")
        gui.do('kata-set-params {"humanSLChosenMoveProp":1}', "kata-set-param humanSLProfile rank_3d")
        assert gui.ask("kata-set-param humanSLProfile nobody").startswith("?")
        assert gui.explain()["evaluator"]["name"].endswith("(rank_3d)")


@pytest.mark.parametrize(
    ("version", "accepted"),
    [("0.17", "0.17"), ("12.90", "12.90"), ("3.8", "0.17 (3.8)"), ("7", "0.17 (7)"), ("1.20b", "0.17 (1.20b)")],
)
def test_versions_for_lizzie(version, accepted):
    assert acceptable_version(version) == accepted


@pytest.mark.parametrize(
    ("fields", "winrate"),
    [("winrate 1 prior 0.5", 1.0), ("winrate 1 prior 5000", 0.0001), ("winrate 2e-05 prior 0.1", 0.00002)],
)
def test_winrates_are_read_in_both_dialects(fields, winrate):
    assert Outlook.read(f"info move D4 visits 3 {fields} pv D4").winrate == pytest.approx(winrate)


@pytest.mark.parametrize("engine", ["katago_command", "gnugo_command"])
def test_every_command_gets_one_reply_however_fast_the_client_steps(engine, request, small_network, tmp_path):
    flags = ["--overlay", "--every-move", "--log", tmp_path / "log.jsonl", "--model", small_network]
    rng, commands = random.Random(3), ["boardsize 9", "clear_board"]
    steps = ["lz-analyze b 1", "lz-analyze 1", "undo", "genmove b", "genmove w", "heatmap", "name", "komi 5.5"]
    commands += rng.choices([*steps, "explain on last", "explain on", "explain off", "play b pass"], k=120)
    with Gtp.proxy(request.getfixturevalue(engine), *flags) as client:
        client.do("name")
        for number, command in enumerate(commands, 1):
            client.send(f"{number} {command}")
            time.sleep(rng.choice([0, 0, 0.003, 0.05]))
        client.send("999 lz-analyze 1")
        *replies, rest = "".join(f"{line}\n" for line in client.finish()).split("\n\n")
    assert rest == "" and client.process.returncode == 0
    assert [int(reply.split()[0][1:]) for reply in replies] == [*range(1, len(commands) + 1), 999]
    assert not any(line.startswith(("=", "?")) for reply in replies for line in reply.splitlines()[1:])
    assert not any("internal error" in reply for reply in replies)
