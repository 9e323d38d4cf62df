"""What each game's board, men and moves look like."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from adapters.support.svg import CELL, INK, Spot, arrow, frame, text
from engine_proxy.render.colours import BOARD


class Look(Protocol):
    credit: str
    label_size: int
    ply_name: str

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        """A move and any that it is compared with, numbered as players would."""

    def definitions(self) -> str:
        """What `man` refers to. A document needs it once."""

    def surface(self, width: int, height: int) -> str: ...

    def man(self, spot: Spot, content: str) -> str: ...

    def number(self, spot: Spot, content: str, words: str, ground: str, *, on_dark: bool) -> str: ...

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool) -> str: ...

    def move_key(self, spot: Spot, *, dashed: bool) -> str:
        """The move's mark, in a legend."""


class GoLook:
    credit = ""
    label_size = 15
    ply_name = "move"

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        return f"{ply + 1}. {' vs '.join(moves)}"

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

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool) -> str:
        return frame(spots[move], dashed=dashed) if move in spots else ""

    def move_key(self, spot: Spot, *, dashed: bool) -> str:
        return frame(spot, dashed=dashed)


class ChessLook:
    credit = "Chess pieces by Colin M. L. Burnett, from python-chess (GPL)."
    label_size = 10
    ply_name = "ply"

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        import chess

        board = chess.Board(position["fen"], chess960=position["chess960"])
        names = " vs ".join(board.san(board.parse_uci(move)) for move in moves)
        return f"{board.fullmove_number}{'.' if board.turn else '...'} {names}"

    def definitions(self) -> str:
        from chess.svg import PIECES

        return "".join(
            f'<g id="chess-{ord(symbol)}" transform="scale(.8) translate(-22.5 -22.5)">{drawing}</g>'
            for symbol, drawing in PIECES.items()
        )

    def surface(self, width: int, height: int) -> str:
        dark = "".join(f"M{CELL * x} {CELL * y}h40v40h-40z" for y in range(height) for x in range(1 - y % 2, width, 2))
        frame = f'<rect width="{CELL * width}" height="{CELL * height}" fill="#faf7ef" stroke="#9a9180"/>'
        return f'{frame}<path d="{dark}" fill="#dcd7cb"/>'

    def man(self, spot: Spot, content: str) -> str:
        return f'<use xlink:href="#chess-{ord(content)}" x="{spot[0]}" y="{spot[1]}"/>'

    def number(self, spot: Spot, content: str, words: str, ground: str, *, on_dark: bool) -> str:
        x, y, width = spot[0] - 19, spot[1] - 19, 3 + 3.6 * len(words)
        badge = f'<rect x="{x}" y="{y}" width="{width:g}" height="8" rx="2" fill="#fff" fill-opacity=".9"/>'
        return badge + text(x + width / 2, y + 6.3, words, 7, INK, "middle", 600)

    def move(self, move: str, spots: Mapping[str, Spot], *, dashed: bool) -> str:
        return arrow(spots[move[:2]], spots[move[2:4]], dashed=dashed)

    def move_key(self, spot: Spot, *, dashed: bool) -> str:
        x, y = spot
        return f'<g transform="translate({x} {y}) scale(1.3)">{arrow((-26, 0), (20, 0), dashed=dashed)}</g>'


def _star_lines(size: int) -> list[int]:
    edge = 3 if size >= 12 else 2
    return [] if size < 7 else [edge, size - 1 - edge, *([size // 2] if size % 2 and size >= 9 else [])]


LOOKS: dict[str, Look] = {"go": GoLook(), "chess": ChessLook()}
