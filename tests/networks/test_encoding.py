from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from adapters.games.go import ladders
from tests.support.go_games import drawn, game, play_randomly
from tests.support.katago_oracle import ladder_histories

CODEC = ENCODINGS["katago"]


def marked(history, plane, codec=CODEC):
    position = history.position()
    planes = codec.encode([position], history=False)["planes"][0]
    return {position.move_name(point) for point in np.flatnonzero(planes[plane])}


def test_a_ladder_and_its_breaker():
    working = game(black="E5 D4 F4 D3", white="E4 A9")
    assert marked(working, 14) == marked(working, 15) == marked(working, 16) == {"E4", "A9"}
    assert marked(working, 17) == {"B9", "A8"}
    assert marked(game(black="E5 D4 F4 D3", white="E4 A9 G2"), 14) == {"A9"}


@pytest.mark.parametrize(("rules", "territory"), [("chinese", {"F6", "G6", "F5"}), ("stone-scoring", set())])
def test_area(rules, territory):
    black, white = "B6 D6 A5 B5 C5 D5 A2 B2 C2 C1", "E6 E5 G5 A4 B4 C4 D4 E4 F4 B1"
    history = game(size=(7, 6), rules=rules, black=black, white=white)
    assert marked(history, 18) == {*black.split(), "A6", "C6"}
    assert marked(history, 19) == {*white.split(), *territory}


def test_a_network_can_ask_for_area_as_if_suicide_were_legal():
    # Only by a suicide could White fill the eye in the corner, for A5 touches no black stone.
    picture = "OOX.X O.XXX XXX.. ..... ....O"
    asking = ENCODINGS["katago-suicide"]
    assert "A5" in marked(drawn(picture, rules="chinese"), 18)
    assert "A5" not in marked(drawn(picture, rules="tromp-taylor"), 18)
    assert "A5" not in marked(drawn(picture, rules="chinese"), 18, asking)


def test_hidden_history_leaves_no_trace():
    played = CODEC.encode([game("C3 G7 pass").position()], history=False)
    set_up = CODEC.encode([game(black="C3", white="G7", to_move="white").position()], history=False)
    for name in played:
        np.testing.assert_array_equal(played[name], set_up[name])


def test_remembered_ladders_change_no_plane(shared):
    histories = list(ladder_histories(shared / "data/go-ladders.json"))[:6]
    histories += [play_randomly(game(size=(19, 19)), 250, seed) for seed in range(3)]
    memory = ladders.SCRATCH.record["setting"]
    for history in histories:
        positions = [edit.position for edit in history.position().edits(0) if edit.position]
        together = CODEC.encode(positions, history=False)["planes"]
        assert memory.any()
        for position, planes in zip(positions, together, strict=True):
            memory[:] = 0
            assert np.array_equal(CODEC.encode([position], history=False)["planes"][0], planes)


def test_threads_do_not_share_a_board():
    def encode(side):
        position = play_randomly(game(size=(side, side)), side * side // 2, side).position()
        return CODEC.encode([edit.position for edit in position.edits(0) if edit.position], history=False)["planes"]

    sides = [25, 9, 19, 13] * 2
    with ThreadPoolExecutor(4) as pool:
        for side, planes in zip(sides, pool.map(encode, sides), strict=True):
            assert np.array_equal(planes, encode(side))
