"""One colour for each role. They stay apart for the colour-blind; pictures also give each its own shape."""

from collections.abc import Sequence

from adapters.support.svg import BOARD, CELL, Spot
from engine_proxy.render.selection import strength
from explain.evidence import Role
from explain.explanation import Explanation

ROLE_COLOURS: dict[Role, str] = {
    "for": "#f07c12",
    "against": "#2f8fe0",
    "open": "#3fbf9f",
    "threat": "#7a2a8c",
    "required": "#77736b",
    "line": "#55524c",
}
REFUTATION, TACTIC = "#d0281e", "#7a2a8c"
_SIDES = {(0, -CELL): "m-20-20h40", (0, CELL): "m-20 20h40", (-CELL, 0): "m-20-20v40", (CELL, 0): "m20-20v40"}


def point_colour(explanation: Explanation, point: str, board: str = BOARD) -> str:
    """`#rrggbb`: the bare board's colour where nothing was measured, and the role's own at full strength."""
    share = strength(explanation, point)
    return blend(board, ROLE_COLOURS[explanation.role(point)], share) if share else board


def blend(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def heat(spots: Sequence[Spot], role: Role, score: float) -> str:
    """One tile under a man or a group, dashed if it speaks against the move; a disc or diamond on an empty point."""
    (x, y), paint = spots[0], f'fill="{ROLE_COLOURS[role]}" fill-opacity="{score:.2f}"'
    if role == "open":
        return f'<circle cx="{x}" cy="{y}" r="{9 + 6 * score:.1f}" {paint}/>'
    if role == "threat":
        half = round(11 + 8 * score)
        return f'<path d="M{x} {y - half}l{half} {half}-{half} {half}-{half}-{half}z" {paint}/>'
    tile = f'<path d="{"".join(f"M{x - 20} {y - 20}h40v40h-40z" for x, y in spots)}" {paint}/>'
    rim = "".join(
        f"M{x} {y}{side}" for x, y in spots for (dx, dy), side in _SIDES.items() if (x + dx, y + dy) not in spots
    )
    dashed = f'stroke="#0b3a66" stroke-opacity="{score:.2f}" stroke-dasharray="4 2.5"'
    return f'{tile}<path d="{rim}" fill="none" {dashed if role == "against" else f"stroke={BOARD!r}"}/>'


def required_mark(spot: Spot) -> str:
    stripes = "m0 10l10-10m-10 20l20-20m-20 30l30-30m-30 38l38-38m-30 38l30-30m-20 30l20-20m-10 20l10-10"
    return f'<path d="M{spot[0] - 19} {spot[1] - 19}{stripes}" stroke="{ROLE_COLOURS["required"]}" opacity=".5"/>'


def line_mark(spot: Spot) -> str:
    """In a corner, where no man hides it."""
    return f'<circle cx="{spot[0] + 14}" cy="{spot[1] + 14}" r="3.5" fill="{ROLE_COLOURS["line"]}"/>'


def fate_mark(spot: Spot, fate: str, size: float = 1) -> str:
    colour, sign = ("#1b7f3b", "M-4 0l3 3.5l5-7") if fate == "lives" else (REFUTATION, "M-3.5-3.5l7 7m0-7l-7 7")
    badge = (
        f'<circle r="7.5" fill="{colour}" stroke="#fff"/><path d="{sign}" fill="none" stroke="#fff" stroke-width="2"/>'
    )
    return f'<g transform="translate({spot[0]} {spot[1]}) scale({size:g})">{badge}</g>'
