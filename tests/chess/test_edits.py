import random
from pathlib import Path

import chess
import numpy as np
import pytest

from adapters.agents.agent import Agent
from adapters.agents.engines.protocols import open_pool
from adapters.games.chess.edits import make_edit
from adapters.games.chess.position import ChessPosition
from adapters.support.processes import EngineCommand
from explain.evaluation import Request, Result


def edits_of(fen):
    position = ChessPosition.from_fen(fen)
    return {edit.point: edit for edit in position.edits(int(position.legal.argmax()))}


def random_positions(games, seed):
    """Half are Chess960. Each game gives some positions at random, and those with an en passant right."""
    chance = random.Random(seed)
    for game in range(games):
        board = chess.Board.from_chess960_pos(chance.randrange(960)) if game % 2 else chess.Board()
        while board.ply() < 160 and (moves := list(board.legal_moves)):
            if chance.random() < 0.03 or board.has_legal_en_passant():
                yield ChessPosition.from_fen(board.shredder_fen(), chess960=board.chess960)
            board.push(chance.choice(moves))


def assert_safe(fen, chess960):
    """The rules that engines rely on, checked on the text that they get."""
    men, _, castling, passant, *_ = fen.split()
    board = chess.Board(fen, chess960=chess960)
    for side in ("PNBRQK", "pnbrqk"):
        pawns, knights, bishops, rooks, queens, kings = map(men.count, side)
        surplus = sum(max(0, count - 2) for count in (knights, bishops, rooks)) + max(0, queens - 1)
        assert kings == 1 and pawns + surplus <= 8
    assert len(board.piece_map()) <= 32
    assert not board.pawns & chess.BB_BACKRANKS
    assert not board.is_attacked_by(board.turn, board.king(not board.turn))
    assert len(castling.strip("-")) == chess.popcount(board.castling_rights & board.rooks)
    assert passant == "-" or board.has_legal_en_passant()
    assert board.is_valid() and any(board.legal_moves)


def test_no_edit_of_a_random_position_is_unsafe():
    tested = 0
    for position in random_positions(40, seed=1):
        before = position.board
        edits = position.edits(int(position.legal.argmax()))
        assert sorted(edit.point for edit in edits) == sorted(chess.SQUARE_NAMES)
        for edit in edits:
            assert edit.note and edit.occupied == bool(before.piece_at(chess.parse_square(edit.point)))
            if edit.position:
                tested += 1
                after = edit.position.board
                assert_safe(edit.position.fen, before.chess960)
                differing = {chess.square_name(s) for s in chess.SQUARES if before.piece_at(s) != after.piece_at(s)}
                assert differing == set(edit.changed) and edit.changed[0] == edit.point
                assert after.turn == before.turn and after.ep_square in (None, before.ep_square)
                assert not after.castling_rights & ~before.castling_rights
    assert tested > 5000


@pytest.mark.parametrize(("name", "games"), [("stockfish", 3), ("ethereal-chess", 3), ("toga2", 1)])
def test_engines_answer_every_edit(program, name, games):
    edited = [
        edit.position
        for position in random_positions(games, seed=2)
        for edit in position.edits(int(position.legal.argmax()))
        if edit.position
    ]
    pool = open_pool(Agent("chess", EngineCommand((program(name),), Path.cwd()), depth=2, processes=2))
    try:
        results = list(pool.evaluate([Request(position, top=1, effort=0.1) for position in edited], lambda: False))
    finally:
        pool.close()
    assert len(results) == len(edited) > 100
    assert [result for result in results if not isinstance(result, Result)] == []
    assert all(np.isfinite(result.values).any() for result in results)


def test_the_opponent_adds_a_pawn_or_on_the_edge_a_knight():
    edits = edits_of("4k3/8/8/8/8/8/4P3/4K3 w")
    assert (edits["c5"].note, edits["a1"].note) == ("add a black pawn", "add a black knight")
    assert (edits["e2"].note, edits["e2"].position.fen) == ("remove the white pawn", "4k3/8/8/8/8/8/8/4K3 w - - 0 1")
    assert edits["e1"].position is None and "king" in edits["e1"].note


def test_with_full_material_the_cheapest_man_moves_there():
    edits = edits_of(chess.STARTING_FEN)
    assert (edits["f6"].note, edits["f6"].changed) == ("move the black pawn from f7", ("f6", "f7"))
    assert edits["e4"].position is None and "none can get there" in edits["e4"].note


def test_a_pinned_man_does_not_move_and_a_rook_that_does_loses_its_right():
    edits = edits_of("rn2k2r/pppppppp/8/1B6/8/8/8/4K3 w kq")
    assert edits["c6"].note == "move the black pawn from c7"
    assert edits["d6"].position is None
    edits = edits_of("rnn1k2r/pppppppp/8/8/8/8/8/4K3 w kq")
    assert edits["g8"].position.fen.split()[:3] == ["rnn1k1r1/pppppppp/8/8/8/8/8/4K3", "w", "q"]


@pytest.mark.parametrize(
    ("fen", "point", "reason"),
    [
        ("4k3/4n3/8/8/8/8/8/K3R3 w", "e7", "Black is in check with White to move"),
        ("k7/8/8/8/8/8/6PP/r4B1K w", "f1", "checkmate"),
        ("k7/8/8/8/8/6q1/P7/7K w", "a2", "stalemate"),
        ("k7/8/8/8/8/6q1/P7/7K w", "a3", "stalemate"),
    ],
)
def test_an_edit_that_is_invalid_or_ends_the_game_is_untested(fen, point, reason):
    edit = edits_of(fen)[point]
    assert (edit.position, edit.note) == (None, reason)


def test_en_passant_lasts_while_its_pawns_stand_and_is_never_created():
    edits = edits_of("4k3/7p/8/3pP3/8/8/8/4K3 w - d6")
    assert [edits[point].position.fen.split()[3] for point in ("h7", "d5", "e5", "d6")] == ["d6", "-", "-", "-"]
    assert edits_of("k3r3/8/8/3pP3/8/8/8/4K3 w - d6")["e8"].position.fen.split()[3] == "-"


def test_the_squares_of_the_move_come_first():
    position = ChessPosition.from_fen("k2r4/8/8/3p4/8/8/P7/3R3K w")
    points = [edit.point for edit in position.edits(position.parse_move("Rxd5"))]
    assert set(points[:5]) == {"d1", "d2", "d3", "d4", "d5"} and points[5] == "d8"


def test_any_change_can_be_made_safe():
    position = ChessPosition.from_fen("r3k2r/8/8/8/8/8/8/R3K2R w HAha", chess960=True)
    king = chess.Piece.from_symbol("K")
    moved = make_edit(position, {chess.E1: None, chess.D1: king}, "move the king")
    assert (moved.changed, moved.occupied, moved.position.fen.split()[2]) == (("e1", "d1"), True, "ha")
    assert make_edit(position, {chess.A1: None, chess.H8: None}, "").position.fen.split()[2] == "Ha"
    assert make_edit(position, {chess.E1: None, chess.E7: king}, "").position is None
