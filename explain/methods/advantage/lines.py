"""The part that each point plays in a line of play, where men move about, and what that adds to its score."""

import math
from collections.abc import Sequence

from explain.position import Position

PART_WEIGHTS = {"acts": 0.14, "forces": 0.18, "serves": 0.12, "covers": 0.12, "touched": 0.05}
PATH_WEIGHT = 0.26
"""Of a man's terms, and of an empty point's. Fitted by benchmarks/quality_fit.py."""
PLIES = 12
_DECAY = 0.85
"""What is left of a point's part in a line with each further pair of moves."""

Parts = dict[tuple[str, str], float]
"""How large a part each point plays, by point and kind of part."""


def parts_in(position: Position, line: Sequence[str], *, is_punished: bool) -> Parts:
    """After a mistake, the opponent's men are the ones that act."""
    marks = list(position.trace(line[:PLIES]))
    if is_punished:
        marks += position.play(position.parse_move(line[0])).trace(line[1:PLIES])
    marks.sort(key=lambda mark: -mark.ply)
    return {(mark.point, mark.part): _DECAY ** (mark.ply // 2) for mark in marks}


def shares_of(parts: Parts, point: str) -> dict[str, float]:
    return {part: min(1.0, parts.get((point, part), 0)) for part in PART_WEIGHTS}


def terms_of(shares: dict[str, float], *, occupied: bool) -> dict[str, float]:
    """The roots let several small signs count for as much as one large one."""
    if occupied:
        return {part: math.sqrt(share) for part, share in shares.items()}
    return {"path": shares["acts"] + shares["serves"] + shares["touched"]}
