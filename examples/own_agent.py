"""Explains two small chess agents written in Python: a function, and a model with its own encoding."""

import numpy as np

from engine_proxy import Explainer, ModelAgent, as_text

FEN = "r3k3/5ppp/8/8/8/2n5/1P3PBP/4K3 w - - 0 1"
WORTH = {".": 0, "p": 1, "n": 3, "b": 3, "r": 5, "q": 9, "k": 0}


def square(name):
    """0 for a8, up to 63 for h1."""
    return (8 - int(name[1])) * 8 + "abcdefgh".index(name[0])


def encode(board):
    return np.array([WORTH[piece.lower()] for piece in "".join(board.rows)], np.float32)


def greedy(board):
    """Takes the most, with the cheapest piece."""
    worth = encode(board)
    return {move: worth[square(move[2:])] - worth[square(move)] / 10 for move in board.moves}


def model(batch):
    """The same agent as a network would be: (batch, 64) in, and a value for each pair of squares out."""
    return (batch[:, None, :] - batch[:, :, None] / 10).reshape(len(batch), 64 * 64)


def move_index(board, move):
    return square(move) * 64 + square(move[2:])


for agent in (greedy, ModelAgent(model, encode, move_index)):
    with Explainer(agent=agent) as explainer:
        print(as_text(explainer.explain(FEN)), end="\n\n")
