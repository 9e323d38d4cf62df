"""The lasting features of a position, and those that one line brings about and its rival does not."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.material import king
from adapters.games.chess.validity import side_name

CENTRE = chess.BB_CENTER
_SEEN_WITHIN, _LASTS = 5, 3
"""In plies."""


def rank_of(square: chess.Square, side: chess.Color) -> int:
    """From 1, on the side's own back rank."""
    return chess.square_rank(square) + 1 if side else 8 - chess.square_rank(square)


def file_of(square: chess.Square) -> chess.Bitboard:
    return chess.BB_FILES[chess.square_file(square)]


def file_name(square: chess.Square) -> str:
    return chess.FILE_NAMES[chess.square_file(square)]


def beside(square: chess.Square) -> chess.Bitboard:
    return chess.shift_left(file_of(square)) | chess.shift_right(file_of(square))


def ahead(square: chess.Square, side: chess.Color) -> chess.Bitboard:
    rank = chess.square_rank(square)
    return chess.BB_ALL << 8 * (rank + 1) & chess.BB_ALL if side else (1 << 8 * rank) - 1


def pawns_of(board: chess.Board, side: chess.Color) -> chess.Bitboard:
    return board.pawns & board.occupied_co[side]


def is_endgame(board: chess.Board) -> bool:
    pieces = (board.occupied & ~board.pawns & ~board.kings).bit_count()
    return pieces <= (2 if board.queens else 6)


def passed_pawns(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    def is_passed(pawn: chess.Square) -> bool:
        return not ahead(pawn, side) & (file_of(pawn) & board.pawns | beside(pawn) & pawns_of(board, not side))

    return list(filter(is_passed, chess.scan_forward(pawns_of(board, side))))


def is_hole(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    """A square of use to a side's piece, which no enemy pawn can ever attack."""
    if not 4 <= rank_of(square, side) <= 6 or file_name(square) in "ah":
        return False
    return not beside(square) & ahead(square, side) & pawns_of(board, not side)


def is_outpost(board: chess.Board, square: chess.Square, side: chess.Color) -> bool:
    return is_hole(board, square, side) and bool(chess.BB_PAWN_ATTACKS[not side][square] & pawns_of(board, side))


def isolated_pawns(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    own, free = pawns_of(board, side), passed_pawns(board, side)
    return [pawn for pawn in chess.scan_forward(own) if not beside(pawn) & own and pawn not in free]


def _doubled_pawns(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    own = pawns_of(board, side)
    return [pawn for pawn in chess.scan_forward(own) if file_of(pawn) & ahead(pawn, side) & own]


def _bishop_pair(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    own, other = (board.pieces(chess.BISHOP, colour) for colour in (side, not side))
    return list(own) if len(own) == 2 > len(other) and board.knights & board.occupied_co[not side] else []


def _holes_in_shelter(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    """The squares before a king on the wing that have no pawn on them or just ahead, while the enemy has a queen."""
    home = king(board, side)
    if rank_of(home, side) > 2 or file_name(home) in "de" or not board.pieces_mask(chess.QUEEN, not side):
        return []
    second, third = (chess.BB_RANK_2, chess.BB_RANK_3) if side else (chess.BB_RANK_7, chess.BB_RANK_6)
    front = chess.scan_forward((file_of(home) | beside(home)) & second)
    return [square for square in front if not file_of(square) & (second | third) & pawns_of(board, side)]


def _stranded_king(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    home = king(board, side)
    is_stranded = file_name(home) in "def" and not board.has_castling_rights(side) and not is_endgame(board)
    return [home] * (is_stranded and rank_of(home, side) < 3 and bool(board.rooks & chess.BB_CORNERS))


def _outposts(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    return [knight for knight in board.pieces(chess.KNIGHT, side) if is_outpost(board, knight, side)]


def _open_files(board: chess.Board, side: chess.Color) -> list[chess.Square]:
    rivals = board.pawns | board.pieces_mask(chess.ROOK, not side)
    return [rook for rook in board.pieces(chess.ROOK, side) if not file_of(rook) & rivals][
        : board.pawns.bit_count() // 8
    ]


class _Feature(NamedTuple):
    find: Callable[[chess.Board, chess.Color], list[chess.Square]]
    is_asset: bool
    weight: float
    topic: str
    text: str


_FEATURES = (
    _Feature(passed_pawns, True, 5.5, "passed pawn", "gives {side} a passed pawn on the {file}-file"),
    _Feature(_holes_in_shelter, False, 5.2, "shelter", "loosens the pawn shelter of {side}'s king"),
    _Feature(_stranded_king, False, 5.2, "castling", "costs {side} the right to castle"),
    _Feature(_doubled_pawns, False, 4.6, "weak pawn", "leaves {side} with doubled {file}-pawns"),
    _Feature(isolated_pawns, False, 4.5, "weak pawn", "leaves {side} with an isolated {file}-pawn"),
    _Feature(_bishop_pair, True, 4.4, "bishops", "leaves {side} with the bishop pair"),
    _Feature(_outposts, True, 4.2, "post", "gives {side}'s knight the outpost on {square}"),
    _Feature(_open_files, True, 3.8, "file", "gives {side}'s rook the open {file}-file"),
)


def lasting_changes(line: Line, rival: Line | None, favoured: chess.Color) -> Iterator[Remark]:
    """What the line soon brings about in one side's favour and keeps, if the rival's line does not."""
    start = line.past[0][0] if line.is_recapture else line.boards[0]
    pauses = [plies for plies in range(1, min(len(line), _SEEN_WITHIN) + 1) if not line.is_taken(plies - 1)]
    for feature in _FEATURES:
        side = favoured if feature.is_asset else not favoured
        old = feature.find(start, side)
        if feature.topic == "castling" and not start.has_castling_rights(side):
            continue
        if feature.topic == "shelter" and king(start, side) != king(line.boards[min(len(line), 2)], side):
            continue

        def is_new(board: chess.Board, feature: _Feature = feature, side: bool = side, had: int = len(old)) -> bool:
            return len(feature.find(board, side)) > had

        plies = next((plies for plies in pauses if is_new(line.boards[plies])), 0)
        if (
            not plies
            or not _follows(line, plies, feature, favoured)
            or not all(map(is_new, line.boards[plies : plies + _LASTS + 1]))
        ):
            continue
        if rival and is_new(rival.boards[min(len(rival), plies + _LASTS)]):
            continue
        found = feature.find(line.boards[plies], side)
        square = max(found, key=lambda new: not any(file_of(new) >> known & 1 for known in old))
        text = feature.text.format(side=side_name(side), file=file_name(square), square=chess.square_name(square))
        text += f" after {line.words(plies - 1, 1)}" * (plies > 1)
        yield Remark(feature.weight - 0.2 * plies, feature.topic, text)


def _follows(line: Line, plies: int, feature: _Feature, favoured: chess.Color) -> bool:
    """Whether the first move has a part in a later change: by an exchange, or by the next move of the same man."""
    goal = line.moves[0].to_square
    if all(line.takes(ply) or line.boards[ply].is_check() for ply in range(1, plies)):
        return (
            plies == 1
            or line.is_forcing(0)
            or line.is_taken(0)
            or (favoured != line.side and plies == 3 and feature.topic in ("bishops", "weak pawn"))
        )
    if plies not in (3, 4) or favoured != line.side or line.moves[2].from_square != goal:
        return False
    return feature.is_asset if plies == 3 else bool(line.takes(2)) and line.is_taken(2)
