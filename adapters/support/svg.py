"""The marks that boards and legends share, as SVG. A cell is CELL units wide, and a shape is placed by its centre."""

import math
from html import escape

from engine_proxy.render.colours import ROLE_COLOURS
from explain.explanation import Role

CELL = 40
INK, MUTED = "#1d1d1f", "#66625a"
FONT = "'Source Sans Pro','Segoe UI','Helvetica Neue',Arial,sans-serif"

Spot = tuple[int, int]


def text(x: float, y: float, words: str, size: float, fill: str = INK, anchor: str = "start", weight: int = 400) -> str:
    style = f'font-size="{size:g}" fill="{fill}" text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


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


def unreached(spot: Spot) -> str:
    return f'<path d="M{spot[0] - 20} {spot[1] - 20}h40v40h-40z" fill="#8a8f98" fill-opacity=".3"/>'


def frame(spot: Spot, *, dashed: bool) -> str:
    """Four corners, or a dotted square. A ring would pass for a white stone."""
    corners = "m0 12v-12h12m14 0h12v12m0 14v12h-12m-14 0h-12v-12"
    path = f'<path d="M{spot[0] - 19} {spot[1] - 19}{"h38v38h-38z" if dashed else corners}" fill="none"'
    ink = 'stroke-width="3" stroke-dasharray="0 6.333"' if dashed else 'stroke-width="3.5"'
    return f'<g stroke-linecap="round">{path} stroke="#fff" stroke-width="6"/>{path} stroke="{INK}" {ink}/></g>'


def arrow(start: Spot, end: Spot, *, dashed: bool) -> str:
    length, angle = math.dist(start, end), math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    tip = length - 4
    outline = f"M11 -2.2H{tip - 12:.1f}V-7L{tip:.1f} 0L{tip - 12:.1f} 7V2.2H11z"
    solid = f'fill="{INK}" fill-opacity=".85" stroke="#fff" stroke-width=".7"'
    hollow = f'fill="#fff" fill-opacity=".85" stroke="{INK}" stroke-width=".9" stroke-dasharray="2.5 1.5"'
    place = f"translate({start[0]} {start[1]}) rotate({angle:.1f})"
    return f'<path d="{outline}" transform="{place}" stroke-linejoin="round" {hollow if dashed else solid}/>'
