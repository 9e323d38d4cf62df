"""What the methods need to know about a game."""

from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

if TYPE_CHECKING:  # Describing a game imports nothing heavy.
    import numpy as np
    from numpy.typing import NDArray


Colour = Literal["black", "white"]
MATE = 40.0
"""The lead, in pawns, that stands for a forced mate."""


def opponent(colour: Colour) -> Colour:
    return "white" if colour == "black" else "black"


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
    condition: str = ""
    """The edit as the start of a sentence: "Without the white stone on Q16"."""
    control: "Edit | None" = None
    """Another edit of the same list which this one had to include, and whose effect is not this point's."""
    is_move: bool = False
    """Whether the opponent could make this edit by playing. Only then can it be a threat."""
    is_removal: bool = False
    """Whether it takes off what is on its points, and does nothing else."""
    material: float = 0.0
    """What a removal would cost the mover whatever the move, where men have a usual worth. In the unit of a lead."""


class Ending(NamedTuple):
    """How a game has ended, for the side to move."""

    reason: str
    """Such as "checkmate"."""
    win: float
    lead: float
    final: bool = True
    """False if the players would now agree on dead stones, which the count has taken for alive."""


class Mark(NamedTuple):
    """One way in which a point takes part in a line of play."""

    point: str
    ply: int
    """The index of the move in the line."""
    part: Literal["acts", "forces", "serves", "covers", "touched"]
    """The mover's man from there moves, and perhaps takes or checks; the move needs the point, as its goal, path or
    support; the man there keeps a checked king in; or the move only bears on it."""


class Lines(NamedTuple):
    """Each begins with the move, apart from `better`."""

    real: Sequence[str]
    better: Sequence[str]
    """Empty unless the move is a fault."""
    changed: Sequence[str] | None
    """After an edit. None if it is not known yet."""


class Bearing(NamedTuple):
    """What a man does for a move, or against it."""

    text: str
    """Such as "the white bishop on c4 guards f7"."""
    plies: int = 0
    """How much of the changed line shows what would happen without it."""
    sequel: str = ""
    """Or the game's own words for that: "there would be no mate"."""


class Motif(NamedTuple):
    """A tactic that the rules of the game confirm."""

    name: str
    points: tuple[str, ...]
    text: str
    """What the move does, to follow its name in a sentence: "puts the white stone on C5 in atari"."""


class Position(Protocol):
    """An immutable game state. Moves are indices into a table that a position shares with its edits."""

    @property
    def game(self) -> str: ...

    @property
    def lead_unit(self) -> str:
        """What a lead is counted in: "points" or "pawns"."""

    @property
    def mover(self) -> Colour: ...

    @property
    def key(self) -> Hashable:
        """Equal for positions that no evaluator can tell apart."""

    @property
    def ending(self) -> Ending | None:
        """None as long as a move can be made."""

    @property
    def legal(self) -> "NDArray[np.bool_]":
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

    def gentle_edits(self, move: int, versus: int | None = None) -> Sequence[Edit]:
        """Like `edits`, with another change wherever the plain one is impossible or misleads.

        A point may have several, whose effects are to be averaged. None gets in the way of either move by chance.
        """

    def group_edits(self, move: int) -> Sequence[Edit]:
        """The removal of each set of points that stand or fall together, the most promising first."""

    def trace(self, line: Sequence[str]) -> Iterable[Mark]:
        """The points that take part in a line of play, as far as its moves are legal."""

    def motifs(self, move: int) -> Sequence[Motif]:
        """The most telling first."""

    def bearing(self, edit: Edit, lines: Lines) -> Bearing | None:
        """For a removal. None unless it is worth a sentence or, while the changed line is unknown, may turn out so."""

    def describe(self) -> dict[str, Any]:
        """JSON values from which the position can be drawn and rebuilt.

        Every game gives `board` (one string for each row, top row first, "." for an empty point),
        `columns` (their names; a point's name is its column and its row number counted from the bottom)
        and `to_move`. It adds `first_row` if the rows are not counted from 1.
        """
