"""Which boards may reach an engine. Engines trust their input, and many crash on a board that no game can reach."""

import chess

from explain.errors import InputError
from explain.position import MATE, Ending

# Engines keep the counters in small integers. A game is drawn at 150 quiet half-moves anyway.
_MAX_HALFMOVE_CLOCK = 150
_MAX_MOVE_NUMBER = 9999


def read_board(fen: str, *, chess960: bool) -> chess.Board:
    """A repaired board, or an InputError that says why the FEN is refused."""
    try:
        board = chess.Board(fen, chess960=chess960)
    except ValueError as error:
        raise InputError(f"bad FEN: {error!s:.200}") from error
    repair(board)
    if reason := fault(board):
        raise InputError(f"impossible position: {reason}")
    return board


def repair(board: chess.Board) -> None:
    """Forgets the moves played, and drops the castling and en passant rights that the board does not bear out."""
    board.clear_stack()
    board.promoted = chess.BB_EMPTY
    board.castling_rights = board.clean_castling_rights()
    if board.ep_square is not None and (
        board.status() & (chess.Status.INVALID_EP_SQUARE | chess.Status.IMPOSSIBLE_CHECK)
        or not board.has_legal_en_passant()
    ):
        board.ep_square = None
    board.halfmove_clock = min(board.halfmove_clock, _MAX_HALFMOVE_CLOCK)
    board.fullmove_number = min(board.fullmove_number, _MAX_MOVE_NUMBER)


def fault(board: chess.Board) -> str | None:
    """Why a repaired board is unsafe, or None if it is safe."""
    status = board.status()
    if not status:
        return None
    for colour in chess.COLORS:
        kings = len(board.pieces(chess.KING, colour))
        if kings != 1:
            return f"{side_name(colour)} has {f'{kings} kings' if kings else 'no king'}"
    if status & chess.Status.PAWNS_ON_BACKRANK:
        return f"a pawn stands on {chess.square_name(chess.lsb(board.pawns & chess.BB_BACKRANKS))}"
    if status & chess.Status.TOO_MUCH_MATERIAL:
        return "too many men: a side has more than 8 pawns, or more extra pieces than pawns missing"
    if status & chess.Status.OPPOSITE_CHECK:
        return f"{side_name(not board.turn)} is in check with {side_name(board.turn)} to move"
    return f"{side_name(board.turn)} is in a check that no move could have given"


def ending(board: chess.Board) -> Ending | None:
    """Draws by rule do not count: engines still choose moves in them."""
    if any(board.generate_legal_moves()):
        return None
    return Ending("checkmate", 0.0, -MATE) if board.is_check() else Ending("stalemate", 0.5, 0.0)


def side_name(colour: chess.Color) -> str:
    return chess.COLOR_NAMES[colour].capitalize()
