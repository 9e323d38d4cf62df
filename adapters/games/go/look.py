"""The Go board, and its stones."""

from collections.abc import Mapping, Sequence
from typing import Any

from adapters.games.look import Look
from adapters.support.svg import BOARD, CELL, INK, Spot, frame, text
from explain.position import Colour


class GoLook:
    credit = ""
    label_size = 15
    ply_name = "move"
    bottom: Colour | None = None
    is_dense = True

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        return f"{ply + 1}. {' vs '.join(moves)}"

    def line(self, position: Mapping[str, Any], moves: Sequence[str], start: int = 0) -> str:
        return " ".join(moves[start:])

    def glyph(self, content: str) -> tuple[str, Colour]:
        return "●", "black" if content == "X" else "white"

    def definitions(self) -> str:
        return (
            f'<circle id="go-X" r="16.5" fill="{INK}"/>'
            f'<circle id="go-O" r="16" fill="#fff" stroke="{INK}" stroke-width="1.3"/>'
        )

    def surface(self, width: int, height: int) -> str:
        half, across, down = CELL // 2, CELL * (width - 1), CELL * (height - 1)
        lines = [f"M{half} {half + CELL * y}h{across}" for y in range(height)]
        lines += [f"M{half + CELL * x} {half}v{down}" for x in range(width)]
        stars = [(x, y) for x in _star_lines(width) for y in _star_lines(height)]
        if min(width, height) < 15:  # Small boards have no star on their sides.
            stars = [(x, y) for x, y in stars if (2 * x + 1 == width) == (2 * y + 1 == height)]
        return (
            f'<rect width="{CELL * width}" height="{CELL * height}" rx="4" fill="{BOARD}"/>'
            f'<g stroke="#9a9180" fill="none"><path d="{"".join(lines)}"/>'
            f'<rect x="{half}" y="{half}" width="{across}" height="{down}" stroke-width="1.8"/></g>'
        ) + "".join(f'<circle cx="{half + CELL * x}" cy="{half + CELL * y}" r="3.2" fill="#857c6b"/>' for x, y in stars)

    def man(self, spot: Spot, content: str) -> str:
        return f'<use xlink:href="#go-{"X" if content == "X" else "O"}" x="{spot[0]}" y="{spot[1]}"/>'

    def number(self, spot: Spot, content: str, words: str, ground: str, *, on_dark: bool) -> str:
        colour = "#fff" if content == "X" or on_dark else INK
        plate = f'<circle cx="{spot[0]}" cy="{spot[1]}" r="9.5" fill="{ground}"/>' if content == "." else ""
        return plate + text(spot[0], spot[1] + 5, words, 15 if len(words) < 3 else 13.5, colour, "middle", 600)

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool, colour: str) -> str:
        return frame(spots[move], dashed=dashed, colour=colour) if move in spots else ""

    def link(self, start: Spot, end: Spot, colour: str) -> str:
        return ""

    def move_key(self, spot: Spot, *, dashed: bool, colour: str) -> str:
        return frame(spot, dashed=dashed, colour=colour)


def _star_lines(size: int) -> list[int]:
    edge = 3 if size >= 12 else 2
    return [] if size < 7 else [edge, size - 1 - edge, *([size // 2] if size % 2 and size >= 9 else [])]


LOOK: Look = GoLook()
