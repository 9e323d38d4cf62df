"""The tactics that lie in the order of a line's moves, and the patterns of mate. The line itself confirms them."""

from collections.abc import Iterator

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.tactics import Trick
from adapters.games.chess.material import cheapest_capture, kind_words, king, man, risk, victim, worth
from adapters.games.chess.motifs import Shape, targets


def combinations(line: Line, ply: int, end: int) -> Iterator[Trick]:
    """At one of the side's moves, in a line whose point is made after `end` plies."""
    shapes = [*_hanging(line, ply, end), *_promotion(line, ply)]
    if ply + 2 < min(end, len(line)):
        for finder in (_in_between, _sacrifice, _attraction, _deflection, _removal):
            shapes += finder(line, ply)
    return (Trick(ply, shape) for shape in shapes)


def mate_pattern(line: Line) -> Trick | None:
    board = line.boards[-1]
    mated, checker = king(board, board.turn), chess.msb(board.checkers_mask())
    around, own = chess.BB_KING_ATTACKS[mated], board.occupied_co[board.turn]
    home = chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    is_walled_in = home >> mated & 1 and not around & ~home & ~own and (around & board.pawns).bit_count() > 1
    is_from_corner = chess.BB_CORNERS >> checker & 1 and chess.square_distance(mated, checker) < 3
    if board.knights >> checker & 1 and not around & ~own:
        name = "smothered mate"
    elif is_walled_in and home >> checker & 1 and not is_from_corner:
        name = "back-rank mate"
    else:
        return None
    return Trick(len(line) - 1, Shape(name, (checker, mated), f"is a {name}"))


def _hanging(line: Line, ply: int, end: int) -> Iterator[Shape]:
    """A piece that nothing guards, unless taking it only completes a trade."""
    board, move = line.boards[ply], line.moves[ply]
    if ply or (taken := victim(board, move)) is None or (price := worth(board, taken)) == 1:
        return
    is_owed = line.likely_debt >= price and (line.is_recapture if line.past else line.is_mate)
    is_kept = line.gained(end) >= price - 2 or line.is_mate
    if is_kept and not is_owed and not line.boards[1].is_attacked_by(not line.side, taken):
        text = f"takes the hanging {kind_words(board, taken)} on {chess.square_name(taken)}"
        yield Shape("hanging piece", (move.from_square, taken), text)


def _promotion(line: Line, ply: int) -> Iterator[Shape]:
    if kind := (move := line.moves[ply]).promotion:
        text = "promotes the pawn"
        # Deep in a line, an engine takes any piece if the choice makes no difference.
        if kind != chess.QUEEN and (ply == 0 or (kind == chess.KNIGHT and line.checks(ply))):
            text = f"underpromotes to a {chess.piece_name(kind)}{' with check' * line.checks(ply)}"
        yield Shape("promotion", (move.from_square, move.to_square), text)


def _in_between(line: Line, ply: int) -> Iterator[Shape]:
    """The side could take back at once, and first plays something that must be answered."""
    board, move, later = line.boards[ply], line.moves[ply], line.moves[ply + 2]
    square, after = later.to_square, line.boards[ply + 1]
    is_urgent = line.is_forcing(ply) or any(risk(after, prey) > 2 for prey in targets(after, move.to_square))
    if not is_urgent or square in (move.to_square, line.moves[ply + 1].to_square) or not board.is_capture(later):
        return
    if ply:
        is_owed = line.takes(ply - 1) > 1 and line.checks(ply) and line.moves[ply - 1].to_square == square
    elif line.past:
        is_owed = line.past[-1][1].to_square == square
    else:
        is_likely = line.takes(0) > 1 or line.likely_debt >= max(1, worth(board, square) - 1)
        is_owed = line.may_follow_a_capture and is_likely and board.is_legal(later) and not line.is_mate
    if is_owed and cheapest_capture(board, square):
        text = f"inserts an in-between move before the capture on {chess.square_name(square)}"
        yield Shape("in-between move", (move.from_square, move.to_square), text)


def _sacrifice(line: Line, ply: int) -> Iterator[Shape]:
    """The side is still two pawns down after it has had its turn to take back."""
    after, reply = line.boards[ply + 1], line.moves[ply + 1]
    taken = victim(after, reply)
    if taken is None or worth(after, taken) == 1 or line.gained(ply + 3) > min(-2, line.gained(ply) - 1):
        return
    if line.boards[ply].is_check() and not line.takes(ply):
        return
    is_exchange = worth(after, taken) == 5 and line.gained(ply + 3) - line.gained(ply) == -2 and line.takes(ply) == 3
    what = f"the {kind_words(after, taken)}" if taken == line.moves[ply].to_square else man(after, taken)
    yield Shape("sacrifice", (reply.from_square, taken), f"sacrifices {'the exchange' if is_exchange else what}")


def _attraction(line: Line, ply: int) -> Iterator[Shape]:
    """A dear man has to take, and is then hit where he stands."""
    square, board = line.moves[ply].to_square, line.boards[ply + 2]
    follow_up = line.moves[ply + 2].to_square
    if not line.is_taken(ply) or worth(board, square) < 5 or follow_up == square:
        return
    if not line.checks(ply) and line.takes(ply) > line.takes(ply + 1):
        return
    is_hit = square in line.boards[ply + 3].attacks(follow_up)
    if is_hit and (board.kings >> square & 1 or (line.fall(ply + 3, square) == ply + 4 and line.takes(ply + 2) < 3)):
        text = f"lures the {kind_words(board, square)} to {chess.square_name(square)} (attraction)"
        yield Shape("attraction", (line.moves[ply + 1].from_square, square), text)


def _deflection(line: Line, ply: int) -> Iterator[Shape]:
    """The reply is forced on a guard, and the next move lands where he would have taken."""
    move, reply, blow = line.moves[ply : ply + 3]
    before, after, square = line.boards[ply + 1], line.boards[ply + 3], blow.to_square
    if not (line.is_taken(ply) or line.checks(ply)) or square in (reply.to_square, move.to_square):
        return
    guard, post = reply.from_square, square
    is_king = before.kings >> guard & 1
    is_decisive = line.takes(ply + 2) or (line.is_mate and line.is_taken(ply) and not is_king)

    if blow.promotion and blow.from_square in before.attacks(guard) and square not in before.attacks(guard):
        post = blow.from_square
    if is_decisive and post in before.attacks(guard) and square not in after.attacks(reply.to_square):
        name = chess.square_name(post)
        if line.is_taken(ply) and line.takes(ply) >= max(3, worth(before, move.to_square)):
            text = f"overloads {man(before, guard)} (it cannot both take back and guard {name})"
            yield from [Shape("overload", (guard, move.to_square, post), text)] * (not is_king)
        else:
            text = f"draws {man(before, guard)} away from guarding {name} (deflection)"
            yield Shape("deflection", (guard, reply.to_square, post), text)


def _removal(line: Line, ply: int) -> Iterator[Shape]:
    board, move, blow = line.boards[ply], line.moves[ply], line.moves[ply + 2]
    guard, square = victim(board, move), blow.to_square
    if guard is None or square == move.to_square or square not in board.attacks(guard) or not line.is_taken(ply):
        return
    if (
        board.color_at(square) == (not line.side)
        and line.takes(ply + 2)
        and not line.is_taken(ply + 2)
        and line.takes(ply) > 1
    ):
        yield Shape("capturing the defender", (guard, square), f"removes the defender of {man(board, square)}")
