"""lc0 networks against lc0's own evaluator. Run with -s to see the largest errors."""

import gzip
import hashlib
import random
from dataclasses import replace

import chess
import numpy as np
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.lc0 import moves
from adapters.agents.networks.lc0.encoding import encoding_name
from adapters.agents.networks.lc0.input_formats import INPUT_FORMATS
from adapters.games.chess.position import ChessPosition
from tests.support.lc0_files import DESIGNS, encoded, network_message, write_message, write_network
from tests.support.networks import assert_refused, assert_same, evaluate

FENS = [
    "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R w KQkq - 3 20",
    "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b Qk - 0 20",
    "rnbqkbnr/ppp1pppp/8/8/3pP3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 3",
    "4k3/8/8/pP6/8/8/8/1K6 w - a6 0 40",
    "8/1K6/8/3R4/5n2/8/6k1/8 w - - 0 60",
    "8/8/8/3k4/1q6/8/6K1/5B2 b - - 0 60",
]


def random_boards(count, longest, seed):
    """With their moves, many of which take back the one before."""
    chance = random.Random(seed)
    for number in range(count):
        board = chess.Board([chess.STARTING_FEN, *FENS][number % (len(FENS) + 1)])
        for _ in range(chance.randrange(longest)):
            legal = list(board.legal_moves)
            back = [
                m
                for m in legal
                for old in board.move_stack[-2:-1]
                if (m.to_square, m.from_square) == (old.from_square, old.to_square)
            ]
            board.push(chance.choice(back if back and chance.random() < 0.5 else legal))
            if not any(board.legal_moves):
                board.pop()
        yield board


@pytest.fixture(scope="module")
def positions():
    """Not the starting position, which explanations show otherwise."""
    fens = [*FENS, *(board.fen() for board in random_boards(28, 60, seed=1))]
    return [ChessPosition.from_fen(fen) for fen in fens if fen != chess.STARTING_FEN]


def backend_for(lczero, network):
    return lczero.Backend(weights=lczero.Weights(str(network)), backend="eigen")


def state_of(lczero, board):
    return lczero.GameState(fen=board.root().fen(), moves=[move.uci() for move in board.move_stack])


def assert_agrees(lczero, network, positions, **options):
    backend, errors = backend_for(lczero, network), []
    for position, result in zip(positions, evaluate(network, positions, **options), strict=True):
        state = state_of(lczero, position.board)
        (output,) = backend.evaluate(state.as_input(backend))
        # The bindings write a promotion to a knight as lc0 indexes it.
        names = [
            name + "n" * (chess.Move.from_uci(name + "n") in position.board.legal_moves) if len(name) == 4 else name
            for name in state.moves()
        ]
        ours = result.values[[position.parse_move(name) for name in names]]
        assert len(ours) == np.isfinite(result.values).sum()
        errors.append((abs(ours - output.p_raw(*state.policy_indices())).max(), abs(result.win - (1 + output.q()) / 2)))
    logit, win = np.max(errors, axis=0)
    print(f"{network.name}, {len(positions)} positions: logits {logit:.1e}, win {win:.1e}")
    assert logit < 1e-3
    assert win < 1e-4


def test_maia(lczero, maia, positions):
    assert_agrees(lczero, maia, positions)


def test_maia_with_history(lczero, maia):
    boards = [chess.Board(), *random_boards(28, 12, seed=2)]
    assert_agrees(lczero, maia, [ChessPosition(board) for board in boards], history=True)


@pytest.mark.parametrize("name", DESIGNS)
def test_each_architecture(lczero, tmp_path, positions, name):
    assert_agrees(lczero, write_network(tmp_path / f"{name}.pb.gz", DESIGNS[name]), positions)


@pytest.mark.parametrize("input_format", INPUT_FORMATS)
def test_each_input_format(lczero, tmp_path, input_format):
    design = replace(DESIGNS["se"], input_format=input_format)
    backend = backend_for(lczero, write_network(tmp_path / "net.pb.gz", design))
    boards = list(random_boards(140, 25, seed=input_format))
    if INPUT_FORMATS[input_format].repetitions_only:  # There lc0 crashes if the game starts with a running clock.
        boards = [board for board in boards if board.root().halfmove_clock == 0]
    planes = ENCODINGS[encoding_name(input_format)].encode(list(map(ChessPosition, boards)), history=True)["planes"]
    assert planes[:, 12].any()
    for board, ours in zip(boards, planes, strict=True):
        theirs = state_of(lczero, board).as_input(backend)
        expected = [np.multiply(chess.SquareSet(theirs.mask(n)).tolist(), theirs.val(n)) for n in range(112)]
        np.testing.assert_allclose(ours.reshape(112, 64), expected, atol=1e-6, err_msg=board.fen())


@pytest.mark.parametrize("turn", [chess.flip_horizontal, chess.flip_vertical, chess.flip_diagonal])
def test_moves_turn_with_a_canonical_board(tmp_path, turn):
    network = write_network(tmp_path / "net.pb.gz", replace(DESIGNS["se"], input_format=4))
    for fen in FENS[-2:]:
        position = ChessPosition.from_fen(fen)
        turned = ChessPosition(position.board.transform(turn))
        first, second = evaluate(network, [position, turned])
        for move in position.board.legal_moves:
            image = chess.Move(*(chess.lsb(turn(1 << square)) for square in (move.from_square, move.to_square)))
            expected = first.values[position.parse_move(move.uci())]
            assert second.values[turned.parse_move(image.uci())] == pytest.approx(expected, abs=1e-5)


def test_the_start_is_shown_like_its_edits():
    start = ChessPosition.from_fen(chess.STARTING_FEN)
    edited = ChessPosition.from_fen(chess.STARTING_FEN.replace("PPPPPPPP", "1PPPPPPP"))
    before, after = ENCODINGS["lc0"].encode([start, edited])["planes"]
    assert np.argwhere(before != after).tolist() == [[13 * slot, 1, 0] for slot in range(8)]


def test_the_order_of_moves():
    names = (chess.Move(move.source, move.target).uci() + move.promotion for move in moves.policy_moves())
    assert hashlib.sha256(" ".join(names).encode()).hexdigest().startswith("c4c47aca96e213995c772d1a")
    assert moves.convolution_places() @ np.arange(1, 1859) == 4_043_441_348


def test_castling_in_chess960():
    position = ChessPosition.from_fen("1r2k1r1/8/8/8/8/8/6P1/1R2K1R1 b GBg - 0 1", chess960=True)
    index = ENCODINGS["lc0"].policy_indices(position)[position.parse_move("e8g8")]
    assert moves.policy_moves()[index] == (chess.E1, chess.G1, "")
    assert ENCODINGS["lc0"].encode([position])["planes"][0, 104:108, 0, 0].tolist() == [0, 1, 1, 1]


@pytest.mark.parametrize(("encoding", "tolerance"), [(2, 0.02), (3, 0.3), (4, 1e-4)])
def test_weights_stored_as_floats(tmp_path, positions, encoding, tolerance):
    expected = evaluate(write_network(tmp_path / "a.pb", DESIGNS["se"]), positions[1:6])
    network = write_network(tmp_path / "b.pb", replace(DESIGNS["se"], encoding=encoding))
    assert_same(evaluate(network, positions[1:6]), expected, tolerance)


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ((3, 2), 99, "too new: it needs lc0 0.99"),
        ((4, 2, 1), 9, "input format 9"),
        ((4, 2, 3), 8, "structure 8"),
        ((4, 2, 4), 4, "policy format 4"),
        ((4, 2, 5), 3, "value format 3"),
        ((4, 2, 9), 4, "activation 4"),
        ((10,), [], "truncated"),
        ((10, 2), {}, "both residual blocks and an attention body"),
        ((10, 28), 5, "16 channels cannot be split among 5 heads"),
        ((10, 25), [], "a layer is missing"),
        ((10, 25), 1, "wrong type"),
        ((10, 26, 3), b"abcd", "does not have the shape"),
        ((10, 26, 1), float("inf"), "not finite"),
        ((10, 27, 0, 1, 10), {3: b"ab"}, "relative position weights"),
    ],
)
def test_damaged_or_too_new(tmp_path, place, value, cause):
    message = part = network_message(DESIGNS["smolgen"])
    for number in place[:-1]:
        part = part[number]
    part[place[-1]] = value
    assert_refused(write_message(tmp_path / "net.pb.gz", message), cause, "chess")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_cut_anywhere_is_truncated(tmp_path, pack):
    content, path = pack(encoded(network_message(DESIGNS["se"]))), tmp_path / "net.pb.gz"
    for length in [*range(5, 60), *range(60, len(content), len(content) // 40)]:
        path.write_bytes(content[:length])
        assert_refused(path, "truncated", "chess")
