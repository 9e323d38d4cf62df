"""What a game of Go is made of."""

from typing import NamedTuple

from explain.position import Colour


class Move(NamedTuple):
    colour: Colour
    point: int
    """An index, as in `coordinates`; it may be the pass."""


class Setup(NamedTuple):
    """Stones put on or taken off the board outside play, by index."""

    black: tuple[int, ...] = ()
    white: tuple[int, ...] = ()
    empty: tuple[int, ...] = ()
