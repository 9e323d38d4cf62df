"""The shapes of tactics that one move makes, by the rules alone."""

import pytest

from adapters.games.chess.position import ChessPosition


@pytest.mark.parametrize(
    ("fen", "move", "expected"),
    [
        ("r3k3/8/8/3N4/8/8/8/4K3 w", "Nc7", ["forks the king and the rook on a8"]),
        ("r3k3/8/8/3N4/8/6b1/8/7K w", "Nc7", []),
        ("4k3/3n4/8/8/8/8/8/4KB2 w", "Bb5", ["pins the knight on d7 to the king"]),
        ("4k3/3n4/p7/8/8/8/8/4KB2 w", "Bb5", []),
        ("8/8/3k2q1/8/8/8/8/R3K3 w", "Ra6", ["skewers the king and the queen on g6"]),
        ("4k3/8/8/8/4N3/8/8/K3R3 w", "Nc3", ["gives a discovered check from the rook on e1"]),
    ],
)
def test_shapes_and_their_near_misses(fen, move, expected):
    position = ChessPosition.from_fen(fen)
    assert [motif.text for motif in position.motifs(position.parse_move(move))] == expected
