"""Counts material, and plays out the captures on one square."""

from collections import Counter

import chess

from adapters.games.wording import listed

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 100, None: 0}
_MINORS = (chess.KNIGHT, chess.BISHOP)
_NUMBERS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def played(board: chess.Board, move: chess.Move) -> chess.Board:
    after = board.copy(stack=False)
    after.push(move)
    return after


def passed(board: chess.Board) -> chess.Board:
    return played(board, chess.Move.null())


def worth(board: chess.Board, square: chess.Square) -> int:
    return WORTH[board.piece_type_at(square)]


def king(board: chess.Board, side: chess.Color) -> chess.Square:
    return chess.msb(board.pieces_mask(chess.KING, side))


def balance(board: chess.Board, side: chess.Color) -> int:
    """How far a side is ahead, in pawns."""
    return sum(
        WORTH[kind] * (board.pieces_mask(kind, side).bit_count() - board.pieces_mask(kind, not side).bit_count())
        for kind in chess.PIECE_TYPES
    )


def victim(board: chess.Board, move: chess.Move) -> chess.Square | None:
    """Where the man stands that a move takes."""
    if board.is_en_passant(move):
        return chess.square(chess.square_file(move.to_square), chess.square_rank(move.from_square))
    return move.to_square if board.color_at(move.to_square) == (not board.turn) else None


def takings(board: chess.Board, move: chess.Move) -> int:
    """What a move adds to its side's balance at once."""
    taken = victim(board, move)
    return (0 if taken is None else worth(board, taken)) + (WORTH[move.promotion] - 1 if move.promotion else 0)


def cheapest_capture(board: chess.Board, square: chess.Square) -> chess.Move | None:
    captures = board.generate_legal_captures(to_mask=chess.BB_SQUARES[square])
    return min(captures, key=lambda capture: worth(board, capture.from_square), default=None)


def profit(board: chess.Board, move: chess.Move) -> int:
    """What a move has won once the captures on its square are over."""
    return takings(board, move) - risk(played(board, move), move.to_square)


def risk(board: chess.Board, square: chess.Square) -> int:
    """What the opponent of the man on a square would win by starting the captures there, whoever is to move."""
    owner = board.color_at(square)
    if owner is None or not board.is_attacked_by(not owner, square) or board.kings >> square & 1:
        return 0
    board = passed(board) if board.turn == owner else board
    capture = cheapest_capture(board, square)
    return max(0, profit(board, capture)) if capture else 0


def greatest_risk(board: chess.Board, side: chess.Color) -> int:
    return max(risk(board, square) for square in chess.scan_forward(board.occupied_co[side]))


def kind_words(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def man(board: chess.Board, square: chess.Square) -> str:
    """Such as "the rook on d1". A king needs no square."""
    kind = kind_words(board, square)
    return "the king" if kind == "king" else f"the {kind} on {chess.square_name(square)}"


def spoils_words(won: Counter[chess.PieceType], lost: Counter[chess.PieceType]) -> str:
    """Such as "the queen for a rook". Even trades are left out."""
    # If a knight and a bishop are taken for one of them, it is moot which was won.
    unnamed = _MINORS if all(won[kind] for kind in _MINORS) and any(lost[kind] for kind in _MINORS) else ()
    won, lost = won - lost, lost - won
    for one, other in ((chess.KNIGHT, chess.BISHOP), (chess.BISHOP, chess.KNIGHT)):
        traded = min(won[one], lost[other])
        won, lost = won - Counter({one: traded}), lost - Counter({other: traded})
    if won[chess.ROOK] == 1 and lost.total() == lost[chess.KNIGHT] + lost[chess.BISHOP] == 1 and not won[chess.QUEEN]:
        return listed(["the exchange", *_men_words(won - Counter([chess.ROOK]))])
    return " for ".join(listed(_men_words(men, unnamed)) for men in (won, lost) if men)


def _men_words(men: Counter[chess.PieceType], unnamed: tuple[chess.PieceType, ...] = ()) -> list[str]:
    def words(kind: chess.PieceType, count: int) -> str:
        name = "piece" if kind in unnamed and sum(men[each] for each in unnamed) == 1 else chess.piece_name(kind)
        return f"{_NUMBERS[count - 2]} {name}s" if count > 1 else "the queen" if name == "queen" else f"a {name}"

    return [words(kind, count) for kind, count in sorted(men.items(), reverse=True)]
