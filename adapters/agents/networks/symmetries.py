"""Averages a Go network over the reflections and rotations of the board."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.family import BoardSize, Compact, Tensors
from adapters.agents.networks.heads import MOVE_HEADS

Symmetry = Callable[[NDArray[Any]], NDArray[Any]]
"""Turns the last two axes."""


def symmetries(size: BoardSize) -> list[Symmetry]:
    """Eight, or four if the board is not square."""
    transposing = (False, True) if size[0] == size[1] else (False,)
    return [partial(_turn, *choice) for choice in product(transposing, (1, -1), (1, -1))]


def turned(inputs: Compact, turn: Symmetry) -> Compact:
    return {name: turn(tensor) if tensor.ndim == 4 else tensor for name, tensor in inputs.items()}


def turned_back(outputs: Tensors, turn: Symmetry, size: BoardSize) -> Tensors:
    width, height = size
    back = np.append(np.argsort(turn(np.arange(width * height).reshape(height, width)), axis=None), width * height)
    orders = dict.fromkeys(MOVE_HEADS, back) | {"ownership": back[:-1]}
    return {head: output[:, orders[head]] if head in orders else output for head, output in outputs.items()}


def _turn(transpose: bool, step_x: int, step_y: int, planes: NDArray[Any]) -> NDArray[Any]:
    planes = planes[..., ::step_y, ::step_x]
    return np.ascontiguousarray(planes.swapaxes(-1, -2) if transpose else planes)
