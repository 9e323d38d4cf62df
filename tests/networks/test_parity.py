"""Our evaluations against real KataGo's. Run with -s to see the largest errors."""

import numpy as np
import pytest

from tests.support import katago_oracle as oracle
from tests.support.go_games import game
from tests.support.katago_files import write_network
from tests.support.networks import evaluate


@pytest.fixture
def assert_agrees(katago, katago_config):
    def check(network, histories, positions=None):
        """Without `positions`, those of the histories are evaluated, with their history shown."""
        results = evaluate(network, positions or [each.position() for each in histories], history=not positions)
        errors = oracle.largest_errors(results, oracle.ask_katago(katago, katago_config, network, histories))
        print(f"{network.name}, {len(histories)} positions: {errors}")
        assert errors.policy < 1e-4
        assert errors.win < 1e-4
        assert errors.lead < 2e-3  # KataGo prints three decimals.
        assert errors.ownership < 5e-4  # It is kept in half precision.

    return check


@pytest.fixture(scope="module")
def few_histories():
    return list(oracle.random_histories(12, seed=2, sizes=[(7, 6), (9, 9)]))


def test_varied_positions(assert_agrees, small_network, shared):
    histories = [
        *oracle.random_histories(200, seed=1),
        *oracle.recorded_histories(shared / "data/games", seed=1),
        *oracle.ladder_histories(shared / "data/go-ladders.json"),
    ]
    positions = [history.position() for history in histories]
    assert sum(position.ko in position.bans for position in positions) >= 20
    assert any(set(position.bans) - {position.ko} for position in positions)
    assert any(position.past.finished for position in positions)
    assert_agrees(small_network, histories)


def test_irregular_games(assert_agrees, small_network):
    ko = "D5 E5 E6 F6 E4 F4 A1 G5 F5"
    games = [
        "b:C3 b:G7 b:C7 w:E5",
        "C3 pass G7 pass C7 E5",
        "C3 D3 b:G7 b:C7 w:E5",
        f"{ko} w:E5",
        f"{ko} w:E5 b:F5 w:E5 b:F5 w:E5",
        f"{ko} J9 b:J1 w:A9",
        "A2 A1 B2 J9 C1 B1",
        "E5 pass pass C3 G7",
        "E5 C3 pass pass pass",
        "E5 C3 pass pass pass pass D4",
    ]
    rule_sets = ["tromp-taylor", "chinese", "japanese", "aga-button"]
    assert_agrees(small_network, [game(moves, rules=rules) for moves in games for rules in rule_sets])


def test_edits_with_history_hidden(assert_agrees, small_network, shared):
    position = next(oracle.ladder_histories(shared / "data/go-ladders.json")).position()
    edited = [edit.position for edit in position.edits(0)[::5] if edit.position]
    assert_agrees(small_network, [oracle.as_set_up(each) for each in edited], edited)


def test_the_large_network(assert_agrees, large_network, shared):
    assert_agrees(large_network, list(oracle.recorded_histories(shared / "data/games", seed=3))[:4])


@pytest.mark.parametrize("version", range(8, 17))
def test_each_version(assert_agrees, few_histories, tmp_path, version):
    assert_agrees(write_network(tmp_path / f"v{version}.bin.gz", version, seed=version), few_histories)


@pytest.mark.parametrize("activation", ["RELU", "IDENTITY"])
def test_text_files_and_other_activations(assert_agrees, few_histories, tmp_path, activation):
    assert_agrees(write_network(tmp_path / "net.txt.gz", 14, activation=activation), few_histories)


@pytest.mark.parametrize(("name", "version"), [("net.bin.gz", 17), ("net.bin", 16), ("net.txt", 17)])
def test_the_same_weights_in_another_form(few_histories, tmp_path, name, version):
    positions = [history.position() for history in few_histories]
    expected = evaluate(write_network(tmp_path / "v16.bin.gz", 16), positions)
    found = evaluate(write_network(tmp_path / name, version), positions)
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_array_equal(ours.values, theirs.values)
        assert (ours.win, ours.lead) == (theirs.win, theirs.lead)


@pytest.mark.parametrize(
    ("history", "win", "lead", "top"),
    [
        (game(size=(19, 19)), 1 - 0.527430, -0.032, {"Q3": 0.089862, "R4": 0.088951}),
        (
            game("Q16 D4 Q3", size=(19, 19), rules="japanese", komi=6.5),
            0.483612 + 0.000097 / 2,
            0.181,
            {"D17": 0.342550, "C16": 0.292603},
        ),
        (
            game("E5 E4 D4 F5 E3 F4 F3 G4 G3 E6 D5", rules="chinese", komi=7),
            0.466603 + 0.000041 / 2,
            -0.008,
            {"D6": 0.870077, "F7": 0.039111},
        ),
    ],
)
def test_outputs_recorded_from_katago(small_network, history, win, lead, top):
    position = history.position()
    (result,) = evaluate(small_network, [position], history=True)
    policy = oracle.probabilities(result)
    assert {name: policy[position.parse_move(name)] for name in top} == pytest.approx(top, abs=1e-5)
    assert result.win == pytest.approx(win, abs=1e-5)
    assert result.lead == pytest.approx(lead, abs=1e-3)
