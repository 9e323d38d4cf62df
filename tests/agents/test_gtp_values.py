from dataclasses import replace

import numpy as np
import pytest

from adapters.agents.engines.gtp import client as gtp_client
from adapters.agents.engines.gtp.board import board_commands
from adapters.games.go.board import NOWHERE
from adapters.games.go.position import GoPosition
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Request
from tests.agents.commands import ONLY_ANALYSIS, ONLY_GENMOVE, ONLY_LZ, wrapped
from tests.support.clients import Gtp
from tests.support.go_games import drawn, game, play_randomly

KO = "C4 D4 B3 E3 C2 D2 G7 C3 D3"
"""Black has just captured on D3, and White may not retake on C3."""
# Whoever plays D4 decides the game: it captures or saves three white stones.
ATARI = "....... ..XXX.. .XOOOX. ..X.X.. ....... .OO.OO. ......."


def policy(result):
    odds = np.exp(result.values - np.nanmax(result.values))
    return odds / np.nansum(odds)


def with_edits(position, step=1):
    return [position, *(edit.position for edit in position.edits(0)[::step] if edit.position)]


def test_gnu_go_gets_the_same_stones_and_the_same_legal_moves(gnugo_command):
    starts = [game(KO, size=(7, 7), rules="japanese")]
    starts += [play_randomly(game(size=(7, 7), rules="chinese"), 41 + seed, seed) for seed in range(6)]
    positions = [edited for start in starts for edited in with_edits(start.position())]
    assert sum(position.ko != NOWHERE for position in positions) > 20
    with Gtp(gnugo_command) as engine:
        engine.do("boardsize 7")
        for position in positions:
            engine.do(*board_commands(position, []))
            for code, colour in enumerate("bw", 1):
                stones = {position.move_name(point) for point, cell in enumerate(position.stones) if cell == code}
                assert set(engine.do(f"list_stones {colour}").split()) == stones
            legal = set(map(position.move_name, np.flatnonzero(position.legal[:-1])))
            assert set(engine.do(f"all_legal {position.mover}").split()) == legal


def test_a_remote_katago_sees_what_its_network_sees_here(driver, katago_command, small_network, tmp_path):
    remote, local = driver(wrapped(katago_command, tmp_path)), driver(model=small_network)
    games = [game("E5", rules=rules, black="C3 G7 C7", to_move="white", komi=0.5) for rules in ("chinese", "aga")]
    games += [game("pass", rules="aga-button"), game("D4 C3 E3", size=(9, 7), rules="ancient-area")]
    games += [play_randomly(game(rules="japanese", komi=6.5), length, 3) for length in (70, 71)]
    for position in (edited for history in games for edited in with_edits(history.position(), 9)):
        theirs, ours = (each.evaluate(Request(position)) for each in (remote, local))
        np.testing.assert_allclose(policy(theirs), policy(ours), atol=2e-4)
        assert (theirs.win, theirs.lead) == pytest.approx((ours.win, ours.lead), abs=2e-3)
        np.testing.assert_allclose(theirs.ownership, ours.ownership, atol=2e-3)


def test_symmetries_are_averaged_by_a_remote_katago_too(driver, katago_command, small_network, tmp_path):
    request = Request(game("E5 C3 D3").position())
    remote = driver(wrapped(katago_command, tmp_path), symmetries=True).evaluate(request)
    averaged, single = (driver(model=small_network, symmetries=on).evaluate(request) for on in (True, False))
    np.testing.assert_allclose(policy(remote), policy(averaged), atol=2e-3)
    assert np.nanmax(abs(policy(remote) - policy(single))) > 0.01


def test_a_white_stone_comes_first_so_that_no_handicap_is_seen():
    commands = board_commands(game(black="C3 G7 C7 G3", white="E5").position(), [])
    assert commands[1] == "play w E5" and commands[-1] == "komi 7.5"


def test_a_ban_that_no_capture_explains_is_refused():
    position = game("E5").position()
    with pytest.raises(InputError, match="ko ban cannot be set up"):
        board_commands(GoPosition(position.terms, position.stones, 0, (0,)), [])


@pytest.mark.parametrize(
    ("hide", "quirk", "command"),
    [
        ("", "", "kata-search_analyze_cancellable"),
        (ONLY_ANALYSIS, "", "kata-analyze"),
        (ONLY_LZ, "pachi", "lz-analyze"),
    ],
)
def test_a_search_is_for_the_side_to_move(driver, katago_command, tmp_path, hide, quirk, command):
    asked = driver(wrapped(katago_command, tmp_path, hide, quirk), values="search", visits=20)
    assert asked.evaluator.info.settings["command"] == command
    for mover in ("black", "white"):
        position = replace(drawn(ATARI, to_move=mover), komi=-30).position()
        result = asked.evaluate(Request(position))
        assert (np.isfinite(result.values) == position.legal).all()
        assert result.win == pytest.approx(int(mover == "black"), abs=0.1)
        assert np.nansum(np.exp(result.values)) == pytest.approx(1.1, abs=0.02)
        if command == "lz-analyze":
            assert result.ownership is None
        else:
            assert result.ownership[position.parse_move("D7")] * (1 if mover == "black" else -1) > 0.3
    ko = game(KO, size=(7, 7)).position()
    assert np.isnan(asked.evaluate(Request(ko)).values[ko.ko])


def test_katagos_point_of_view_does_not_matter(driver, katago_command):
    request = Request(game("E5", komi=20).position())
    usual, whites = (
        driver([*katago_command, "-override-config", f"reportAnalysisWinratesAs={side}"], values="search", visits=10)
        for side in ("SIDETOMOVE", "WHITE")
    )
    one, other = usual.evaluate(request), whites.evaluate(request)
    assert one.win > 0.9 and (other.win, other.lead) == pytest.approx((one.win, one.lead), abs=1e-4)
    np.testing.assert_array_equal(one.values, other.values)
    np.testing.assert_allclose(one.ownership, other.ownership, atol=1e-3)


def test_gnu_go_gives_a_critical_group_to_the_side_to_move(driver, gnugo_command):
    rows = "......... ......... ......... ......... ......... ......... OOOOOO... XXXXXO... X...XO..."
    asked, group, wall = driver(gnugo_command), 7 * 9, 6 * 9
    black, white = (asked.evaluate(Request(drawn(rows, to_move=mover).position())) for mover in ("black", "white"))
    assert (black.ownership[group], black.ownership[wall]) == (1, -1)
    assert (white.ownership[group], white.ownership[wall]) == (1, 1)


def test_gnu_gos_values_repeat_and_cover_every_move(driver, gnugo_command):
    position, other = drawn(ATARI).position(), game("D4 C3", size=(7, 7)).position()
    first, second = driver(gnugo_command), driver(gnugo_command)
    second.evaluate(Request(other))
    values = first.evaluate(Request(position)).values
    np.testing.assert_array_equal(values, second.evaluate(Request(position)).values)
    assert (np.isfinite(values) == position.legal).all() and np.nanmin(values) == 0 and len(set(values[values > 0])) > 2
    with Gtp(gnugo_command) as engine:
        engine.do("boardsize 7", *board_commands(position, []))
        assert position.move_name(first.best_move(position)) == engine.do("reg_genmove b")


def test_what_an_engine_cannot_be_told_is_a_failure_with_its_reason(driver, gnugo_command):
    asked, position = driver(gnugo_command), drawn(ATARI).position()
    banned = GoPosition(position.terms, position.stones, NOWHERE, (asked.best_move(position),))
    for refused, reason in [
        (game(size=(9, 7)).position(), "only on square boards"),
        (game(size=(21, 21)).position(), "refused `boardsize 21`"),
        (banned, "the rules forbid it"),
    ]:
        with pytest.raises(EvaluatorError, match=reason):
            asked.evaluate(Request(refused))
    assert asked.evaluate(Request(game("D4", size=(7, 7)).position())).line


@pytest.mark.parametrize(("quirk", "reason"), [("crash", "exited"), ("hang", "hung"), ("garble", "is not a point")])
def test_a_fault_costs_one_position(driver, gnugo_command, tmp_path, monkeypatch, quirk, reason):
    if quirk == "hang":
        monkeypatch.setattr(gtp_client, "SILENCE_SECONDS", 3)
    asked = driver(wrapped(gnugo_command, tmp_path, ONLY_GENMOVE, quirk))
    with pytest.raises(EvaluatorError, match=reason):
        asked.evaluate(Request(game("A1", size=(5, 5)).position()))
    values = asked.evaluate(Request(game("B2", size=(5, 5)).position())).values
    assert np.nansum(values > 0) == 1
