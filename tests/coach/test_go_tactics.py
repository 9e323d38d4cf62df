"""A tactic is named only where the rules confirm it."""

from benchmarks.quality_cases import ladder_cases, without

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
