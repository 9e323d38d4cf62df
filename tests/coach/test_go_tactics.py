"""A tactic or a shape of Go is named only where the rules confirm it."""

import pytest

from adapters.games.board import Board
from adapters.games.go.ladder_reading import turned_ladders
from adapters.games.go.shapes import shape
from adapters.games.go.words import Speaker, place_of
from benchmarks.quality_cases import ladder_cases
from tests.support.go_games import drawn, game

LADDER = "......... .......{}. ......... ......... ......... ......... .XO...... ..XX..... ........."
NET = "......... .......O. ......... ......... .X....... .X....... .XO{}..... ..XXX.... ........."


def texts(position, move):
    return [motif.text for motif in position.motifs(position.parse_move(move))]


def board(picture, to_move="black"):
    return drawn(picture, to_move=to_move).position()


def test_a_ladder_is_named_as_it_works_or_fails():
    working, broken = (board(LADDER.format(stone)) for stone in ".O")
    assert texts(working, "C4") == ["catches the white stone on C3 in a ladder"]
    assert texts(broken, "C4") == ["puts the white stone on C3 in atari, but the white stone on H8 breaks the ladder"]
    assert texts(working, "F6") == texts(working, "pass") == []


def test_running_from_a_ladder():
    doomed, saved = (board(LADDER.format(stone)) for stone in ".O")
    atari = doomed.parse_move("C4")
    assert texts(doomed.play(atari), "D3") == ["runs with the white stone on C3, but the ladder still catches it"]
    assert texts(saved.play(atari), "D3") == ["escapes a ladder thanks to the white stone on H8"]


def test_a_ladder_is_broken_from_afar_only_on_its_path():
    position = board(LADDER.format("."))
    position = position.play(position.parse_move("C4"))
    on_path, beside = (list(turned_ladders(position, position.parse_move(name))) for name in ("H8", "B8"))
    assert Speaker(position).say(*on_path) == "breaks the ladder against the white stone on C3" and not beside


def test_every_planted_breaker_is_found_by_the_rules(shared):
    for case in ladder_cases():
        motif = case.position.motifs(case.move)[0]
        assert motif.name == "ladder" and motif.points[0] in case.labels
        broken = Board(case.position).without(motif.points[0])
        assert broken.position.motifs(case.move)[0].name == "failed escape"


def test_captures_and_self_atari():
    position = board("OX.. ...O .... ....")
    assert texts(position, "A3") == ["captures the white stone on A4"]
    assert texts(position, "D4") == ["is itself in atari"]


def test_a_capture_comes_before_an_atari_on_more_stones():
    found = texts(board("XOOX. X.... XOX.. .X... ....."), "B4")
    assert found[:2] == ["captures the white stone on B3", "puts the 2 white stones at B5 in atari"]


@pytest.mark.parametrize(
    ("picture", "move", "expected"),
    [
        (
            "XOOX. X.... .OX.. .X... .....",
            "B4",
            "is a double atari on the 2 white stones at B5 and the white stone on B3",
        ),
        (".XO.. XO.O. .XO.. ..... .....", "C4", "takes the ko at B4"),
        (".XO.. X.XO. .XO.. ..... .....", "B4", "ends the ko by connecting the black stone on C4"),
        (NET.format("."), "D4", "catches the white stone on C3 in a net"),
        ("....... .XXXX.. XOOOOX. XO..OX. XXOOXX. ..OO...", "C3", None),
        ("XXXXX.. XOOOX.. XO..O.. XXXOO.. .......", "D3", "catches the 4 white stones at D4 in a snapback"),
    ],
)
def test_tactics(picture, move, expected):
    found = texts(board(picture), move)
    assert found[0] == expected if expected else not any("snapback" in text for text in found)


def test_a_net_with_a_hole_is_none():
    assert texts(board(NET.format(".").replace("..XXX", "..X..")), "D4") == []


def test_a_cut_and_the_ways_to_prevent_it():
    crossing = game(black="D5 D6", white="E5 D4 E6 C4")
    assert texts(crossing.position(), "E4")[0].startswith("cuts the 2 white stones at")
    white = crossing.then("pass").position()
    assert texts(white, "E4")[0].startswith("connects the 2 white stones at")
    assert texts(white, "F4") == ["protects the cutting point at E4"]
    assert texts(game(white="E5 D4", to_move="white").position(), "E4") == []  # A diagonal cannot be cut.


@pytest.mark.parametrize(
    ("moves", "move", "expected"),
    [
        ("", "D17", "takes the empty upper left corner"),
        ("Q16", "R17", "invades the upper right corner at the 3-3 point, under the black stone on Q16"),
        ("Q4", "R6", "approaches the black stone on Q4 in the lower right corner"),
        ("Q4 R6 pass", "O3", "is a double approach to the black stone on Q4 in the lower right corner"),
        ("C4 pass", "E3", "encloses the lower left corner with the black stone on C4"),
        ("Q4 R6", "R8", "pincers the white stone on R6"),
        ("K3 pass", "G3", "extends along the side from the black stone on K3"),
        ("K10", "K11", "attaches to the black stone on K10"),
        ("K10 K11", "L11", "is a hane against the white stone on K11"),
        ("K10 K11", "L10", "extends from the black stone on K10"),
        ("K3", "L4", "is a shoulder hit on the black stone on K3"),
        ("K4 pass", "K6", "jumps out from the black stone on K4"),
        ("", "K10", None),
    ],
)
def test_shapes(moves, move, expected):
    position = game(moves, size=(19, 19)).position()
    found = shape(position, position.parse_move(move))
    assert (found and Speaker(position).say(found)) == expected


def test_places_on_a_board_that_is_not_square():
    position = game(size=(19, 9)).position()
    found = [place_of(position.terms.grid, position.parse_move(name)) for name in ("A9", "K8", "T5", "K5", "R2")]
    assert found == [
        "in the upper left corner",
        "on the upper side",
        "on the right side",
        "in the centre",
        "in the lower right corner",
    ]
