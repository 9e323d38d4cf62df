"""The files that hold chess."""

from adapters.games.chess import fen, pgn
from adapters.games.chess.markup import annotate_fen, annotate_pgn
from adapters.records.formats import Format

_PGN = Format(".pgn", pgn.split_pgn, pgn.parse_pgn, r'^\[\w+ +"|^ *1\. *[a-hN]', ".pgn", annotate_pgn, pgn.heading)
_FEN = Format(
    ".fen",
    fen.split_lines,
    fen.parse_fen,
    r"(/[1-8pnbrqkPNBRQK]{1,8}){7}",
    ".pgn",
    annotate_fen,
    resembles=fen.resembles_fen,
)
FORMATS = _PGN, _FEN, _FEN._replace(suffix=".epd")
