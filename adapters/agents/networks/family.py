"""What the evaluator needs from each family of networks."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.layers import Floats
from adapters.agents.networks.model_file import Content

if TYPE_CHECKING:
    from adapters.agents.networks.graph import Graph

BoardSize = tuple[int, int]
"""Width and height."""
Tensors = dict[str, Floats]
Compact = dict[str, NDArray[Any]]
"""Inputs in any type that holds their numbers. They are widened last, so that a GPU can reuse one buffer."""


class Contract(NamedTuple):
    """What goes into a graph, and what comes out."""

    name: str
    encoding: str
    """A key of `ENCODINGS`."""
    heads: tuple[str, ...]
    """The graph's outputs, as in `heads.HEADS`."""
    temperature: float = 1.0
    size: BoardSize | None = None
    """The only board that the network can play on, if its encoding knows others."""
    pads: bool = False
    """Whether it can also play on boards smaller than `size`."""


class Network(NamedTuple):
    contract: Contract
    build: Callable[[BoardSize], "Graph"]


class Family(NamedTuple):
    name: str
    recognises: Callable[[bytes], object]
    """Judges by the first bytes of the unpacked file."""
    read: Callable[[Content], Network]
    """Reads and checks the whole file. A start with a cached graph does without."""
    companions: Callable[[Content], list[Path]] = lambda content: []
    """Other files that hold a part of the network."""


def as_floats(inputs: Compact) -> Tensors:
    return {name: value.astype(np.float32, copy=False) for name, value in inputs.items()}


def plain_name(name: str) -> str:
    """A name from a file, made fit for one line of a protocol."""
    return " ".join("".join(letter if letter.isprintable() else " " for letter in name).split())[:80]
