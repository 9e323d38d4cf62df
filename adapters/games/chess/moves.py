"""The move table that all positions share, and moves as people and protocols write them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import chess

from adapters.games.chess.validity import side_name
from explain.errors import InputError


def _conceivable_moves() -> Iterator[chess.Move]:
    for source in chess.SQUARES:
        for target in chess.SQUARES:
            if source != target and (chess.ray(source, target) or chess.BB_KNIGHT_ATTACKS[source] >> target & 1):
                yield chess.Move(source, target)
            ranks = chess.square_rank(source), chess.square_rank(target)
            if ranks in ((6, 7), (1, 0)) and chess.square_distance(source, target) == 1:
                for piece in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT):
                    yield chess.Move(source, target, piece)


MOVE_TABLE = tuple(_conceivable_moves())
"""Castling is entered as king takes rook, in standard chess too."""
_INDEX = {move.uci(): index for index, move in enumerate(MOVE_TABLE)}
_UCI_MOVE = re.compile(r"[a-h][1-8][a-h][1-8][qrbnQRBN]?|[A-H][1-8][A-H][1-8][QRBN]?")


def move_index(board: chess.Board, move: chess.Move) -> int:
    return _INDEX[board.uci(move, chess960=True)]


def read_move(board: chess.Board, text: str) -> chess.Move:
    """A legal move or the null move, from UCI or SAN."""
    try:
        move = board.parse_uci(text.lower()) if _UCI_MOVE.fullmatch(text) else board.parse_san(text.rstrip("!?"))
    except chess.AmbiguousMoveError as error:
        raise InputError(f"{text} is ambiguous: more than one piece can go there") from error
    except chess.IllegalMoveError as error:
        raise InputError(f"{text} is illegal for {side_name(board.turn)} in {board.fen()}") from error
    except ValueError as error:
        raise InputError(f"{text[:40]!r} is not a chess move; write one like e2e4, e7e8q or Nf3") from error
    if not move and board.is_check():
        raise InputError(f"a null move is illegal while {side_name(board.turn)} is in check")
    return move


def push_move(board: chess.Board, text: str) -> str:
    """Plays the next move of a game and returns its UCI name. An error says where in the game it stands."""
    try:
        move = read_move(board, text)
    except InputError as error:
        raise InputError(f"{move_label(board)}: {error}") from error
    name = board.uci(move)
    board.push(move)
    return name


def move_label(board: chess.Board) -> str:
    return f"{side_name(board.turn)}'s move {board.fullmove_number}"


def line_words(board: chess.Board, moves: Iterable[str]) -> str:
    """Such as "23...Qxe5+ 24.Nxe5", as far as the moves are legal."""
    board, words = board.copy(stack=False), list[str]()
    with suppress(ValueError):
        for move in moves:
            number = f"{board.fullmove_number}." if board.turn else "" if words else f"{board.fullmove_number}..."
            words.append(number + board.san_and_push(board.parse_uci(move)))
    return " ".join(words)
