import io
import json
import random
import sys
from dataclasses import replace
from pathlib import Path

import chess.pgn
import pytest
from sgfmill import sgf

from engine_proxy import InputError, Settings
from engine_proxy.runs.matches.config import Match, Player, PythonPlayer, load_match
from engine_proxy.runs.matches.match import play_match
from engine_proxy.runs.matches.openings import Openings
from engine_proxy.runs.matches.playing import _mistakes
from engine_proxy.runs.matches.result import elo, score_interval
from tests.runs.commands import assert_every_move_is_explained, games_and_moves, lines_of
from tests.support.clients import run_proxy
from tests.support.resources import ROOT

QUICK = Settings(depth=1, processes=1)
NAME = 'A "strong" one] \\ <b>'


def first_move(board):
    return min(board.moves)


def test_a_chess_match_from_its_config(stockfish, tmp_path):
    (tmp_path / "book.epd").write_text("6k1/5ppp/8/8/8/8/8/R3K3 w - -\n7k/8/8/8/8/8/r7/K7 w - -\n")
    player = "[[players]]\nname = {}\nengine = [{}]\n{}\nexplain = {{ depth = {}, processes = 1 }}\n"
    (tmp_path / "match.toml").write_text(
        'game = "chess"\nconcurrency = 2\nopenings = "book.epd"\nmethods = ["sarfa"]\n'
        + player.format(json.dumps(NAME), json.dumps(stockfish), "clock = 30\nincrement = 0.1\ndepth = 4", 2)
        + player.format('"B"', json.dumps(stockfish), "visits = 2000\noptions = { Hash = 2 }", 1)
    )
    out = tmp_path / "out"
    assert run_proxy("match", tmp_path / "match.toml", "--out", out).returncode == 0
    two_games = lines_of(out)
    done = run_proxy("match", tmp_path / "match.toml", "--out", out, "--games", 4)
    assert "+1 =2 -1" in done.stdout and "Elo +0, 95% interval" in done.stdout
    assert lines_of(out)[: len(two_games)] == two_games
    assert_every_move_is_explained(out)
    games, moves = games_and_moves(out)
    assert [game["white"] for game in games] == [NAME, "B", NAME, "B"]
    assert {(line["player"], line["evaluator"]["settings"]["depth"]) for line in moves} == {(NAME, 2), ("B", 1)}
    result = json.loads((out / "result.json").read_text())
    assert result["terminations"] == {"checkmate": 2, "insufficient material": 2}
    assert result["elo_low"] < 0 < result["elo_high"]
    records = io.StringIO((out / "games.pgn").read_text())
    for game in games:
        record = chess.pgn.read_game(records)
        assert record.end().board().result() == record.headers["Result"] == game["result"] and not record.errors
    assert (out / "report.html").exists()

    other = run_proxy("match", tmp_path / "match.toml", "--out", out, "--seed", 5)
    assert other.returncode == 2 and "other engines or settings" in other.stderr


def test_katago_against_gnu_go(katago_command, gnugo, tmp_path):
    (tmp_path / "book.sgf").write_text("(;SZ[5]KM[0.5]AB[bb][dd];W[cc])")
    katago = [*katago_command, "-override-config", "reportAnalysisWinratesAs=BLACK"]
    players = [
        Player(name=NAME, engine=katago, visits=4),
        Player(
            name="GNU Go", engine=[gnugo, "--mode", "gtp", "--level", "0", "--never-resign"], clock=120, explain=QUICK
        ),
    ]
    match = Match(game="go", players=players, openings=str(tmp_path / "book.sgf"), komi=30.5, methods=["iyer"])
    result = play_match(replace(match, max_moves=6), tmp_path)
    assert (result.wins, result.losses, result.unexplained) == (1, 1, 0)
    assert_every_move_is_explained(tmp_path)
    games, moves = games_and_moves(tmp_path)
    assert {(line["player"], line["evaluator"]["kind"]) for line in moves} == {(NAME, "network"), ("GNU Go", "engine")}
    for game in games:
        wins = [win for win in game["wins"] if win is not None]
        assert game["result"].startswith("W+") and wins and max(wins) < 0.3
    assert sgf.Sgf_game.from_string(games[0]["record"]).get_player_name("b") == NAME


@pytest.mark.parametrize(("game", "size"), [("chess", None), ("go", 5)])
def test_the_built_in_agent_plays_where_no_engine_is_given(game, size, tmp_path):
    players = [Player(name="policy", visits=0), Player(name="search", visits=8)]
    match = Match(game=game, size=size, players=players, games=1, max_moves=4, methods=["iyer"])
    assert play_match(match, tmp_path).terminations == {"move limit": 1}
    assert_every_move_is_explained(tmp_path)
    assert all("built-in" in line["evaluator"]["notice"] for line in games_and_moves(tmp_path)[1])


@pytest.mark.parametrize("fault", ["crash", "illegal move", "time"])
def test_a_fault_loses_one_game_and_the_match_goes_on(fault, tmp_path):
    engine = [sys.executable, str(Path(__file__).with_name("faulty_player.py")), fault]
    faulty = Player(name="faulty", engine=engine, move_time=1 if fault == "time" else 60)
    players = [PythonPlayer(name="sound", agent=first_move), faulty]
    result = play_match(Match(game="chess", players=players, max_moves=6, methods=[]), tmp_path)
    assert (result.wins, result.draws, result.terminations) == (1, 1, {fault: 1, "move limit": 1})
    assert fault != "crash" or "out of memory" in lines_of(tmp_path)[0]["detail"]


def test_a_hopeless_player_resigns_and_one_that_cannot_be_explained_spares_the_other(tmp_path, capsys):
    engine = [sys.executable, str(Path(__file__).with_name("faulty_player.py")), "none"]
    broken = Player(name="lost", engine=engine, depth=1, explain=Settings(model=__file__))
    players = [PythonPlayer(name="sound", agent=first_move), broken]
    match = Match(game="chess", players=players, games=1, resign_below=0.05, resign_after=2, methods=["iyer"])
    result = play_match(match, tmp_path)
    (game,), moves = games_and_moves(tmp_path)
    assert (game["result"], game["termination"], len(game["moves"])) == ("1-0", "resignation", 4)
    assert [line["player"] for line in moves] == ["sound", "sound"] and result.unexplained == 2
    assert capsys.readouterr().err.count("the moves of lost cannot be explained") == 1


def test_agents_in_python_play_the_same_games_for_the_same_seed(tmp_path):
    def anything(board):
        return dict.fromkeys(board.moves, 0.0)

    players = [PythonPlayer(name=name, agent=anything, temperature=1) for name in "ab"]

    def moves(folder, **terms):
        match = Match(game="go", size=4, players=players, games=4, max_moves=12, methods=[], **terms)
        play_match(match, tmp_path / folder)
        return [game["moves"] for game in games_and_moves(tmp_path / folder)[0]]

    assert moves("one") == moves("two", concurrency=3) != moves("three", seed=1)


def test_repeated_games_are_counted_and_a_repetition_is_a_draw(tmp_path):
    def shuffle(board):
        return next(move for move in ("g1f3", "f3g1", "g8f6", "f6g8") if move in board.moves)

    players = [PythonPlayer(name=name, agent=shuffle) for name in "ab"]
    result = play_match(Match(game="chess", players=players, games=4, methods=[]), tmp_path)
    assert (result.terminations, result.repeated_games) == ({"repetition": 4}, 2)
    assert len(lines_of(tmp_path)[0]["moves"]) == 8


def test_a_mistake_is_a_lasting_gain_in_the_opponents_eyes():
    assert _mistakes([0.5, None, 0.8, None, 0.8, None, 0.8]) == [1]
    assert _mistakes([0.5, None, 0.8, None, 0.5, None, 0.5]) == []


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/match-*.toml")), ids=lambda path: path.name)
def test_the_example_configs_give_each_pair_its_own_opening(path):
    openings = Openings(load_match(path))
    assert len({openings.for_pair(pair) for pair in range(10)}) == 10


@pytest.mark.parametrize(
    ("terms", "player", "cause"),
    [
        ("games = 0", "depth = 1", "games must be between 1 and"),
        ("", "clok = 1", "player 2: unknown setting 'clok'; the nearest is 'clock'"),
        ("", "", "b: give it a clock"),
        ("", "clock = nan", "clock must be between"),
        ("", "depth = 1\noptions = { Hashh = 1 }", "has no option 'Hashh'"),
        ("", "depth = 1\nexplain = { engine = ['x'] }", "explain has no setting 'engine'"),
        ("komi = 7", "depth = 1", "settings of Go"),
        ("openings = 'mate.pgn'", "depth = 1", "game 1: no move is left"),
    ],
)
def test_a_bad_config_is_refused(terms, player, cause, stockfish, tmp_path):
    engine = f"engine = [{json.dumps(stockfish)}]"
    (tmp_path / "mate.pgn").write_text("1. f3 e5 2. g4 Qh4# 0-1")
    (config := tmp_path / "m.toml").write_text(
        f"game = 'chess'\n{terms}\n[[players]]\nname = 'a'\ndepth = 1\n{engine}\n"
        f"[[players]]\nname = 'b'\n{engine}\n{player}"
    )
    with pytest.raises(InputError, match=cause):
        play_match(load_match(config), tmp_path / "out")


@pytest.mark.parametrize(("games", "chance", "draws"), [(20, 0.5, 0.0), (20, 0.9, 0.0), (200, 0.6, 0.4)])
def test_the_interval_holds_the_true_score_about_95_times_in_100(games, chance, draws):
    luck, truth, held = random.Random(1), draws / 2 + (1 - draws) * chance, 0
    for _ in range(1000):
        points = [0.5 if luck.random() < draws else float(luck.random() < chance) for _ in range(games)]
        _, low, high = score_interval(points)
        held += low <= truth <= high
    assert 930 <= held <= 980
    assert (elo(0.5), elo(0.75), elo(1)) == (0, 190.8, None)
