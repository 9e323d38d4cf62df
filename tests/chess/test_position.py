import json
import subprocess
import sys

import chess
import numpy as np
import pytest

from adapters.games.chess.history import ChessHistory
from adapters.games.chess.position import ChessPosition
from explain.errors import InputError

CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"


def test_a_history_imports_nothing_heavy_and_checks_nothing():
    script = (
        "import sys; from adapters.games.chess.history import ChessHistory as H; H('junk').then('x').at(0);"
        "print({'chess', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_a_history_steps_back_and_forth():
    history = ChessHistory().then("e2e4").then("c7c5")
    assert (history.game, history.ply, history.move_at(1)) == ("chess", 2, "c7c5")
    assert history.at(1).position().mover == "black"
    assert history.position().board.move_stack == []


@pytest.mark.parametrize(
    "history",
    [
        ChessHistory(moves=("e2e4", "0000", "e4e5", "d7d5", "e5d6", "e8d7", "d6c7", "a7a5", "c7b8q")),
        ChessHistory(CASTLES, ("e1h1", "a8a1", "f1a1"), chess960=True),
    ],
)
def test_one_replay_gives_the_position_of_every_ply(history):
    expected = [history.at(ply).position().key for ply in range(history.ply + 1)]
    assert [each.key for each in list(history.positions())] == expected


def test_same_board_sees_through_bare_fens_and_counters():
    played = ChessHistory(moves=("e2e4",))
    assert played.same_board(ChessHistory("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 7 9", chess960=True))
    assert not played.same_board(ChessHistory("rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b Kkq - 0 1"))
    assert not played.same_board(ChessHistory("junk"))


@pytest.mark.parametrize(
    ("moves", "message"),
    [
        ("e2e4 e7e5 e1e3", "White's move 2: e1e3 is illegal"),
        ("e2e4 x", "Black's move 1: 'x' is not a chess move"),
        ("e2e4 f7f6 d1h5 0000", "null move is illegal while Black is in check"),
    ],
)
def test_a_bad_move_is_named(moves, message):
    with pytest.raises(InputError, match=message):
        ChessHistory(moves=tuple(moves.split())).position()


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("4k3/8/8/8/8/8/8/K3R3 w - - 0 1", "Black is in check with White to move"),
        ("8/8/8/3kK3/8/8/8/8 w - - 0 1", "Black is in check"),
        ("8/8/8/8/8/8/8/K7 w - - 0 1", "Black has no king"),
        ("k7/8/8/8/8/8/8/K6K w - - 0 1", "White has 2 kings"),
        ("k6P/8/8/8/8/8/8/K7 w - - 0 1", "a pawn stands on h8"),
        ("k7/8/8/8/8/P7/PPPPPPPP/K7 w - - 0 1", "too many men"),
        ("k7/8/8/8/8/8/PPPPPPPP/KNNN4 w - - 0 1", "too many men"),
        ("rnbqkbnr/pppppppp/8/8/8/N7/PPPPPPPP/RNBQKBNR w - - 0 1", "too many men"),
        ("rnbqkbnr/pppppppp/pppppppp/8/8/PPPPPPPP/PPPPPPPP/RNBQKBNR w - - 0 1", "too many men"),
        ("k3r3/8/8/b7/8/5n2/8/4K3 w - - 0 1", "no move could have given"),
        ("k7/8/8/8/8/8/K7 w - - 0 1", "bad FEN"),
    ],
)
def test_boards_that_crash_engines_are_refused(fen, reason):
    with pytest.raises(InputError, match=reason):
        ChessHistory(fen).position()


@pytest.mark.parametrize(
    ("given", "repaired"),
    [
        ("4k3/8/8/8/8/8/8/R3K3 w KQkq - 0 1", "Q - 0 1"),
        ("4k3/8/8/8/8/8/8/4K3 w KQ - 0 1", "- - 0 1"),
        ("4k3/8/8/4P3/8/8/8/4K3 w - d6 0 1", "- - 0 1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d3 0 1", "- - 0 1"),
        ("4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1", "- d6 0 1"),
        ("4k3/8/8/8/8/8/8/4K3 w - - 99999 999999", "- - 150 9999"),
    ],
)
def test_stale_fields_are_repaired(given, repaired):
    assert ChessPosition.from_fen(given).fen.split(" ", 2)[2] == repaired


@pytest.mark.parametrize(
    ("fen", "ending"),
    [
        ("k7/1Q6/1K6/8/8/8/8/8 b", "checkmate"),
        ("k7/2Q5/1K6/8/8/8/8/8 b", "stalemate"),
        ("k7/8/1K6/8/8/8/8/8 b", None),
    ],
)
def test_only_a_position_without_moves_has_ended(fen, ending):
    position = ChessPosition.from_fen(fen)
    assert (position.ending and position.ending.reason) == ending
    assert position.legal.any() == (ending is None)


@pytest.mark.parametrize(("chess960", "name"), [(False, "e1g1"), (True, "e1h1")])
def test_every_spelling_of_castling_is_one_move(chess960, name):
    position = ChessPosition.from_fen(CASTLES, chess960=chess960)
    (move,) = {position.parse_move(text) for text in ("e1g1", "e1h1", "O-O", "0-0", "E1G1")}
    assert position.move_name(move) == name
    assert position.play(move).describe()["board"][7] == "R....RK."


def test_chess960_tells_a_king_step_from_castling():
    position = ChessPosition.from_fen("k7/8/8/8/8/8/8/5K1R w H - 0 1", chess960=True)
    assert position.move_name(position.parse_move("f1g1")) == "f1g1"
    assert position.move_name(position.parse_move("O-O")) == "f1h1"


@pytest.mark.parametrize(("text", "reason"), [("Nd2", "ambiguous"), ("a7a8", "illegal"), ("--", "null"), ("", "not a")])
def test_parse_move_gives_the_reason(text, reason):
    with pytest.raises(InputError, match=reason):
        ChessPosition.from_fen("7k/P7/8/8/8/8/8/KN3N2 w").parse_move(text)


def test_the_move_table_holds_every_legal_move():
    position = ChessPosition.from_fen("r3k2r/1P4P1/8/3pP3/8/2N2Q2/1B6/R3K2R w KQkq d6 0 1")
    names = {position.move_name(move) for move in np.flatnonzero(position.legal)}
    assert names == {move.uci() for move in chess.Board(position.fen).legal_moves}
    assert {"b7a8n", "e5d6", "e1c1"} <= names


def test_a_description_rebuilds_the_position():
    position = ChessPosition.from_fen("1r2k1r1/8/8/8/8/8/8/RR2K1R1 b Bg - 3 9", chess960=True)
    described = json.loads(json.dumps(position.describe()))
    assert (described["board"][0], described["to_move"], described["columns"][0]) == (".r..k.r.", "black", "a")
    assert ChessPosition.from_fen(described["fen"], chess960=described["chess960"]).key == position.key
