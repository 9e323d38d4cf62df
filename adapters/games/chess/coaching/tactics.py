"""The tactics of geometry that a line cashes in, and the edit that tests whether each is the point."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import chess

from adapters.games.chess import motifs
from adapters.games.chess.coaching.inquiry import Inquiry, pawns
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.material import king, man, played, profit, risk, worth
from adapters.games.chess.motifs import Shape
from adapters.games.chess.validity import side_name

_CASHED_WITHIN = 4
_FEW_MEN = 14
_REAL_DROP, _WINNING = 0.8, 2.5
"""In pawns."""


class Trick(NamedTuple):
    ply: int
    shape: Shape
    key: chess.Square | None = None
    """The enemy man that stands badly. With him elsewhere, the move should be worse."""


def geometry(line: Line, ply: int, end: int) -> Iterator[Trick]:
    """At one of the side's moves, in a line whose point is made after `end` plies."""
    finders = (_discoveries, _pins) if line.is_mate else (_forks, _discoveries, _skewers, _pins, traps)
    for finder in finders:
        yield from finder(line, ply, end)


def confirmed(inquiry: Inquiry, line: Line, end: int, tricks: Sequence[Trick]) -> list[Trick]:
    """Without those that can be lifted while the move stays as good. Where no edit lifts one, the line must do."""
    lifted = {trick: board for trick in tricks if (board := _lifted(line, trick))}
    answers = inquiry.search([(board, line.moves[trick.ply]) for trick, board in lifted.items()])
    idle = []
    for (trick, board), found in zip(lifted.items(), answers, strict=True):
        if found and pawns(found) > line.value - _REAL_DROP:
            # The edit may do the opponent some other harm, so the move must also win what it won.
            gain = Line(board, found.line, pawns(found)).gain
            if trick.shape.name == "pin" or (gain and gain.pawns >= line.gained(end) - line.gained(trick.ply)):
                idle.append(trick)
    return [trick for trick in tricks if trick not in idle]


def may_be_zugzwang(line: Line) -> bool:
    return not line.is_forcing(0) and line.value >= _WINNING and line.boards[1].occupied.bit_count() <= _FEW_MEN


def zugzwang(line: Line, free: Line | None) -> Iterator[Trick]:
    """The side wins only because its opponent has to move. `free` is what follows if he may pass."""
    if free and may_be_zugzwang(line) and free.value <= _REAL_DROP:
        squares = line.moves[0].to_square, king(line.boards[1], not line.side)
        yield Trick(0, Shape("zugzwang", squares, f"puts {side_name(not line.side)} in zugzwang"))


def _lifted(line: Line, trick: Trick) -> chess.Board | None:
    """The board before the move, with the key man on the nearest square that is safe and out of the tactic."""
    if (key := trick.key) is None:
        return None
    before, move, hunter = line.boards[trick.ply], line.moves[trick.ply], trick.shape.squares[0]
    free = chess.BB_KING_ATTACKS[key] | chess.BB_KNIGHT_ATTACKS[key] * (not before.kings >> key & 1)
    free &= ~before.occupied & ~chess.ray(hunter, key) & ~chess.BB_SQUARES[move.to_square]
    for square in sorted(chess.scan_forward(free), key=lambda square: chess.square_distance(square, key)):
        board = before.copy(stack=False)
        board.set_piece_at(square, board.remove_piece_at(key))
        board.castling_rights = board.clean_castling_rights()
        if not board.is_valid() or not board.is_legal(move) or played(board, move).is_attacked_by(line.side, square):
            continue
        if move.to_square not in board.attacks(square) - before.attacks(key):
            return board
    return None


def _falls(line: Line, ply: int, square: chess.Square, end: int) -> bool:
    """Whether a man that the move aims at is soon taken."""
    fall = line.fall(ply + 1, square)
    return fall is not None and fall <= min(ply + _CASHED_WITHIN, end)


def _forks(line: Line, ply: int, end: int) -> Iterator[Trick]:
    after, hunter = line.boards[ply + 1], line.moves[ply].to_square
    if line.boards[ply].is_castling(line.moves[ply]) or (line.is_taken(ply) and risk(after, hunter)):
        return
    for shape in motifs.forks(after, hunter):
        _, first, second = shape.squares
        if shape.name != "fork" and line.gained(end) - line.gained(ply + 1) > 2 and not _falls(line, ply, first, end):
            continue
        if line.is_taken(ply) and shape.name == "fork" and ply + 2 < end:  # Material is given up to be rid of it.
            if line.takes(ply + 2) > worth(after, hunter) and line.moves[ply + 2].to_square == hunter:
                yield Trick(ply, shape)
                return
        elif _falls(line, ply, first, end) or _falls(line, ply, second, end):
            spared = second if _falls(line, ply, first, end) else first
            yield Trick(ply, shape, None if after.pawns >> spared & 1 else spared)
            return


def _skewers(line: Line, ply: int, end: int) -> Iterator[Trick]:
    after, hunter = line.boards[ply + 1], line.moves[ply].to_square
    for shape in motifs.line_ups(after, hunter):
        back = shape.squares[2]
        if shape.name == "skewer" and _falls(line, ply, back, end) and worth(after, back) > 1:
            taking = line.moves[line.fall(ply + 1, back) or 0]
            if (taking.from_square, taking.to_square) == (hunter, back):
                yield Trick(ply, shape)


def _discoveries(line: Line, ply: int, end: int) -> Iterator[Trick]:
    before, move, after = line.boards[ply], line.moves[ply], line.boards[ply + 1]
    for shape in motifs.discoveries(before, move, after):
        hunter, target = shape.squares
        if len(after.checkers()) > 1 and hunter in after.checkers():
            yield Trick(ply, Shape("double check", (hunter, target), "gives double check"))
        elif after.kings >> target & 1:
            yield Trick(ply, shape)
        elif ply + 2 >= min(len(line), end):
            continue
        elif (line.moves[ply + 2].from_square, line.moves[ply + 2].to_square) == shape.squares:
            if line.moves[ply + 1].to_square != target:
                yield Trick(ply, shape)
        elif not line.is_mate and worth(after, target) > 1 and motifs.is_prey(after, hunter, target):
            is_cashed = _falls(line, ply, target, end) or line.moves[ply + 2].from_square == move.to_square
            yield from [Trick(ply, shape, target)] * is_cashed


def _pins(line: Line, ply: int, end: int) -> Iterator[Trick]:
    before, move, after = line.boards[ply], line.moves[ply], line.boards[ply + 1]
    goal = move.to_square
    for shape in motifs.pins(after, line.side):
        hunter, front, back = shape.squares
        is_absolute = bool(after.kings >> back & 1)
        if not is_absolute and (
            line.is_mate or worth(after, back) < (5 if hunter == goal or line.is_taken(ply) else 9)
        ):
            continue
        reach = after.attacks_mask(front) & ~chess.ray(hunter, back)
        is_bold = worth(after, goal) > worth(after, front) or not after.is_attacked_by(line.side, goal)
        is_bold |= bool(line.takes(ply)) or line.checks(ply)
        is_spared = not line.is_taken(ply) or (is_absolute and line.moves[ply + 1].from_square == back)
        if reach >> goal & 1 and is_bold and is_spared and not after.kings >> goal & 1:
            text = f"uses the pin that stops {man(after, front)} from taking on {chess.square_name(goal)}"
            yield Trick(ply, shape._replace(text=text), None if line.is_mate else back)
        elif line.is_mate:
            if line.checks(ply) and _could_block(after, front, goal):
                yield Trick(ply, shape._replace(text=f"uses the pin that stops {man(after, front)} from blocking"))
        elif (line.fall(ply + 1, front) or end) < end or (_falls(line, ply, back, end) and _leaves(line, ply, front)):
            if hunter == goal and not (after.pawns >> front & 1 and not is_absolute and line.gained(end) > 2):
                yield Trick(ply, shape, back)
            elif line.is_taken(ply) and _leaves(line, ply, front) and line.fall(ply + 1, back) == ply + 2:
                yield Trick(ply, shape._replace(text=f"exploits the pin of {man(after, front)} to {man(after, back)}"))
            elif front in after.attacks(goal) and front not in before.attacks(move.from_square):
                text = f"attacks the pinned {man(after, front).removeprefix('the ')}"
                yield Trick(ply, shape._replace(text=text), back)


def _leaves(line: Line, ply: int, square: chess.Square) -> bool:
    return ply + 1 < len(line) and line.moves[ply + 1].from_square == square


def _could_block(board: chess.Board, square: chess.Square, checker: chess.Square) -> bool:
    path = chess.between(checker, king(board, board.turn))
    return any(board.generate_pseudo_legal_moves(chess.BB_SQUARES[square], path))


def traps(line: Line, ply: int, end: int) -> Iterator[Trick]:
    after = line.boards[ply + 1]
    if after.is_check():
        return
    for square in chess.scan_forward(after.occupied_co[after.turn] & ~after.pawns & ~after.kings):
        if not _falls(line, ply, square, end) or after.is_pinned(after.turn, square) or risk(after, square) < 2:
            continue
        goal = line.moves[ply].to_square
        if not after.attacks_mask(goal) & (after.attacks_mask(square) | chess.BB_SQUARES[square]) and risk(
            line.boards[ply], square
        ):
            continue  # It was trapped already.
        flights = [move for move in after.generate_legal_moves(chess.BB_SQUARES[square]) if profit(after, move) >= 0]
        # A last flight is no way out if the opponent would rather give the piece up on the spot.
        if not flights or (len(flights) == 1 and _leaves(line, ply, square) and line.moves[ply + 1] not in flights):
            hunter = min(after.attackers(line.side, square), key=lambda attacker: worth(after, attacker))
            yield Trick(ply, Shape("trapped piece", (hunter, square), f"traps {man(after, square)}"))
