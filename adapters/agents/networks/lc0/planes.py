"""Chess boards as lc0's planes. Each plane is first a 64-bit set of squares, from White's side."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce

import chess
import numpy as np
from numpy.typing import NDArray

from adapters.agents.networks.layers import Floats
from adapters.agents.networks.lc0.input_formats import PLANES, InputFormat
from adapters.agents.networks.lc0.moves import PolicyMove, policy_moves
from adapters.games.chess.moves import MOVE_TABLE

Orientation = tuple[Callable[[int], int], ...]
"""The reflections that turn a set of squares to the network's view."""

_SLOTS, _SLOT_PLANES = 8, 13
_CLOCK = 109
_ALL = chess.BB_ALL
_START = chess.Board()
_PROMOTIONS = {chess.QUEEN: "q", chess.ROOK: "r", chess.BISHOP: "b"}


def planes(boards: Sequence[chess.Board], input_format: InputFormat, history: bool) -> Floats:
    sets = np.array([_sets(board, input_format, history) for board in boards], "<u8")
    squares = np.unpackbits(sets.view(np.uint8), bitorder="little").reshape(-1, PLANES, 64)
    for row, board in enumerate(boards):
        if turn := orientation(board, input_format):
            squares[row] = squares[row].take(_origins(turn), axis=1)
    values = squares.astype(np.float32)
    values[:, _CLOCK] = [[board.halfmove_clock * input_format.clock_scale] for board in boards]
    return values.reshape(-1, PLANES, 8, 8)


def orientation(board: chess.Board, input_format: InputFormat) -> Orientation:
    turn: Orientation = () if board.turn == chess.WHITE else (chess.flip_vertical,)
    if not input_format.canonical or board.clean_castling_rights():
        return turn
    own = board.occupied_co[board.turn]
    if chess.square_file(chess.lsb(board.kings & own)) < 4:
        turn += (chess.flip_horizontal,)
    if board.pawns:
        return turn
    if chess.square_rank(chess.lsb(_turned(board.kings & own, turn))) >= 4:
        turn += (chess.flip_vertical,)
    beyond_diagonal = sum(divmod(chess.lsb(_turned(board.kings & own, turn)), 8)) - 7
    other: Orientation = (*turn, chess.flip_anti_diagonal)
    if beyond_diagonal:
        return other if beyond_diagonal > 0 else turn
    sets = board.occupied, own, board.kings, board.queens, board.rooks, board.knights, board.bishops
    return min(turn, other, key=lambda each: [_turned(squares, each) for squares in sets])


@cache
def policy_indices(turn: Orientation) -> NDArray[np.intp]:
    """Moves that the mover can never make get index 0."""
    index, seen_at = {move: index for index, move in enumerate(policy_moves())}, np.argsort(_origins(turn)).tolist()
    moves = (
        PolicyMove(seen_at[move.from_square], seen_at[move.to_square], _PROMOTIONS.get(move.promotion or 0, ""))
        for move in MOVE_TABLE
    )
    return np.array([index.get(move, 0) for move in moves])


def _turned(squares: int, turn: Orientation) -> int:
    return reduce(lambda value, reflect: reflect(value), turn, squares)


@cache
def _origins(turn: Orientation) -> NDArray[np.intp]:
    """For each square in the network's view, the square of the board that it shows."""
    return np.argsort([chess.lsb(_turned(square, turn)) for square in chess.BB_SQUARES])


def _sets(board: chess.Board, input_format: InputFormat, history: bool) -> list[int]:
    sets: list[int] = []
    rights = board.clean_castling_rights()
    for age, (past, pieces, repeated) in enumerate(_past(board, history)):
        if input_format.canonical and age and (past.clean_castling_rights() != rights or _en_passant(past)):
            break
        if not (input_format.repetitions_only and age and not repeated):
            sets += [*pieces, _ALL * repeated]
        if len(sets) == _SLOTS * _SLOT_PLANES or (input_format.canonical and past.halfmove_clock == 0):
            break
    sets += [0] * (_SLOTS * _SLOT_PLANES - len(sets))
    black = _ALL * (board.turn == chess.BLACK)
    state = black
    if input_format.canonical:
        far_rank = chess.BB_RANK_8 if board.turn == chess.WHITE else chess.BB_RANK_1
        state = far_rank & chess.BB_FILES[chess.square_file(square)] if (square := _en_passant(board)) else 0
    return [*sets, *_castling(board, rights, input_format), state, 0, black * input_format.shows_colour, _ALL]


def _past(board: chess.Board, history: bool) -> Iterator[tuple[chess.Board, list[int], bool]]:
    """Each known board, latest first, with its pieces and whether it repeats one; then copies of the oldest."""
    mover = board.turn
    if history:
        board = board.copy()
        while board.move_stack:
            yield board.copy(stack=False), _pieces(board, mover), board.is_repetition(2)
            board.pop()
    pieces = _pieces(board, mover)
    yield board, pieces, False
    # The engine leaves the time before a game empty. Were that done in an explanation, every edit would fill it.
    if history and board.epd() == _START.epd():
        return
    if square := _en_passant(board):
        pieces = pieces.copy()
        pieces[0 if board.turn != mover else 6] ^= chess.BB_SQUARES[square - 8] | chess.BB_SQUARES[square + 8]
    yield from [(board, pieces, False)] * (_SLOTS - 1)


def _pieces(board: chess.Board, mover: chess.Color) -> list[int]:
    kinds = board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings
    return [kind & side for side in (board.occupied_co[mover], board.occupied_co[not mover]) for kind in kinds]


def _en_passant(board: chess.Board) -> chess.Square | None:
    return board.ep_square if board.has_pseudo_legal_en_passant() else None


def _castling(board: chess.Board, rights: int, input_format: InputFormat) -> list[int]:
    rooks = []
    for colour in (board.turn, not board.turn):
        own = board.occupied_co[colour]
        left_of_king = (board.kings & own) - 1
        rooks += [rights & own & left_of_king, rights & own & ~left_of_king]
    if input_format.castling_rooks:
        return [rooks[0] | rooks[2], rooks[1] | rooks[3], 0, 0]
    return [_ALL * bool(rook) for rook in rooks]
