"""Positions with what is to be learnt from them, as arrays and as files."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.search.policy import softmax
from adapters.games.game import game_named
from adapters.support.files import write_atomically
from engine_proxy.builtin.training.views import VIEWS
from explain.evaluation import Result
from explain.position import Position

Array = TypeVar("Array")
ILLEGAL = -1


class Examples(NamedTuple, Generic[Array]):
    """One row for each position. All have one board size."""

    planes: Array
    numbers: Array
    policy: Array
    """Probabilities in the network's order of moves, or ILLEGAL."""
    win: Array
    """NaN if unknown."""
    lead: Array
    """NaN if unknown."""
    symmetric: Array


Arrays = Examples[NDArray[np.generic]]


def played(position: Position, move: int, result: float | None) -> Result:
    """The lesson of a game: this move, and no other."""
    values = np.full(len(position.legal), np.nan, np.float32)
    values[move] = 0
    return Result(values, result)


def make_examples(positions: Sequence[Position], lessons: Sequence[Result]) -> Arrays:
    game = game_named(positions[0].game)
    encoding = ENCODINGS[game.schooling.encoding]
    planes, numbers = VIEWS[game.schooling.encoding].shown(encoding.encode(positions))
    policy = np.full((len(positions), encoding.policy_size(encoding.board_size(positions[0]))), ILLEGAL, np.float16)
    for row, (position, lesson) in enumerate(zip(positions, lessons, strict=True)):
        policy[row, encoding.policy_indices(position)[position.legal]] = softmax(lesson.values[position.legal])
    limit = 2 * game.referee.large_lead(positions[0])
    return Examples(
        planes.astype(np.uint8),
        np.ascontiguousarray(numbers),
        policy,
        np.array([lesson.win for lesson in lessons], np.float32),
        np.array([lesson.lead for lesson in lessons], np.float32).clip(-limit, limit),
        np.array([game.schooling.is_symmetric(position) for position in positions]),
    )


def save_examples(path: Path, groups: Sequence[Arrays]) -> None:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, *(array for group in groups for array in group))
    write_atomically(path, [buffer.getvalue()])


def load_examples(path: Path) -> list[Arrays]:
    with np.load(path) as file:
        arrays, count = list(file.values()), len(Examples._fields)
    return [Examples(*arrays[start : start + count]) for start in range(0, len(arrays), count)]
