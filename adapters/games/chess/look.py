"""The chessboard, and its pieces."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from adapters.games.look import Look
from adapters.support.svg import CELL, INK, Spot, arrow, text
from explain.position import Colour


class ChessLook:
    credit = "Chess pieces by Colin M. L. Burnett, from python-chess (GPL)."
    label_size = 10
    ply_name = "ply"
    bottom: Colour | None = "white"
    is_dense = False

    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        import chess

        board = chess.Board(position["fen"], chess960=position["chess960"])
        names = " vs ".join(board.san(board.parse_uci(move)) for move in moves)
        return f"{board.fullmove_number}{'.' if board.turn else '...'} {names}"

    def line(self, position: Mapping[str, Any], moves: Sequence[str], start: int = 0) -> str:
        import chess

        from adapters.games.chess.moves import line_words

        board = chess.Board(position["fen"], chess960=position["chess960"])
        for move in moves[:start]:
            board.push_uci(move)
        return line_words(board, moves[start:])

    def glyph(self, content: str) -> tuple[str, Colour]:
        return content.upper(), "white" if content.isupper() else "black"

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


LOOK: Look = ChessLook()
