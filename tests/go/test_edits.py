import pytest
from sgfmill import boards

from adapters.games.go.coordinates import move_index
from adapters.games.go.steps import Move
from explain.errors import InputError
from tests.support.go_games import drawn, game, play_randomly

KO = "D5 E5 E6 F6 E4 F4 A1 G5 F5"


def edits_of(history):
    return {edit.point: edit for edit in history.position().edits(0)}


@pytest.mark.parametrize("seed", range(6))
def test_every_edit_agrees_with_sgfmill(seed):
    position = play_randomly(game(rules="japanese"), 60 + 7 * seed, seed).position()
    board = boards.Board(9)
    board.apply_setup(*([divmod(n, 9) for n in range(81) if position.stones[n] == c] for c in (1, 2)), [])
    edits = position.edits(40)
    assert sorted(move_index(edit.point, 9, 9) for edit in edits) == list(range(81))
    for edit in edits:
        point, expected = divmod(move_index(edit.point, 9, 9), 9), board.copy()
        assert edit.occupied == bool(board.get(*point))
        if edit.occupied:
            expected.apply_setup([], [], [point])
        else:
            expected.play(*point, "b" if position.mover == "white" else "w")
            if not expected.get(*point):
                assert (edit.position, edit.note) == (None, "suicide")
                continue
        stones = bytes([None, "b", "w"].index(expected.get(*divmod(n, 9))) for n in range(81))
        assert edit.position.stones == stones
        assert edit.position.terms == position.terms
        assert edit.changed[0] == edit.point
        assert set(edit.changed) == {position.move_name(n) for n in range(81) if stones[n] != position.stones[n]}


def test_notes_say_what_was_done():
    edits = edits_of(drawn("XX.X. OO.X. ...X."))
    assert edits["A3"].note == "remove the black stone"
    assert edits["A2"].note == "remove the white stone"
    assert edits["A1"].note == "white plays here"
    assert (edits["C3"].note, edits["C3"].changed) == ("white plays here and captures 2 stones", ("C3", "A3", "B3"))


def test_a_suicide_is_untested_even_where_the_rules_allow_it():
    assert edits_of(drawn("O.X XXX ...", rules="tromp-taylor"))["B3"].position is None


@pytest.mark.parametrize("moves", [KO, f"{KO} pass pass"], ids=["ko", "superko"])
def test_a_ban_lasts_while_its_stones_stand(moves):
    edits = edits_of(game(moves))
    lifted = {point for point, edit in edits.items() if not edit.position.bans}
    assert lifted == {"E5", "D5", "E6", "E4", "F5", "F6", "F4", "G5"}
    ko = move_index("E5", 9, 9)
    assert not edits["A1"].position.legal[ko]
    assert edits["D5"].position.legal[ko]


def test_an_edit_creates_no_ko():
    edit = edits_of(game("D5 E5 E6 F6 E4 F4 A1 G5 pass"))["F5"]
    assert edit.changed == ("F5", "E5")
    assert edit.position.legal[edit.position.parse_move("E5")]


def test_points_near_the_move_come_first():
    position = game("C3 G7").position()
    order = [edit.point for edit in position.edits(position.parse_move("D3"))]
    assert order[:2] == ["D3", "C3"]
    assert order.index("G7") < order.index("G6")
    assert len(position.edits(position.parse_move("pass"))) == 81


def test_several_changes_at_once():
    position = drawn("XX.O. OO.X. ...X.").position()
    assert position.chains() == [(0, 1), (3,), (5, 6), (8, 13)]
    assert position.edited(remove=(5, 6, 3)).describe()["board"] == ["XX...", "...X.", "...X."]
    edited = position.edited(add=[Move("black", 2), Move("black", 4)])
    assert edited.describe()["board"] == ["XXX.X", "OO.X.", "...X."]
    assert edited.mover == "black"
    assert position.edited(add=[Move("white", 7), Move("black", 2)]) is None
    with pytest.raises(InputError, match="A3 is occupied"):
        position.edited(add=[Move("white", 0)])
