"""What a game's board, men and moves look like to people."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from adapters.support.svg import INK, Spot, arrow, text
from explain.position import Colour


class Look(Protocol):
    credit: str
    label_size: int
    ply_name: str
    bottom: Colour | None
    """The side whose men start at the foot of the board, if it has sides."""
    is_dense: bool
    """Whether a picture can tint every point that matters, or only the leading few."""

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        """A move and any that it is compared with, numbered as players would."""

    def line(self, position: Mapping[str, Any], moves: Sequence[str], start: int = 0) -> str:
        """Moves in turn from a position, as far as they are legal, for a sentence: "23...Qxe5+ 24.Nxe5".

        Those before `start` are played, and not written.
        """

    def glyph(self, content: str) -> tuple[str, Colour]:
        """A man in a terminal."""

    def definitions(self) -> str:
        """What `man` refers to. A document needs it once."""

    def surface(self, width: int, height: int) -> str: ...

    def man(self, spot: Spot, content: str) -> str: ...

    def number(self, spot: Spot, content: str, words: str, ground: str, *, on_dark: bool) -> str: ...

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool, colour: str) -> str: ...

    def link(self, start: Spot, end: Spot, colour: str) -> str:
        """From the first point of a tactic to another. Empty where tactics have no direction."""

    def move_key(self, spot: Spot, *, dashed: bool, colour: str) -> str:
        """The move's mark, in a legend."""


class SlidingLook:
    """What the games share in which a move takes a man from one point to another."""

    credit = ""
    label_size = 10
    ply_name = "ply"
    bottom: Colour | None = "white"
    is_dense = False

    def glyph(self, content: str) -> tuple[str, Colour]:
        return content.upper(), "white" if content.isupper() else "black"

    def number(self, spot: Spot, content: str, words: str, ground: str, *, on_dark: bool) -> str:
        x, y, width = spot[0] - 19, spot[1] - 19, 3 + 3.6 * len(words)
        badge = f'<rect x="{x}" y="{y}" width="{width:g}" height="8" rx="2" fill="#fff" fill-opacity=".9"/>'
        return badge + text(x + width / 2, y + 6.3, words, 7, INK, "middle", 600)

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool, colour: str) -> str:
        ends = [spots[square] for square in re.findall(r"[a-z]\d+", move)]  # A null move has none.
        return arrow(ends[0], ends[1], dashed=dashed, colour=colour) if ends else ""

    def link(self, start: Spot, end: Spot, colour: str) -> str:
        return arrow(start, end, dashed=False, colour=colour, width=1.4)

    def move_key(self, spot: Spot, *, dashed: bool, colour: str) -> str:
        x, y = spot
        return (
            f'<g transform="translate({x} {y}) scale(1.3)">{arrow((-26, 0), (20, 0), dashed=dashed, colour=colour)}</g>'
        )
