"""A tactic is named only where the rules confirm it."""

import pytest

from adapters.games.chess.position import ChessPosition
from benchmarks.quality_cases import ladder_cases, read_set, without

LADDER = """
    . . . . . . . . .
    . . . . . . . {} .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . . . . . . . . .
    . X O . . . . . .
    . . X X . . . . .
    . . . . . . . . .
"""


def texts(position, move):
    return [motif.text for motif in position.motifs(position.parse_move(move))]


def test_a_ladder_is_named_only_if_it_works(go):
    assert texts(go(LADDER.format(".")), "C4") == ["catches the white stone on C3 in a ladder"]
    assert texts(go(LADDER.format("O")), "C4") == ["puts the white stone on C3 in atari"]
    assert texts(go(LADDER.format(".")), "F6") == texts(go(LADDER.format(".")), "pass") == []


def test_running_from_a_ladder(go):
    doomed, saved = (go(LADDER.format(stone)) for stone in ".O")
    atari = doomed.parse_move("C4")
    assert texts(doomed.play(atari), "D3") == ["runs with the white stone on C3, but the ladder still catches it"]
    assert texts(saved.play(atari), "D3") == ["escapes a ladder thanks to the white stone on H8"]


def test_captures_and_self_atari(go):
    position = go("O X . .\n. . . O\n. . . .\n. . . .")
    assert texts(position, "A3") == ["captures the white stone on A4"]
    assert texts(position, "D4") == ["is itself in atari"]


def test_every_planted_breaker_is_found_by_the_rules(shared):
    for case in ladder_cases():
        motif = case.position.motifs(case.move)[0]
        assert motif.name == "ladder" and motif.points[0] in case.labels
        broken = without(case, [motif.points[0]])
        assert "still catches" in broken.position.motifs(case.move)[0].text


@pytest.mark.parametrize(
    ("fen", "move", "expected"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7", ["forks the black king on e8 and the black rook on a8"]),
        ("r3k3/8/8/3N4/8/6b1/8/7K w", "Nc7", []),
        ("4k3/3n4/8/8/8/8/8/4KB2 w", "Bb5", ["pins the black knight on d7 to the black king on e8"]),
        ("4k3/3n4/p7/8/8/8/8/4KB2 w", "Bb5", []),
        ("8/8/3k2q1/8/8/8/8/R3K3 w", "Ra6", ["skewers the black king on d6 and the black queen on g6"]),
        ("6k1/5ppp/8/8/8/8/8/K1R5 w", "Rd1", ["threatens mate with d1d8"]),
        ("6k1/5pp1/7p/8/8/8/8/K1R5 w", "Rd1", []),
        ("4k3/8/8/8/4N3/8/8/K3R3 w", "Nf6", ["gives double check"]),
        ("4k3/4p3/3n4/2B5/8/8/8/K3R3 w", "Bxd6", ["relies on a pin: the black pawn on e7 cannot take"]),
    ],
)
def test_chess_tactics_and_their_near_misses(fen, move, expected):
    found = texts(ChessPosition.from_fen(fen), move)
    assert [text for text in found if not text.startswith("takes")] == expected


def test_the_themes_of_real_puzzles_are_found(shared):
    found = {theme: [] for theme in ("mate", "fork", "skewer", "pin")}
    for puzzle in read_set("chess-tactics"):
        position, names = ChessPosition.from_fen(puzzle["fen"]), set()
        for ply, move in enumerate(puzzle["line"]):
            names |= {motif.name for motif in position.motifs(position.parse_move(move)) if ply % 2 == 0}
            position = position.play(position.parse_move(move))
        assert ("mate" in names) == ("mate" in puzzle["themes"])
        for theme in set(puzzle["themes"]) & set(found):
            found[theme].append(theme in names)
    shares = {theme: sum(hits) / len(hits) for theme, hits in found.items()}
    assert shares["fork"] >= 0.9 and shares["skewer"] >= 0.7 and shares["pin"] >= 0.5
