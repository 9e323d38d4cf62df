"""Changes to a chess board that test what a move depends on."""

from collections.abc import Mapping
from typing import Protocol

import chess

from adapters.games.chess import validity
from explain.position import Edit, Position


class Editable(Protocol):
    @property
    def board(self) -> chess.Board: ...

    def with_board(self, board: chess.Board) -> Position: ...


Changes = Mapping[chess.Square, chess.Piece | None]
"""The new content of each changed square. The first is the square that the edit tests."""


def make_edit(position: Editable, changes: Changes, note: str, condition: str = "") -> Edit:
    """Any change to the board, as a position that is safe for engines or as the reason that there is none."""
    board = _changed_board(position.board, changes)
    tested = next(iter(changes))
    if reason := validity.fault(board):
        return _untested(position, tested, reason)
    if ending := validity.ending(board):
        return _untested(position, tested, ending.reason)
    changed = tuple(map(chess.square_name, changes))
    occupied = position.board.piece_at(tested) is not None
    return Edit(changed[0], occupied, position.with_board(board), note, changed, condition)


def point_edits(position: Editable, move: chess.Move) -> list[Edit]:
    """One edit for each square, those that most likely matter to the move first."""
    return [
        _remove(position, square, piece) if (piece := position.board.piece_at(square)) else _occupy(position, square)
        for square in squares_by_relevance(position.board, move)
    ]


def piece_words(piece: chess.Piece) -> str:
    return f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}"


def man_words(board: chess.Board, square: chess.Square) -> str:
    """Such as "the white rook on d1"."""
    piece = board.piece_at(square)
    assert piece
    return f"the {piece_words(piece)} on {chess.square_name(square)}"


def _changed_board(original: chess.Board, changes: Changes) -> chess.Board:
    board = original.copy()
    for square, piece in changes.items():
        board.set_piece_at(square, piece)
        board.castling_rights &= ~chess.BB_SQUARES[square]
    # In Chess960 a king that was moved along its rank would otherwise keep its rights.
    for colour, rank in ((chess.WHITE, chess.BB_RANK_1), (chess.BLACK, chess.BB_RANK_8)):
        if board.king(colour) != original.king(colour):
            board.castling_rights &= ~rank
    validity.repair(board)
    return board


def _untested(position: Editable, square: chess.Square, reason: str) -> Edit:
    return Edit(chess.square_name(square), position.board.piece_at(square) is not None, None, reason)


def _remove(position: Editable, square: chess.Square, piece: chess.Piece) -> Edit:
    if piece.piece_type == chess.KING:
        return _untested(position, square, "a king cannot be removed")
    return make_edit(position, {square: None}, f"remove the {piece_words(piece)}")


def _occupy(position: Editable, square: chess.Square) -> Edit:
    """Adds a man of the opponent or, where they can have no more, moves their cheapest one there."""
    board = position.board
    kind = chess.KNIGHT if chess.BB_SQUARES[square] & chess.BB_BACKRANKS else chess.PAWN
    added = chess.Piece(kind, not board.turn)
    if not _changed_board(board, {square: added}).status() & chess.Status.TOO_MUCH_MATERIAL:
        return make_edit(position, {square: added}, f"add a {piece_words(added)}")

    passed = board.copy()
    passed.push(chess.Move.null())
    passed.castling_rights = chess.BB_EMPTY
    arrivals = {
        move.from_square: piece
        for move in passed.generate_legal_moves(to_mask=chess.BB_SQUARES[square])
        if (piece := board.piece_at(move.from_square))
    }
    if not arrivals:
        opponent = validity.side_name(added.color)
        return _untested(position, square, f"{opponent} can have no more men, and none can get there")
    source, piece = min(arrivals.items(), key=lambda arrival: (arrival[1].piece_type, arrival[0]))
    arrived = added if piece.piece_type == chess.PAWN else piece  # A pawn that reaches the last rank promotes.
    note = f"move the {piece_words(piece)} from {chess.square_name(source)}"
    return make_edit(position, {square: arrived, source: None}, note)._replace(is_move=True)


def squares_by_relevance(board: chess.Board, move: chess.Move) -> list[chess.Square]:
    ends = move.from_square, move.to_square
    after = board.copy()
    after.push(move)
    path = chess.SquareSet(ends) | chess.between(*ends)
    contacts = after.attacks(move.to_square) & after.occupied
    for colour in chess.COLORS:
        contacts |= after.attackers(colour, move.to_square)

    def remoteness(square: chess.Square) -> tuple[bool, bool, bool, int]:
        distance = min(chess.square_distance(square, end) for end in ends)
        return square not in path, square not in contacts, board.piece_at(square) is None, distance

    return sorted(chess.SQUARES, key=remoteness)
