"""What the methods need to know about a game."""

from collections.abc import Hashable, Sequence
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Colour = Literal["black", "white"]


class Edit(NamedTuple):
    """One change to the board, which tests one point."""

    point: str
    occupied: bool
    """Whether the point holds a stone or piece before the edit."""
    position: "Position | None"
    """The edited position, or None if the point cannot be tested."""
    note: str
    """What was done ("remove the white stone"), or why nothing could be ("suicide")."""
    changed: tuple[str, ...] = ()
    """Every point whose content differs, `point` first."""


class Position(Protocol):
    """An immutable game state. Moves are indices into a table that a position shares with its edits."""

    @property
    def game(self) -> str: ...

    @property
    def mover(self) -> Colour: ...

    @property
    def key(self) -> Hashable:
        """Equal for positions that no evaluator can tell apart."""

    @property
    def ending(self) -> str | None:
        """Why the game is over ("checkmate"), or None while it goes on."""

    @property
    def legal(self) -> NDArray[np.bool_]:
        """One flag for each entry of the move table."""

    def parse_move(self, text: str) -> int:
        """Raises InputError, with the reason, unless the text names a legal move."""

    def move_name(self, move: int) -> str:
        """The move as the game's protocol writes it."""

    def play(self, move: int) -> "Position": ...

    def edits(self, move: int) -> Sequence[Edit]:
        """One edit for each point: its occupant removed, or the opponent put there.

        The move decides only their order: those most likely to matter to it come first.
        """

    def describe(self) -> dict[str, Any]:
        """JSON values from which the position can be drawn and rebuilt.

        Every game gives `board` (one string for each row, top row first, "." for an empty point),
        `columns` (their names; a point's name is its column and its row number counted from the bottom)
        and `to_move`.
        """
