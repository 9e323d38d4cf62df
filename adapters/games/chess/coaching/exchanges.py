"""What a capture, a check or an offer to trade does, where it wins nothing."""

from collections.abc import Iterator

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.piece_play import scope
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.coaching.structure import file_name, file_of, is_endgame, pawns_of, rank_of
from adapters.games.chess.material import balance, kind_words, man, risk, victim, worth
from adapters.games.chess.validity import side_name
from adapters.games.wording import listed

_CLEARLY_BETTER = 1.5
_MIDDLE_FILES = chess.BB_FILE_C | chess.BB_FILE_D | chess.BB_FILE_E | chess.BB_FILE_F


def is_trade(line: Line) -> bool:
    """Whether the man that takes is worth as much as his victim, and is soon taken himself."""
    goal = line.moves[0].to_square
    fall = line.fall(1, goal)
    is_taken_back = fall in (1, 3) and line.moves[fall or 0].to_square == goal
    return is_taken_back and line.takes(0) == worth(line.boards[1], goal)


def capture_remarks(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    if move.promotion:
        yield Remark(9, "capture", f"promotes the pawn to a {chess.piece_name(move.promotion)}")
    if (taken := victim(before, move)) is None:
        return
    if line.is_recapture and line.debt > 0:
        yield Remark(9, "capture", f"takes back the {kind_words(before, taken)}")
    elif before.is_en_passant(move):
        yield Remark(7, "capture", f"takes {man(before, taken)} en passant")
    elif is_trade(line):
        yield Remark(7, "capture", _trade_words(line, taken))
    else:
        yield Remark(7, "capture", f"takes {man(before, taken)}")
    rooks = after.pieces_mask(chess.ROOK, line.side)
    is_cleared = before.pawns >> move.from_square & 1 and not file_of(move.from_square) & pawns_of(after, line.side)
    is_contested = after.pieces_mask(chess.ROOK, not line.side) & file_of(move.from_square)
    if is_cleared and rooks & file_of(move.from_square) and not is_contested and not is_endgame(after):
        yield Remark(4.3, "freedom", f"opens the {file_name(move.from_square)}-file for the rook")


def _trade_words(line: Line, taken: chess.Square) -> str:
    before, source = line.boards[0], line.moves[0].from_square
    own, other = kind_words(before, source), kind_words(before, taken)
    plain = f"trades {own}s" if own == other else f"trades the {own} for {man(before, taken)}"
    if own == "pawn":
        return f"{plain} on {chess.square_name(taken)}"
    if why := _ahead(line):
        return plain + why
    if is_endgame(line.boards[2]) and not is_endgame(before):
        return f"{plain} and heads for the endgame"
    shade = chess.BB_LIGHT_SQUARES if chess.BB_LIGHT_SQUARES >> source & 1 else chess.BB_DARK_SQUARES
    blocked = before.pawns & (chess.shift_down if line.side else chess.shift_up)(pawns_of(before, not line.side))
    if own == "bishop" and (blocked & before.occupied_co[line.side] & shade & _MIDDLE_FILES).bit_count() > 1:
        return "trades off the bad bishop, whose own pawns are fixed on its colour"
    if rank_of(taken, line.side) <= 4 or scope(before, taken) >= scope(before, source) + 3:
        return f"trades off {side_name(not line.side)}'s active {other} on {chess.square_name(taken)}"
    if own != other and risk(before, source):
        return f"trades the attacked {own} for {man(before, taken)} rather than retreat"
    if own == other == "bishop":
        return f"trades the {'light' if shade == chess.BB_LIGHT_SQUARES else 'dark'}-squared bishops"
    return plain


def _ahead(line: Line) -> str:
    is_ahead = balance(line.boards[0], line.side) > 0 and line.value > _CLEARLY_BETTER
    return f", which suits {side_name(line.side)}, who is ahead in material" * is_ahead


def check_remarks(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    if before.is_check() and not line.takes(0):
        checker = listed([man(before, square) for square in before.checkers()])
        if before.kings >> move.from_square & 1:
            yield Remark(4, "evasion", f"steps out of the check from {checker}")
        else:
            yield Remark(7, "block", f"blocks the check from {checker}")
    if line.checks(0) and len(line) > 1 and not line.takes(1):
        reply = line.moves[1]
        if after.kings >> reply.from_square & 1:
            yield Remark(5, "check", f"drives the king to {chess.square_name(reply.to_square)} with check")
        else:
            yield Remark(3, "check", f"provokes {line.words(1, 1)} with a check")


def offer_remarks(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    kind, name = before.piece_type_at(move.from_square) or 0, kind_words(before, move.from_square)
    if kind in (chess.PAWN, chess.KING) or line.takes(0):
        return
    twins = before.pieces_mask(kind, not line.side)
    was_facing, is_facing = before.attacks_mask(move.from_square) & twins, after.attacks_mask(move.to_square) & twins
    if is_facing and not was_facing and not risk(after, move.to_square):
        weight = 4.9 if kind == chess.QUEEN or line.is_taken(0) else 3.6
        yield Remark(weight, "trade", f"offers a trade of {name}s{_ahead(line)}")
    elif was_facing and not is_facing and not risk(before, move.from_square):
        yield Remark(4.5 if kind == chess.QUEEN else 3.1, "trade", f"avoids the trade of {name}s")
