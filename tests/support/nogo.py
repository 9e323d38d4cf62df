"""NoGo by the plainest means, on rows of text, as an oracle. And random games."""

import random
from functools import cache

import numpy as np

from adapters.games.nogo.history import NoGoHistory


def _breathes(cells, width, start):
    chain, edge = {start}, [start]
    while edge:
        for other in _beside(len(cells), width, edge.pop()):
            if cells[other] == ".":
                return True
            if cells[other] == cells[start] and other not in chain:
                chain.add(other)
                edge.append(other)
    return False


@cache
def _beside(size, width, point):
    near = (point - width, point + width, point - 1 if point % width else -1, point + 1 if (point + 1) % width else -1)
    return [other for other in near if 0 <= other < size]


def sequels(cells, width, man):
    """The board after each legal move, by its point."""
    boards = {point: cells[:point] + man + cells[point + 1 :] for point, cell in enumerate(cells) if cell == "."}
    return {
        point: after
        for point, after in boards.items()
        if all(_breathes(after, width, p) for p in (point, *_beside(len(cells), width, point)) if after[p] != ".")
    }


@cache
def mover_wins(cells, width, man):
    return any(not mover_wins(after, width, "XO"[man == "X"]) for after in sequels(cells, width, man).values())


def as_text(position):
    return "".join(position.describe()["board"]), position.terms.grid.width, "XO"[position.mover == "white"]


def winners(position):
    cells, width, man = as_text(position)
    return {p for p, after in sequels(cells, width, man).items() if not mover_wins(after, width, "XO"[man == "X"])}


def random_game(seed, size, playable=0):
    """Until no more than so many points can be played by anyone, or it is over."""
    history, dice = NoGoHistory(size, size), random.Random(seed)
    position = history.position()
    while np.count_nonzero(position.players) > playable and not position.ending:
        move = dice.choice(np.flatnonzero(position.legal).tolist())
        history, position = history.then(position.move_name(move)), position.play(move)
    return history
