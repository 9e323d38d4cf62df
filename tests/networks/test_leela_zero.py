"""Leela Zero's networks against the real program."""

import re
import subprocess

import numpy as np
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from explain.errors import EvaluatorError
from tests.support.go_games import game, play_randomly
from tests.support.katago_oracle import probabilities
from tests.support.leela_zero_files import write_network
from tests.support.networks import assert_refused, assert_same, evaluate


def heatmaps(leelaz, network, histories):
    """Thousandths of the policy, rounded down, and the mover's chance of winning."""
    commands = []
    for history in histories:
        plays = [f"play {history.at(ply).to_move} {history.move_at(ply)}" for ply in range(history.ply)]
        commands += ["clear_board", *plays, "heatmap 0"]
    command = [leelaz, "--gtp", "--cpu-only", "-t", "1", "-w", network]
    script = "\n".join([*commands, "quit\n"])
    done = subprocess.run(command, input=script, capture_output=True, text=True, cwd=network.parent, timeout=100)
    for rows, passing, win in re.findall(r"((?:^(?: *\d+){19} *\n){19})pass: (\d+)\nwinrate: (\S+)", done.stderr, re.M):
        yield np.array([*rows.split(), passing], float), float(win)


@pytest.mark.parametrize("version", [1, 2])
def test_against_leelaz(program, tmp_path, monkeypatch, version):
    monkeypatch.setenv("HOME", str(tmp_path))
    network = write_network(tmp_path / "weights.gz", version)
    histories = [play_randomly(game(size=(19, 19), rules="chinese"), n, seed=n, pass_rate=0) for n in (0, 3, 40, 151)]
    histories.append(
        histories[2].then("pass").then(histories[2].position().move_name(np.argmax(histories[2].position().legal)))
    )
    results = evaluate(network, [history.position() for history in histories], history=True)
    for result, (thousandths, win) in zip(results, heatmaps(program("leelaz"), network, histories), strict=True):
        legal = np.isfinite(result.values)
        ours, theirs = probabilities(result)[legal], thousandths[legal]
        # Leela Zero's shares include the illegal moves, so one common factor must bring all of ours into its steps.
        assert (theirs / ours).max() <= ((theirs + 1) / ours).min() * (1 + 1e-4)
        assert len(set(theirs)) > 5
        assert result.win == pytest.approx(win, abs=1e-5)
        assert 0.02 < win < 0.98


def test_a_network_has_one_board_size(tmp_path):
    network = write_network(tmp_path / "weights.txt", side=9)
    assert np.isfinite(evaluate(network, [game().position()])[0].values).sum() == 82
    with pytest.raises(EvaluatorError, match="plays only on 9x9, and the board is 13x13"):
        evaluate(network, [game(size=(13, 13)).position()])


def test_windows_line_ends(tmp_path):
    network, copy = write_network(tmp_path / "weights.txt", side=9), tmp_path / "copy.txt"
    copy.write_bytes(network.read_bytes().replace(b"\n", b" \r\n") + b"\r\n\r\n")
    assert_same(evaluate(copy, [game("C3").position()]), evaluate(network, [game("C3").position()]))


def test_the_planes_of_alphago_zero():
    position = game("A9 B9 C9").position()
    shown, hidden = (ENCODINGS["alphago-zero"].encode([position], history=h)["planes"][0] for h in (True, False))
    assert shown[:8, 0, :3].tolist() == [
        [0, 1, 0],
        [1, 0, 1],
        [0, 1, 0],
        [1, 0, 0],
        [0] * 3,
        [1, 0, 0],
        [0] * 3,
        [0] * 3,
    ]
    assert shown.sum() == 6
    assert np.array_equal(hidden[:16], np.tile(shown[:2], (8, 1, 1)))
    assert ENCODINGS["alphago-zero"].encode([game().position()])["planes"][0, 16].all()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [b"3", *lines[1:]], "format 3 is too new"),
        (lambda lines: lines[:1] + lines[1:][:-1], "truncated"),
        (lambda lines: lines[:-8], "truncated"),
        (lambda lines: [*lines[:-1], b"0.5x"], "in place of a number"),
        (lambda lines: [*lines[:-1], b"1e99"], "not finite"),
        (lambda lines: [*lines[:-1], b"1 2"], "2 numbers where 1"),
    ],
)
def test_damaged_or_too_new(tmp_path, damage, cause):
    network = write_network(tmp_path / "weights.txt", side=5)
    network.write_bytes(b"\n".join(damage(network.read_bytes().split(b"\n"))))
    assert_refused(network, cause)
