import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import boards

from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS
from adapters.games.go.steps import Move, Setup
from explain.errors import InputError
from tests.support.descriptions import go_position
from tests.support.go_games import drawn, game, play_randomly

KO = "D5 E5 E6 F6 E4 F4 A1 G5 F5"
"""Black has just taken the white stone on E5."""


def legal_names(position):
    return {position.move_name(move) for move in np.flatnonzero(position.legal)}


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(2, 7), st.lists(st.tuples(st.sampled_from(["black", "white"]), st.integers(0, 48)), min_size=30))
def test_captures_and_ko_points_agree_with_sgfmill(side, moves):
    theirs, steps = boards.Board(side), []
    for colour, number in moves:
        row, column = divmod(number % side**2, side)
        if theirs.get(row, column) is None:
            ko = theirs.play(row, column, colour[0])
            steps.append(Move(colour, row * side + column))
    position = GoHistory(side, side, steps=tuple(steps), to_move="white" if steps[-1].colour == "black" else "black")
    described = position.position().describe()
    symbols = {None: ".", "b": "X", "w": "O"}
    assert described["board"] == ["".join(symbols[theirs.get(y, x)] for x in range(side)) for y in range(side)]
    assert described["ko"] == (ko and f"{described['columns'][ko[1]]}{side - ko[0]}")


@pytest.mark.parametrize(
    ("rules", "flags"),
    [
        ("chinese", []),
        ("chinese-ogs", ["--positional-superko"]),
        ("new-zealand", ["--situational-superko", "--allow-suicide"]),
    ],
)
def test_legal_moves_agree_with_gnu_go(gnugo, rules, flags):
    script, expected = [], []
    for seed in range(12):
        history = play_randomly(game(size=(3 + seed % 3,) * 2, rules=rules), 80, seed, pass_rate=0)
        script += [f"boardsize {history.width}", "clear_board"]
        for ply in range(history.ply):
            position = history.at(ply).position()
            script += [f"1 all_legal {position.mover}", f"play {position.mover} {history.move_at(ply)}"]
            expected.append(legal_names(position) - {"pass"})
    done = subprocess.run([gnugo, "--mode", "gtp", *flags], input="\n".join(script), capture_output=True, text=True)
    assert [set(line.split()[1:]) for line in done.stdout.splitlines() if line.startswith("=1")] == expected


@pytest.mark.parametrize("rules", ["japanese", "new-zealand"])
def test_one_replay_gives_the_position_of_every_ply(rules):
    history = play_randomly(game(size=(4, 4), rules=rules), 40, seed=1)
    out_of_turn = Setup(empty=tuple(range(16))), Move("white", 5), Move("white", 6), Setup(black=(0,))
    history = replace(history, steps=(Setup(black=(3,)), Setup(empty=(3,)), *history.steps, *out_of_turn))
    expected = [history.at(ply).position() for ply in range(history.ply + 1)]
    assert [(each.key, each.past) for each in history.positions()] == [(each.key, each.past) for each in expected]


def test_a_ko_is_banned_for_one_move():
    with pytest.raises(InputError, match="E5 is illegal for white: it retakes a ko"):
        game(KO).position().parse_move("e5")
    assert "E5" in legal_names(game(f"{KO} J9 J1").position())


@pytest.mark.parametrize(("rules", "banned"), [("chinese", False), ("chinese-ogs", True), ("aga", True)])
def test_only_superko_outlasts_passes(rules, banned):
    position = game(f"{KO} pass pass", rules=rules).position()
    assert position.describe()["superko"] == ["E5"] * banned
    assert position.past.finished
    assert position.ending is None


@pytest.mark.parametrize(("rules", "allowed"), [("tromp-taylor", True), ("japanese", False)])
def test_suicide_of_several_stones_depends_on_the_rules(rules, allowed):
    position = drawn("X.O.O OOOO. .....", rules=rules).position()
    assert ("B3" in legal_names(position)) == allowed
    with pytest.raises(InputError, match="D3 is illegal for black: it is suicide"):
        position.parse_move("D3")
    assert position.play(1).describe()["board"][0] == "..O.O"


def test_replay_accepts_what_an_engine_accepted():
    assert game(f"{KO} E5").position().describe()["board"][4] == "...XO.O.."
    assert game("b:A1 b:B1 w:C1 w:D1").position().describe()["board"][8] == "XXOO....."


@pytest.mark.parametrize(
    ("history", "message"),
    [
        (game("E5 D4 D4"), r"move 3 \(black D4\) is on an occupied point"),
        (game(black="A1", white="A2 B1"), "the set-up has a chain without liberties at A1"),
        (GoHistory(2, 2, steps=(Move("black", 0), Setup(white=(1, 2)))), "set-up after move 1 has a chain without"),
        (GoHistory(steps=(Move("black", 400),)), "move 1 is off the board"),
        (GoHistory(steps=(Setup((361,)),)), "off the board"),
        (GoHistory(26, 19), "26x19"),
        (GoHistory(komi=float("nan")), "komi"),
    ],
)
def test_impossible_games_are_refused(history, message):
    with pytest.raises(InputError, match=message):
        history.position()


@pytest.mark.parametrize(
    ("history", "bonus"),
    [
        (game(rules="chinese", black="C3 G7 C7", to_move="white"), 3),
        (game("b:C3 b:G7 b:C7 w:E5 b:D4", rules="aga"), 2),
        (game("C3", rules="chinese"), 0),
        (game(black="C3 G7", to_move="white"), 0),
        (game("C3 pass G7", rules="japanese"), 2),
        (game("C3 G7 pass", rules="aga-button"), -0.5),
    ],
)
def test_what_white_gets_beside_the_komi(history, bonus):
    assert history.position().describe()["bonus"] == bonus


def test_the_key_hides_history_but_not_what_decides_the_game():
    key = game("C3 G7 C7 G3").position().key
    assert key == game("C7 G3 C3 G7").position().key == game(black="C3 C7", white="G3 G7").position().key
    others = [game("C3 G7 C7 G3 pass"), game("C3 G7 C7 G3", komi=6.5), game("C3 G7 C7 G3", rules="aga")]
    assert key not in {history.position().key for history in others}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_description_rebuilds_the_position(rules):
    for history in game(KO, rules=rules), game(f"{KO} pass pass", rules=rules), game("Z2", size=(25, 3), rules=rules):
        position = history.position()
        rebuilt = go_position(json.loads(json.dumps(position.describe())))
        assert rebuilt.key == position.key
        assert [edit.position.key for edit in rebuilt.edits(0) if edit.position] == [
            edit.position.key for edit in position.edits(0) if edit.position
        ]
