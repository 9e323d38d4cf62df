"""The marks that boards and legends share, as SVG. A cell is CELL units wide, and a shape is placed by its centre."""

import math
from html import escape

CELL = 40
INK, MUTED, BOARD = "#1d1d1f", "#66625a", "#f4eddd"
FONT = "'Source Sans Pro','Segoe UI','Helvetica Neue',Arial,sans-serif"

Spot = tuple[int, int]


def text(x: float, y: float, words: str, size: float, fill: str = INK, anchor: str = "start", weight: int = 400) -> str:
    style = f'font-size="{size:g}" fill="{fill}" text-anchor="{anchor}" font-weight="{weight}"'
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def unreached(spot: Spot) -> str:
    return f'<path d="M{spot[0] - 20} {spot[1] - 20}h40v40h-40z" fill="#8a8f98" fill-opacity=".3"/>'


def frame(spot: Spot, *, dashed: bool, colour: str) -> str:
    """Four corners, or a dotted square. A ring would pass for a white stone."""
    corners = "m0 12v-12h12m14 0h12v12m0 14v12h-12m-14 0h-12v-12"
    path = f'<path d="M{spot[0] - 19} {spot[1] - 19}{"h38v38h-38z" if dashed else corners}" fill="none"'
    ink = 'stroke-width="3" stroke-dasharray="0 6.333"' if dashed else 'stroke-width="3.5"'
    return f'<g stroke-linecap="round">{path} stroke="#fff" stroke-width="6"/>{path} stroke="{colour}" {ink}/></g>'


def arrow(start: Spot, end: Spot, *, dashed: bool, colour: str, width: float = 2.2) -> str:
    length, angle = math.dist(start, end), math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))
    tip, barb = length - 4, 3.2 * width
    neck = tip - 1.7 * barb
    outline = f"M11 -{width}H{neck:.1f}V-{barb:.1f}L{tip:.1f} 0L{neck:.1f} {barb:.1f}V{width}H11z"
    solid = f'fill="{colour}" fill-opacity=".85" stroke="#fff" stroke-width=".7"'
    hollow = f'fill="#fff" fill-opacity=".85" stroke="{INK}" stroke-width=".9" stroke-dasharray="2.5 1.5"'
    place = f"translate({start[0]} {start[1]}) rotate({angle:.1f})"
    return f'<path d="{outline}" transform="{place}" stroke-linejoin="round" {hollow if dashed else solid}/>'
