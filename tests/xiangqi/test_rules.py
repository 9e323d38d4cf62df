"""The rules, the notation and the tactics."""

import json
import random

import pytest

from adapters.agents.engines.uci.lines import shifted
from adapters.games.game import game_named
from adapters.games.xiangqi import board
from adapters.games.xiangqi.coach import _fault
from adapters.games.xiangqi.history import START_FEN, XiangqiHistory
from adapters.games.xiangqi.notation import as_chinese, wxf
from adapters.games.xiangqi.parts import check_parts
from adapters.games.xiangqi.position import XiangqiPosition
from adapters.games.xiangqi.state import MOVE_INDEX
from explain.analysis import Option
from explain.errors import InputError

at = XiangqiPosition.from_fen


def perft(cells, red, depth):
    moves = list(board.legal_moves(cells, red))
    return len(moves) if depth == 1 else sum(perft(board.moved(cells, move), not red, depth - 1) for move in moves)


def test_perft():
    assert [perft(at(START_FEN).cells, True, depth) for depth in (1, 2, 3)] == [44, 1920, 79666]


@pytest.mark.parametrize("seed", range(3))
def test_random_games_have_pyffishs_moves_and_every_name_reads_back(pyffish, seed):
    position, dice = at(START_FEN), random.Random(seed)
    for _ in range(120):
        names = [shifted(position.move_name(MOVE_INDEX[move]), 1) for move in position.moves]
        assert sorted(names) == sorted(pyffish.legal_moves("xiangqi", position.fen, []))
        if position.ending:
            break
        for move in dice.sample(position.moves, min(3, len(position.moves))):
            name = wxf(position.cells, move)
            forms = [name, name.replace("=", "."), *(as_chinese(name, position.red, traditional=t) for t in (0, 1))]
            assert {position.parse_move(form) for form in forms} == {MOVE_INDEX[move]}
            if name[0].isalpha() and position.cells[move[0] % 9 :: 9].count(position.cells[move[0]]) == 1:
                theirs = shifted(position.move_name(MOVE_INDEX[move]), 1)
                assert name == pyffish.get_san("xiangqi", position.fen, theirs, False, pyffish.NOTATION_XIANGQI_WXF)
        position = position.after(move)


@pytest.mark.parametrize(
    ("words", "move"),
    [
        (["+R=8", "R+=8", "前车平八", "前俥平八"], "a5b5"),
        (["-R+1", "后车进一", "後車進一"], "a3a4"),
        (["+3+1", "前三进一"], "g7g8"),
        (["=3=4", "中兵平四", "二兵平四"], "g6f6"),
        (["-7=8", "后七平八"], "c5b5"),
    ],
)
def test_men_that_share_a_file(words, move):
    position = at("3k5/9/6P2/2P3P2/R1P3P2/9/R8/9/9/4K4 w")
    assert {position.move_name(position.parse_move(word)) for word in words} == {move}
    assert position.line_words([move]) == f"1.{words[0]}"


def test_a_name_that_two_men_fit_is_refused():
    with pytest.raises(InputError, match="ambiguous"):
        at("3k5/9/9/9/R8/9/R8/9/9/4K4 w").parse_move("R9=8")


def test_fens_in_other_dialects():
    assert at("rheakaehr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RHEAKAEHR r").fen == START_FEN


@pytest.mark.parametrize(
    ("fen", "reason"),
    [
        ("4k4/9/9/9/9/9/9/9/9/4K4 w", "face each other"),
        ("3k5/9/9/9/9/9/9/9/9/3RK4 w", "Black is in check with Red to move"),
        ("3k5/9/9/9/9/9/9/9/RRR6/4K4 w", "Red has 3 chariots"),
        ("3k5/9/9/9/9/9/1P7/9/9/4K4 w", "red soldier cannot stand on b3"),
        ("9/9/9/9/9/9/9/9/9/4K4 w", "Black has no general"),
        ("3k5/9/9/9/9/9/9/9/9/4KQ3 w", "no piece 'Q'"),
        ("3k5/9/9/9/9/9/9/9/9/4K3 w", "10 ranks of 9"),
        ("3k5/9/9/9/9/9/9/9/9/4K4", "whose move"),
    ],
)
def test_what_pikafish_would_exit_on_is_refused(fen, reason):
    with pytest.raises(InputError, match=reason):
        at(fen)


def test_stalemate_loses_and_so_does_perpetual_check():
    assert at("3k5/R8/9/9/9/9/9/9/9/4K4 b").ending[:2] == ("stalemate", 0)
    referee, cycle = game_named("xiangqi").referee, ("a8a9", "d9d8", "a9a8", "d8d9")
    checking = XiangqiHistory("3k5/R8/9/9/9/9/9/9/9/5K3 w - - 0 1", cycle * 2).position()
    assert referee.ending(checking, 2)[:2] == ("perpetual check", 0) and referee.ending(checking, 1) is None
    idling = XiangqiHistory(START_FEN, ("a0a1", "a9a8", "a1a0", "a8a9") * 2).position()
    assert referee.ending(idling, 2)[:2] == ("repetition", 0.5)


def test_gentle_edits_reach_the_men_that_cannot_be_removed(shared):
    rescued = 0
    for line in (shared / "data" / "xiangqi-mates.jsonl").read_text().splitlines()[:40]:
        position = at(json.loads(line)["fen"])
        move = int(position.legal.argmax())
        tested = {edit.point for edit in position.gentle_edits(move) if edit.position}
        rescued += sum("check" in edit.note and edit.point in tested for edit in position.edits(move))
        assert len(tested) >= 80
    assert rescued > 10


@pytest.mark.parametrize(
    ("fen", "move", "text"),
    [
        (
            "4k4/4a4/9/9/9/9/9/1C7/9/3K5 w",
            "b2e2",
            "gives check with the cannon on e2, with the advisor on e8 as its screen",
        ),
        ("4k4/9/9/9/9/2N6/9/4C4/9/3K5 w", "c4e5", "gives check by becoming the screen for the cannon on e2"),
        ("9/r3k4/9/9/3N5/9/9/9/9/3K5 w", "d5c7", "forks the general and the chariot on a8"),
        ("4k4/9/4n4/9/9/9/9/R8/9/3K5 w", "a2e2", "pins the horse on e7 to the general"),
        (
            "4k4/9/4n4/9/9/9/9/9/9/3K5 w",
            "d0e0",
            "pins the horse on e7: if it left the file, the generals would face each other",
        ),
        (
            "4k4/9/9/2n6/R8/3C5/9/9/9/3K5 w",
            "a5c5",
            "blocks the leg of the horse on c6, which no longer attacks the cannon on d4",
        ),
        (
            "2b1k4/R8/4c4/9/9/9/9/4R4/9/5K3 w",
            "a8d8",
            "blocks the eye of the elephant on c9, which no longer guards the cannon on e7",
        ),
        ("4k4/3R5/3N5/9/9/9/9/9/9/3K5 w", "d8a8", None),
    ],
)
def test_tactics(fen, move, text):
    position = at(fen)
    texts = [motif.text for motif in position.motifs(position.parse_move(move))]
    assert text in texts if text else not any("fork" in each or "pins" in each for each in texts)


@pytest.mark.parametrize(
    ("fen", "played", "better", "story"),
    [
        ("3aka1C1/4n4/4b4/9/9/9/9/9/9/3K5 b", "e7g9", "e8g9", []),
        ("4k4/9/9/8p/8P/9/9/9/9/3K5 b", "e9e8", "i6i5", ["1...P9+1 instead takes the soldier on i5."]),
    ],
)
def test_of_the_better_move_only_what_differs_is_told(fen, played, better, story):
    own, other = Option((played,), 0.0, lead=0.0), Option((better,), 0.3, lead=0.3)
    assert list(_fault(at(fen), own, other)) == story


def test_the_parts_of_a_mate():
    mated = at("3k5/9/9/3C5/9/3C5/9/9/9/4K4 b")
    assert mated.ending
    found = {(board.POINTS[part.point], part.name) for part in check_parts(mated)}
    assert found == {("d6", "screen"), ("e0", "facing generals")}
