"""What a method has to beat, and the agent on whose maps it must not agree with a real one's."""

import math
import random
import re
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from adapters.games.board import Board
from explain.evaluation import Answers, Request, Result
from explain.explanation import EvaluatorInfo


def geometry(board: Board, move: str) -> dict[str, float]:
    """Knows only how far each point lies from the path of the move."""
    places = {point: divmod(index, len(board.rows[0])) for index, point in enumerate(board.points)}
    ends = [places[point] for point in re.findall(r"[A-Za-z]\d+", move)] or [(0, 0)]
    path = np.linspace(ends[0], ends[-1], 15).tolist()
    return {point: 1 / (1 + min(math.dist(place, step) for step in path)) for point, place in places.items()}


def chance(board: Board, move: str) -> dict[str, float]:
    dice = random.Random(f"{board.rows} {move}")
    return {point: dice.random() for point in board.points}


BASELINES = {"geometry": geometry, "random": chance}


class RandomAgent:
    """A linear policy with random weights: unlike mere noise, it answers alike on boards that are alike."""

    batch_size = 256

    def __init__(self, seed: int = 0, *, searches: bool = False) -> None:
        self.info, self.searches, self._seed = EvaluatorInfo("engine", f"random agent {seed}"), searches, seed

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for position, moves, *_ in requests:
            letters = np.frombuffer("".join(position.describe()["board"]).encode(), np.uint8)
            cells = np.where(letters == ord("."), 0, letters % 7 - 3.5).astype(np.float32)
            values = cells @ _weights(self._seed, len(cells), len(position.legal)) / 4
            asked = np.isin(np.arange(len(values)), moves) if moves else position.legal
            yield Result(np.where(asked, values, np.float32(np.nan)))

    def close(self) -> None:
        """It holds nothing."""


@lru_cache(maxsize=4)
def _weights(seed: int, cells: int, moves: int) -> NDArray[np.float32]:
    return np.random.default_rng(seed).standard_normal((cells, moves), np.float32)
