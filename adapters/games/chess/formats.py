"""The files that hold chess."""

from adapters.games.chess import fen, pgn
from adapters.records.fens import split_lines
from adapters.records.formats import Format
from adapters.records.pgn import heading
from adapters.support.files import WESTERN


def _encodings(_: bytes) -> tuple[str, ...]:
    return "cp1251", *WESTERN


_PGN = Format(
    ".pgn",
    pgn.PGN.split,
    pgn.parse_pgn,
    r'^\[\w+[ \xa0]+"|^[ \xa0]*1\.[ \xa0]*[a-hN]',
    ".pgn",
    pgn.annotate_pgn,
    heading,
    _encodings,
    start=pgn.PGN.start_of_game,
    from_object=pgn.as_pgn,
)
_FEN = Format(
    ".fen",
    split_lines,
    fen.parse_fen,
    r"(/[1-8pnbrqkPNBRQK]{1,8}){7}",
    ".pgn",
    pgn.annotate_fen,
    encodings=_encodings,
    resembles=fen.resembles_fen,
)
FORMATS = _PGN, _FEN, _FEN._replace(suffix=".epd")
