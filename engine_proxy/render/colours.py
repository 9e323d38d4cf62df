"""One colour for each role. They stay apart for the colour-blind; pictures also give each its own shape."""

from adapters.support.svg import BOARD, Spot
from explain.evidence import Role
from explain.explanation import Explanation

ROLE_COLOURS: dict[Role, str] = {
    "for": "#f07c12",
    "against": "#2f8fe0",
    "open": "#3fbf9f",
    "threat": "#7a2a8c",
    "required": "#55524c",
    "line": "#8a8578",
}


def point_colour(explanation: Explanation, point: str) -> str:
    """`#rrggbb`: the bare board's colour at score 0 or if untested, and the role's own at score 1."""
    if point not in explanation.scores:
        return BOARD
    return blend(BOARD, ROLE_COLOURS[explanation.role(point)], explanation.scores[point])


def blend(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def heat(spot: Spot, role: Role, score: float) -> str:
    """A tile under a stone or piece, dashed if it speaks against the move; a disc or diamond on an empty point."""
    (x, y), paint = spot, f'fill="{ROLE_COLOURS[role]}" fill-opacity="{score:.2f}"'
    if role == "open":
        return f'<circle cx="{x}" cy="{y}" r="{9 + 6 * score:.1f}" {paint}/>'
    if role == "threat":
        half = round(11 + 8 * score)
        return f'<path d="M{x} {y - half}l{half} {half}-{half} {half}-{half}-{half}z" {paint}/>'
    edge = f' stroke="#0b3a66" stroke-opacity="{score:.2f}" stroke-dasharray="4 2.5"' if role == "against" else ""
    return f'<rect x="{x - 19.5}" y="{y - 19.5}" width="39" height="39" rx="3" {paint}{edge}/>'
