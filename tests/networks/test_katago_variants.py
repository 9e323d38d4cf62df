"""Transformers, human-style networks and symmetries."""

from functools import partial

import numpy as np
import pytest

from adapters.agents.networks import runtime
from adapters.agents.networks.evaluator import open_network
from adapters.agents.networks.graph import Graph
from adapters.agents.networks.graph_cache import Model
from adapters.agents.networks.katago import builder, reader
from adapters.agents.networks.model_file import unpacked
from explain.errors import EvaluatorError
from tests.support import katago_files, leela_zero_files
from tests.support import katago_oracle as oracle
from tests.support.go_games import drawn, game
from tests.support.katago_files import GROUPS, HEADS, KEY_SIZE, ROTATION_BASE, Shape, write_network
from tests.support.networks import assert_refused, assert_same, evaluate
from tests.support.resources import KATAGO_CONFIG

HUMAN = (1, 0, 0, 0, 0, 0, 0, 0)


def test_a_real_transformer_gives_what_katago_1_17_does(shared):
    position = game("Q16 D4 Q3", size=(19, 19), rules="japanese", komi=6.5).position()
    (result,) = evaluate(next((shared / "models").glob("b7c96h3tfrs*")), [position], history=True)
    policy = oracle.probabilities(result)[[position.parse_move("D16"), position.parse_move("D17")]]
    assert [*policy, result.win] == pytest.approx([0.512243, 0.253533, 0.559415 + 0.001490 / 2], abs=1e-5)
    assert result.lead == pytest.approx(0.333, abs=1e-3)


def plain_trunk(arrays, shape, values, width, height):
    """One attention and one feed-forward block, point by point, for planes that are zero but for the first point."""
    take, channels = partial(next, iter(arrays)), shape.channels
    points = [(x, y) for y in range(height) for x in range(width)]
    kernel, bias = take().reshape(3, 3, 22, channels)[:, :, 0], values @ take().reshape(19, channels)
    tokens = np.array([bias + (kernel[1 - y, 1 - x] if x < 2 and y < 2 else 0) for x, y in points])

    def rms(x, axis=-1):
        return x / np.sqrt(np.mean(x * x, axis, keepdims=True) + 0.001)

    normed = rms(tokens) * take()
    query, key, value = (
        (normed @ take().reshape(channels, -1)).reshape(len(points), count, -1) for count in (HEADS, GROUPS, GROUPS)
    )
    output = take().reshape(-1, channels)
    learned = take().reshape(GROUPS, -1, 2) if shape.rotation == "learned" else None
    speeds = ROTATION_BASE ** (-4 * np.arange(KEY_SIZE // 4) / KEY_SIZE) * bool(shape.rotation)
    mixed = []
    for head in range(HEADS):
        group = head // (HEADS // GROUPS)
        angles = [[*y * speeds, *x * speeds] if learned is None else learned[group] @ (x, y) for x, y in points]
        q, k = ((v[:, ::2] + 1j * v[:, 1::2]) * np.exp(1j * np.array(angles)) for v in (query[:, head], key[:, group]))
        odds = np.exp((q @ k.conj().T).real / KEY_SIZE**0.5)
        mixed.append(odds / odds.sum(1, keepdims=True) @ value[:, group])
    tokens = tokens + np.hstack(mixed) @ output
    normed = rms(tokens) * take()
    hidden, gate = (normed @ take().reshape(channels, -1) for _ in range(2))
    tokens = tokens + (hidden / (1 + np.exp(-hidden)) * gate) @ take().reshape(-1, channels)
    tokens = rms(tokens, None if shape.rms_norm == "board" else -1) * take() + take()
    return (tokens / (1 + np.exp(-tokens))).T.reshape(channels, height, width)


@pytest.mark.parametrize(("rotation", "rms_norm"), [("fixed", "point"), ("learned", "board"), (None, "point")])
def test_transformer_blocks_against_plain_arithmetic(tmp_path, rotation, rms_norm):
    """KataGo 1.16 cannot load these."""
    shape, arrays = Shape(blocks=("attention", "ffn"), rotation=rotation, rms_norm=rms_norm), []
    with unpacked(write_network(tmp_path / "net.bin", 15, shape, activation="SILU", arrays=arrays)) as content:
        trunk = reader.read_network(content).trunk
    graph = Graph(4, 3)
    graph.output("trunk", builder._trunk(graph, trunk), shape.channels, 3, 4)
    planes, values = np.zeros((1, 22, 3, 4), np.float32), np.linspace(-0.2, 0.2, 19, dtype=np.float32)
    planes[0, 0, 0, 0] = 1
    session = runtime.Runtime(Model(graph.serialise(), graph.work), [runtime.CPU])
    found = session.run({"planes": planes, "globals": values[None]})["trunk"][0]
    np.testing.assert_allclose(found, plain_trunk(arrays, shape, values, 4, 3), atol=2e-5)


def test_transformer_blocks_among_others_in_a_text_file(tmp_path):
    shape = Shape(blocks=("ordinary", ("attention", "ffn"), "attention", "gpool"), rotation="learned")
    positions = [game("C3", size=size).position() for size in ((9, 9), (5, 7))]
    binary, text = (evaluate(write_network(tmp_path / name, 17, shape), positions) for name in ("a.bin", "a.txt.gz"))
    assert_same(text, binary)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [(b"\n4\n2\n8\n", b"\n4\n3\n8\n", "4 heads of size 8 in 3 groups"), (b"\n16\n12\n1\n", b"\n16\n12\n0\n", "gate")],
)
def test_unusable_transformer_blocks(tmp_path, old, new, cause):
    path = write_network(tmp_path / "net.bin", 17, Shape(blocks=("attention", "ffn")))
    path.write_bytes(path.read_bytes().replace(old, new, 1))
    assert_refused(path, cause)


@pytest.mark.parametrize("profile", ["rank_5k", "rank_20k_9d", "preaz_1d", "proyear_1850", "proyear_2023"])
def test_human_style_networks_against_katago(katago, tmp_path, profile):
    network, config = write_network(tmp_path / "human.bin.gz", 15, options=HUMAN), tmp_path / "gtp.cfg"
    config.write_text(f"{KATAGO_CONFIG}humanSLProfile = {profile}\n")
    histories = [game("C3"), game("C3 G7", rules="japanese"), game("B2", size=(7, 6))]
    results = evaluate(network, [each.position() for each in histories], history=True, profile=profile)
    errors = oracle.largest_errors(results, oracle.ask_katago(katago, config, network, histories))
    print(profile, errors)
    assert max(errors.policy, errors.win) < 1e-5


def test_a_profile_is_needed_and_recorded(tmp_path):
    human, plain = write_network(tmp_path / "human.bin", 15, options=HUMAN), write_network(tmp_path / "plain.bin", 15)
    opened = partial(open_network, game="go", device="cpu", kind="network")
    info = opened(human, profile="rank_3d").info
    assert (info.name, info.settings["profile"]) == ("random-b3c16 (rank_3d)", "rank_3d")
    assert "profile" not in opened(plain, profile="rank_3d").info.settings
    with pytest.raises(EvaluatorError, match="needs a profile"):
        opened(human)
    for profile in ("rank_21k", "rank_", "proyear_2024", "5k"):
        with pytest.raises(EvaluatorError, match="unknown profile"):
            opened(human, profile=profile)


def test_symmetries_average_katagos_eight(katago, katago_config, small_network):
    history = game("E5 E4 D4 F5 E3 C7")
    answers = [next(oracle.ask_katago(katago, katago_config, small_network, [history], n)) for n in range(8)]
    policies, wins, leads, owners = zip(*answers, strict=True)
    (result,) = evaluate(small_network, [history.position()], history=True, symmetries=True)
    likely = np.min(policies, axis=0) > 1e-3  # KataGo prints six decimals.
    assert likely.sum() > 3
    assert np.ptp(result.values[likely] - np.log(np.array(policies)[:, likely]).mean(axis=0)) < 2e-3
    assert (result.win, result.lead) == pytest.approx((np.mean(wins), np.mean(leads)), abs=1e-3)
    np.testing.assert_allclose(result.ownership, np.mean(owners, axis=0), atol=1e-3)


@pytest.mark.parametrize(
    ("write", "picture", "turn"),
    [
        (partial(leela_zero_files.write_network, side=4), "XO.. .X.. ...O ....", np.rot90),
        (partial(katago_files.write_network, version=15), "XO... .X... ...O.", np.flipud),
    ],
)
def test_with_symmetries_a_turned_board_gets_turned_values(tmp_path, write, picture, turn):
    network, cells = write(tmp_path / "net"), np.array([list(row) for row in picture.split()])
    positions = [drawn(" ".join(map("".join, each))).position() for each in (cells, turn(cells))]

    def difference(**options):
        first, second = (result.values[:-1].reshape(cells.shape) for result in evaluate(network, positions, **options))
        return np.nanmax(abs(turn(first) - second))

    assert difference(symmetries=True) < 1e-5 < 0.01 < difference()
