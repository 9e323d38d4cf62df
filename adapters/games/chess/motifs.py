"""The shapes of tactics that one move makes on the board. Whether one wins anything is for the coach to find out."""

from collections.abc import Iterator
from typing import NamedTuple

import chess

from adapters.games.chess.material import man, played, risk, worth
from explain.position import Motif


class Shape(NamedTuple):
    name: str
    squares: tuple[chess.Square, ...]
    """The acting man's first."""
    text: str
    """What the move does, such as "forks the king and the rook on a8"."""

    def as_motif(self) -> Motif:
        return Motif(self.name, tuple(map(chess.square_name, self.squares)), self.text)


def find_motifs(before: chess.Board, move: chess.Move) -> list[Motif]:
    after = played(before, move)
    found = list(discoveries(before, move, after))
    if not before.is_castling(move) and not risk(after, move.to_square):
        found += [*forks(after, move.to_square), *line_ups(after, move.to_square)]
    return [shape.as_motif() for shape in found]


def is_prey(board: chess.Board, hunter: chess.Square, square: chess.Square) -> bool:
    """Whether a man is worth more than its attacker, or too poorly defended."""
    is_loose = not board.is_attacked_by(not board.color_at(hunter), square)
    return worth(board, square) > worth(board, hunter) or is_loose or risk(board, square) > 0


def targets(board: chess.Board, hunter: chess.Square) -> list[chess.Square]:
    """The enemy men that a man attacks, the dearest first."""
    attacked = board.attacks(hunter) & board.occupied_co[not board.color_at(hunter)]
    return sorted(attacked, key=lambda square: -worth(board, square))


def forks(after: chess.Board, hunter: chess.Square) -> Iterator[Shape]:
    """Each pair of prey, the dearest first."""
    prey = [square for square in targets(after, hunter) if is_prey(after, hunter, square)]
    for index, first in enumerate(prey):
        for second in prey[index + 1 :]:
            pieces = not after.pawns >> second & 1
            name, verb = ("fork", "forks") if pieces else ("double attack", "attacks both")
            yield Shape(name, (hunter, first, second), f"{verb} {man(after, first)} and {man(after, second)}")


def line_ups(board: chess.Board, hunter: chess.Square) -> Iterator[Shape]:
    """The pins and skewers of one man: its square, that of the enemy in front, and that of the one behind."""
    if board.piece_type_at(hunter) not in (chess.BISHOP, chess.ROOK, chess.QUEEN):
        return
    for front in targets(board, hunter):
        for back in chess.scan_forward(chess.ray(hunter, front) & board.occupied_co[not board.color_at(hunter)]):
            if chess.between(hunter, back) & board.occupied != chess.BB_SQUARES[front]:
                continue
            first, second = man(board, front), man(board, back)
            if worth(board, front) >= worth(board, back):
                yield Shape("skewer", (hunter, front, back), f"skewers {first} and {second}")
            elif worth(board, back) > worth(board, hunter) or not _is_guarded(board, back, without=front):
                yield Shape("pin", (hunter, front, back), f"pins {first} to {second}")


def pins(board: chess.Board, side: chess.Color) -> Iterator[Shape]:
    """All that a side holds."""
    for hunter in chess.scan_forward(board.occupied_co[side] & (board.bishops | board.rooks | board.queens)):
        yield from (shape for shape in line_ups(board, hunter) if shape.name == "pin")


def discoveries(before: chess.Board, move: chess.Move, after: chess.Board) -> Iterator[Shape]:
    if before.is_castling(move):
        return
    for hunter in chess.scan_forward(before.occupied_co[before.turn] & after.occupied_co[before.turn]):
        for square in chess.scan_forward(after.attacks_mask(hunter) & ~before.attacks_mask(hunter)):
            if after.color_at(square) != after.turn:
                continue
            text = f"opens a discovered attack by {man(after, hunter)} against {man(after, square)}"
            if after.kings >> square & 1:
                text = f"gives a discovered check from {man(after, hunter)}"
            yield Shape("discovered attack", (hunter, square), text)


def _is_guarded(board: chess.Board, square: chess.Square, without: chess.Square) -> bool:
    return bool(board.attackers_mask(bool(board.color_at(square)), square) & ~chess.BB_SQUARES[without])
