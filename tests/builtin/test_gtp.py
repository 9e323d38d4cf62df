import re
import subprocess
import sys

import pytest

from engine_proxy.builtin.gtp.clock import Clock
from engine_proxy.config.builtin_agent import builtin_engine, builtin_network, is_builtin_engine, is_builtin_network
from engine_proxy.config.settings import Settings
from engine_proxy.fronts.gtp.engine_view import read_diagram
from tests.support.clients import Gtp

COMMAND = builtin_engine("go", Settings(visits=16)).words


@pytest.fixture(scope="module")
def running():
    with Gtp(COMMAND) as engine:
        yield engine


@pytest.fixture
def engine(running):
    running.do("boardsize 9", "clear_board", "komi 7.5", "kgs-rules chinese", "kgs-time_settings none")
    return running


def board(engine):
    return read_diagram(engine.ask("showboard").splitlines())


def set_up(engine, rows):
    stones = [
        f"{'b' if cell == 'X' else 'w'} {'ABCDEFGHJ'[x]}{len(rows) - y}"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell != "."
    ]
    engine.do(f"set_position {' '.join(stones)}")


def test_the_networks_are_small_and_known():
    assert all(
        path.stat().st_size < 3_000_000 and is_builtin_network(path) for path in map(builtin_network, ["go", "chess"])
    )
    assert not is_builtin_network("go.onnx")
    assert is_builtin_engine(builtin_engine("chess", Settings(model="other.onnx")))


def test_the_handshake_imports_nothing_heavy():
    script = (
        "import sys, engine_proxy.builtin.__main__, engine_proxy.builtin.uci, engine_proxy.builtin.gtp.engine as gtp\n"
        "from adapters.games.game import game_named; board = gtp.GtpBoard(game_named('go'))\n"
        "for line in b'boardsize 9', b'komi 6.5', b'clear_board': board.apply(gtp.parse_command(line))\n"
        "print(*{'numpy', 'numba', 'onnxruntime', 'torch'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_refusals_leave_the_board_alone(engine):
    for move in ["b B1", "w C1", "b A2", "w B2", "b J9", "w D2", "b J8", "w C3", "b B3", "w E5", "b C2"]:
        engine.do(f"play {move}")
    before = board(engine)
    assert before[7] == "X.XO....."
    for command, error in {
        "play w B2": "illegal move",
        "play w A1": "illegal move",
        "play w E5": "illegal move",
        "play w Z9": "illegal move",
        "play": "illegal move",
        "boardsize 26": "unacceptable size",
        "komi nan": "syntax error",
        "genmove purple": "syntax error",
        "fixed_handicap 2": "board not empty",
        "fixed_handicap 10": "invalid number of stones",
        "loadsgf no-such-file.sgf": "cannot load file",
        "lz-analyze b interval": "syntax error",
        "time_settings 1": "syntax error",
        "final_status_list asleep": "syntax error",
        "dance": "unknown command",
    }.items():
        assert engine.ask(f"7 {command}") == f"?7 {error}", command
    assert board(engine) == before
    engine.do("undo")
    assert board(engine)[7] == "XO.O....."
    engine.do("clear_board")
    assert engine.ask("undo") == "? cannot undo"


def test_handicaps_are_gnu_gos(engine, gnugo):
    with Gtp([gnugo, "--mode", "gtp"]) as reference:
        for size in (7, 8, 9, 11, 12, 13, 19):
            for count in range(1, 11):
                commands = f"boardsize {size}", "clear_board"
                replies = [(each.do(*commands), each.ask(f"fixed_handicap {count}"))[1] for each in (engine, reference)]
                ours, theirs = (reply[0] == "=" and set(reply.split()) for reply in replies)
                assert ours == theirs, (size, count)


def test_analysis_streams_until_the_next_command(engine):
    engine.send("3 lz-analyze w 1 allow w C3,D4,A1 1 avoid w D4 1 minmoves 2")
    assert engine.line() == "=3 "
    entry = r"info move (\w+) visits \d+ winrate \d+ prior \d+ order \d+ pv \1\b"
    assert re.findall(entry, engine.line()) == ["C3", "A1"]
    engine.send("protocol_version")
    engine.reply()
    assert engine.reply() == "= 2"
    *_, info, played = engine.ask("lz-genmove_analyze b 50").splitlines()
    assert played == f"play {re.match(entry, info)[1]}"
    assert "".join(board(engine)).count("X") == 1


def test_counts_a_game_with_dead_stones_and_passes(engine):
    rows = ["....XO..."] * 9
    rows[1], rows[3], rows[5], rows[6] = ".O..XO...", "..X.XO.O.", "..X.XO...", "....XO.X."
    set_up(engine, rows)
    assert sorted(engine.do("final_status_list dead").split()) == ["B8", "H3"]
    assert engine.do("final_score") == "B+1.5"
    assert board(engine) == rows


def test_resigns_only_a_game_that_is_long_lost(engine):
    engine.do("komi 60")
    assert engine.do("genmove b") != "resign"
    for _ in range(60):
        if "resign" in (moves := [engine.do("genmove w"), engine.do("genmove b")]):
            break
    assert moves[1] == "resign"


def test_plays_a_whole_game_against_gnu_go(engine, gnugo):
    with Gtp([gnugo, "--mode", "gtp", "--level", "1", "--boardsize", "9", "--komi", "7.5", "--seed", "1"]) as rival:
        moves = []
        while moves[-2:] != ["pass", "pass"] and "resign" not in moves:
            mover, other, colour = (engine, rival, "w") if len(moves) % 2 else (rival, engine, "b")
            moves.append(mover.do(f"genmove {colour}").lower())
            other.ask(f"play {colour} {moves[-1]}")
            assert len(moves) < 150
        assert board(engine) == read_diagram(rival.ask("showboard").splitlines())
        assert rival.do("final_score").startswith("W+")


def test_an_empty_clock_cuts_the_search_short(engine):
    engine.do("time_settings 60 0 0", "time_left b 0 0")
    assert " visits 0 " in engine.ask("lz-genmove_analyze b 50")
    assert " visits 0 " not in engine.ask("lz-genmove_analyze w 50")


def test_clocks_never_run_out():
    for clock, moves, total in (Clock(30), 300, 30), (Clock(0, 10, 5), 5, 10), (Clock(0, 2, 1), 1, 2):
        spent = 0
        for _ in range(moves):
            clock.spend("black", seconds := clock.allowance("black", 20))
            spent += seconds
        assert total / 4 < spent < total
    assert Clock(0, 1, 0).allowance("black", 20) == float("inf")


def test_a_seed_repeats_the_draws():
    def opening(seed):
        with Gtp([*COMMAND, "--visits", "0", "--temperature", "2", "--seed", seed]) as engine:
            return [engine.do(f"genmove {colour}") for colour in "bwbwbw"]

    assert opening(1) == opening(1) != opening(2)


def test_a_broken_network_is_one_line_and_a_failure(tmp_path):
    (path := tmp_path / "broken.onnx").write_text("not a network")
    with Gtp(builtin_engine("go", Settings(model=str(path))).words) as engine:
        assert engine.process.wait(60) == 1
        engine.finish()
    assert len(engine.errors) == 1 and "broken.onnx" in engine.errors[0]


def test_is_explained_behind_the_proxy():
    with Gtp.proxy(COMMAND) as proxy:
        move = proxy.do("boardsize 7", "play b D4", "genmove w")
        record = proxy.explain()
    assert (record["move"], record["complete"], record["evaluator"]["kind"]) == (move, True, "network")
    assert "built-in" in record["evaluator"]["name"]
