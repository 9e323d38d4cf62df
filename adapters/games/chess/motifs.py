"""The tactics in one chess move, as far as the rules alone confirm them."""

from collections.abc import Iterator

import chess

from adapters.games.chess.edits import man_words
from explain.position import Motif

_WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100, None: 0}


def find_motifs(before: chess.Board, move: chess.Move) -> list[Motif]:
    after = before.copy()
    after.push(move)
    if after.is_checkmate():
        return [_motif("mate", [move.to_square, _king(after)], "gives mate")]
    found = list(_discoveries(before, after, move))
    if not before.is_castling(move) and _is_safe(after, move.to_square):
        found += [*_forks(after, move.to_square), *_pins_and_skewers(after, move)]
    return [*_mate_threats(after), *found, *_used_pins(before, after, move), *_captures(before, move)]


def _motif(name: str, squares: list[chess.Square], text: str) -> Motif:
    return Motif(name, tuple(map(chess.square_name, squares)), text)


def _king(board: chess.Board) -> chess.Square:
    """That of the side to move."""
    return chess.msb(board.pieces_mask(chess.KING, board.turn))


def _worth(board: chess.Board, square: chess.Square) -> int:
    return _WORTH[board.piece_type_at(square)]


def _is_safe(after: chess.Board, square: chess.Square) -> bool:
    """Whether the man that has just moved cannot be taken for free, or by a cheaper one."""
    for capture in after.generate_legal_moves(to_mask=chess.BB_SQUARES[square]):
        taken = after.copy(stack=False)
        taken.push(capture)
        is_avenged = any(taken.generate_legal_moves(to_mask=chess.BB_SQUARES[square]))
        if not is_avenged or _worth(after, capture.from_square) < _worth(after, square):
            return False
    return True


def _is_prey(after: chess.Board, hunter: chess.Square, square: chess.Square) -> bool:
    """A piece that is worth more than its attacker, or undefended."""
    if after.color_at(square) != after.turn or after.piece_type_at(square) == chess.PAWN:
        return False
    is_loose = after.piece_type_at(square) == chess.KING or not after.is_attacked_by(after.turn, square)
    return is_loose or _worth(after, square) > _worth(after, hunter)


def _mate_threats(after: chess.Board) -> Iterator[Motif]:
    if after.is_check() or after.is_stalemate():
        return
    passed = after.copy(stack=False)
    passed.push(chess.Move.null())
    for threat in list(passed.legal_moves):
        name = passed.uci(threat)
        passed.push(threat)
        if passed.is_checkmate():
            yield _motif("mate threat", [threat.from_square, threat.to_square], f"threatens mate with {name}")
            return
        passed.pop()


def _forks(after: chess.Board, hunter: chess.Square) -> Iterator[Motif]:
    reach = after.attacks(hunter) & after.pin(not after.turn, hunter)
    prey = [square for square in after.attacks(hunter) if square in reach or square == _king(after)]
    prey = sorted((square for square in prey if _is_prey(after, hunter, square)), key=lambda s: -_worth(after, s))
    if len(prey) > 1:
        yield _motif("fork", [hunter, *prey], f"forks {man_words(after, prey[0])} and {man_words(after, prey[1])}")


def _pins_and_skewers(after: chess.Board, move: chess.Move) -> Iterator[Motif]:
    hunter = move.to_square
    for front in after.attacks(hunter) & after.occupied_co[after.turn]:
        cleared = after.copy(stack=False)
        cleared.remove_piece_at(front)
        for back in cleared.attacks(hunter) & ~after.attacks(hunter):
            if move.from_square in chess.SquareSet(chess.ray(hunter, front)) or not _is_prey(cleared, hunter, back):
                continue
            first, second = man_words(after, front), man_words(after, back)
            if _worth(after, front) < _worth(after, back):
                if after.piece_type_at(front) != chess.PAWN and hunter not in after.attacks(front):
                    yield _motif("pin", [hunter, front, back], f"pins {first} to {second}")
            elif _worth(after, front) > _worth(after, hunter):
                yield _motif("skewer", [hunter, front, back], f"skewers {first} and {second}")


def _discoveries(before: chess.Board, after: chess.Board, move: chess.Move) -> Iterator[Motif]:
    if len(after.checkers()) > 1:
        yield _motif("double check", [*after.checkers(), _king(after)], "gives double check")
        return
    for hunter in chess.SquareSet(before.occupied_co[before.turn] & after.occupied_co[before.turn]):
        for square in after.attacks(hunter) & ~before.attacks(hunter):
            if _is_prey(after, hunter, square) and not before.is_castling(move):
                text = f"uncovers an attack by {man_words(after, hunter)} against {man_words(after, square)}"
                yield _motif("discovered attack", [hunter, square], text)


def _used_pins(before: chess.Board, after: chess.Board, move: chess.Move) -> Iterator[Motif]:
    """A man that is pinned to its king cannot take the piece that has moved, or cannot flee from it."""
    goal, victim = move.to_square, after.turn
    for square in after.attackers(victim, goal):
        if goal not in after.pin(victim, square):
            yield _motif("pin", [square, _king(after)], f"relies on a pin: {man_words(after, square)} cannot take")
    for square in after.attacks(goal) & after.occupied_co[victim]:
        is_stuck = before.is_pinned(victim, square) and goal not in after.pin(victim, square)
        if is_stuck and _is_prey(after, goal, square):
            yield _motif("pin", [square, _king(after)], f"attacks {man_words(after, square)}, which is pinned")


def _captures(before: chess.Board, move: chess.Move) -> Iterator[Motif]:
    if before.color_at(move.to_square) == (not before.turn):
        yield _motif("capture", [move.to_square], f"takes {man_words(before, move.to_square)}")
