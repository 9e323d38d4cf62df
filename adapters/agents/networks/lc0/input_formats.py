"""The forms in which lc0's networks take a board."""

from typing import NamedTuple

PLANES = 112


class InputFormat(NamedTuple):
    castling_rooks: bool = True
    """Castling rights are shown as the squares of rooks."""
    canonical: bool = True
    """The board is turned to a standard orientation, and history stops at an irreversible move."""
    clock_scale: float = 0.01
    repetitions_only: bool = False
    shows_colour: bool = False
    """In a canonical format. The others always show it."""


INPUT_FORMATS = {
    1: InputFormat(castling_rooks=False, canonical=False, clock_scale=1),
    2: InputFormat(canonical=False, clock_scale=1),
    3: InputFormat(clock_scale=1),
    4: InputFormat(),
    5: InputFormat(repetitions_only=True),
    132: InputFormat(shows_colour=True),
    133: InputFormat(repetitions_only=True, shows_colour=True),
}
