"""Go histories for tests: written out, drawn, or played at random."""

import random

import numpy as np

from adapters.games.go.coordinates import move_index
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS
from adapters.games.go.steps import Setup


def game(moves="", *, size=(9, 9), rules="tromp-taylor", komi=7.5, black="", white="", to_move="black"):
    """A move is a point or "pass", optionally after "b:" or "w:"."""
    stones = [tuple(move_index(name, *size) for name in names.split()) for names in (black, white)]
    history = GoHistory(*size, komi, RULE_SETS[rules], (Setup(*stones),) if any(stones) else (), to_move)
    for move in moves.split():
        colour, _, point = move.rpartition(":")
        history = history.then(point, {"b": "black", "w": "white"}.get(colour))
    return history


def drawn(picture, *, rules="tromp-taylor", to_move="black"):
    """Rows of X, O and dots, separated by spaces."""
    rows = picture.split()
    black, white = (tuple(n for n, cell in enumerate("".join(rows)) if cell == symbol) for symbol in "XO")
    return GoHistory(len(rows[0]), len(rows), 7.5, RULE_SETS[rules], (Setup(black, white),), to_move)


def play_randomly(history, length, seed, pass_rate=0.03):
    """Legal moves that seldom fill the mover's own eyes, so that living groups and kos arise."""
    chance, position = random.Random(seed), history.position()
    for _ in range(length):
        points = np.flatnonzero(position.legal[:-1]).tolist()
        chance.shuffle(points)
        wanted = (point for point in points if not _is_own_eye(position, point) or chance.random() < 0.05)
        move = len(position.stones) if chance.random() < pass_rate else next(wanted, len(position.stones))
        history, position = history.then(position.move_name(move)), position.play(move)
    return history


def _is_own_eye(position, point):
    width, height = position.terms.grid
    y, x = divmod(point, width)
    around = [(x + dx, y + dy) for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))]
    own = 1 if position.mover == "black" else 2
    return all(position.stones[y * width + x] == own for x, y in around if 0 <= x < width and 0 <= y < height)
