"""What is added to a game record. It is spliced into the record's own text, so all else stays as it was."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from explain.evidence import Role


class Marker(NamedTuple):
    point: str
    role: Role
    label: str


class Note(NamedTuple):
    """Markup for one position."""

    sentences: Sequence[str]
    move: str
    versus: str | None
    marks: Sequence[Marker]
    """The few points that matter."""
    heat: dict[str, str]
    """`#rrggbb` by point, for readers that can fill one with any colour."""


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]
