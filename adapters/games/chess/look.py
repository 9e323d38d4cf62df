"""The chessboard, and its pieces."""

from collections.abc import Mapping, Sequence
from typing import Any

from adapters.games.look import Look, SlidingLook
from adapters.support.svg import CELL, Spot


class ChessLook(SlidingLook):
    credit = "Chess pieces by Colin M. L. Burnett, from python-chess (GPL)."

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


LOOK: Look = ChessLook()
