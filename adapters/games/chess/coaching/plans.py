"""What a quiet move frees, prepares or prevents. The agent's lines say which of these matter."""

from collections.abc import Iterator, Sequence

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.piece_play import scope
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.coaching.structure import file_name, pawns_of, rank_of
from adapters.games.chess.material import man, passed, profit, worth

_FIANCHETTOS = chess.BB_B2 | chess.BB_G2 | chess.BB_B7 | chess.BB_G7


def freeing(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    source = move.from_square
    for piece in chess.scan_forward(before.occupied_co[line.side] & before.bishops):
        if piece == source or scope(before, piece) > 3 or rank_of(piece, line.side) > 2:
            continue
        goals = [later.to_square for later in line.moves[2:7:2] if later.from_square == piece]
        is_nook = (_FIANCHETTOS & before.pawns) >> source & 1 and source in before.attacks(piece)
        if (
            is_nook
            and rank_of(piece, line.side) == 1
            and (goals[:1] or [move.to_square])[0] in (source, source + (8 if line.side else -8))
        ):
            yield Remark(4.1, "freedom", f"prepares to fianchetto the bishop on {chess.square_name(source)}")
        elif scope(after, piece) - scope(before, piece) >= (2 if goals else 3):
            yield Remark(3.8 if goals else 3.2, "freedom", f"opens a line for {man(before, piece)}")


def preparation(line: Line) -> Iterator[Remark]:
    """A pawn soon goes to a contested square that the move has come to support, or that it no longer blocks."""
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    for ply in (ply for ply in (2, 4) if ply < len(line) and not line.takes(ply)):
        push = line.moves[ply]
        pawn, square = push.from_square, push.to_square
        if not pawns_of(before, line.side) >> pawn & 1 or rank_of(square, line.side) < 4:
            continue
        reach = after.attacks(move.to_square) & ~before.attacks(move.from_square)
        is_backed = square in reach or (pawn in reach and chess.ray(pawn, square) >> move.to_square & 1)
        was_blocked = (chess.between(pawn, square) | chess.BB_SQUARES[square]) >> move.from_square & 1
        if was_blocked or (is_backed and after.is_attacked_by(not line.side, square)):
            yield Remark(4.1 if _is_a_lever(line.boards[ply], push) else 2.8, "plan", f"prepares {advance_words(push)}")


def prevention(line: Line, plans: Sequence[Line]) -> Iterator[Remark]:
    """A square that the opponent could go to, and where a man would now be lost."""
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    if before.is_check() or after.is_check() or line.takes(0):
        return
    wanted = {planned for plan in plans for planned in plan.moves[:3:2]}
    free, covered = passed(before), after.attacks_mask(move.to_square) & ~before.attacks_mask(move.from_square)
    is_rook_pawn = after.pawns >> move.to_square & 1 and file_name(move.to_square) in "ah"
    for step in free.generate_legal_moves(~free.kings, covered & ~after.occupied & ~before.occupied):
        is_intruder = is_rook_pawn and worth(free, step.from_square) == 3 and rank_of(step.to_square, line.side) <= 4
        if not (step in wanted or is_intruder) or step in line.moves[1:6:2]:
            continue
        if profit(free, step) >= 0 and after.is_legal(step) and profit(after, step) < 0:
            if not free.pawns >> step.from_square & 1 and rank_of(step.to_square, line.side) <= 5:
                text = f"keeps {man(free, step.from_square)} out of {chess.square_name(step.to_square)}"
                yield Remark(4 if step in wanted else 3.5, "prevention", text)
            elif free.pawns >> step.from_square & 1 and _is_a_lever(free, step):
                yield Remark(3.7, "prevention", f"discourages {advance_words(step)}")


def _is_a_lever(board: chess.Board, push: chess.Move) -> bool:
    """Whether a pawn's advance is in the centre, or attacks something."""
    hits = chess.BB_PAWN_ATTACKS[board.turn][push.to_square] & board.occupied_co[not board.turn]
    return bool(hits) or file_name(push.to_square) in "cdef"


def advance_words(push: chess.Move) -> str:
    return f"the advance {chess.square_name(push.from_square)}-{chess.square_name(push.to_square)}"
