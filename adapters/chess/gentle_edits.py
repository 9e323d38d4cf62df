"""Edits that ask about one square and nothing else: they give no check, and they reach kings and their shields."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import chess

from adapters.chess.edits import Changes, make_edit, man_words, piece_words, squares_by_relevance
from explain.position import Edit

if TYPE_CHECKING:
    from adapters.chess.position import ChessPosition

_KING_STEPS = 2
Attempts = Iterator[tuple[Changes, str, str]]
"""Ways to test a square, each with its note and its condition, the best first."""


def gentle_edits(position: "ChessPosition", move: chess.Move) -> list[Edit]:
    board, edits = position.board, []
    for square in squares_by_relevance(board, move):
        piece = board.piece_at(square)
        if piece is None:
            attempts, count, obstacle = _blockers(board, square, move), 1, "no man can be put there"
        elif piece.piece_type == chess.KING:
            attempts, count, obstacle = _displacements(board, piece, move), _KING_STEPS, "the king has nowhere to go"
        else:
            attempts, count, obstacle = _removals(board, square, piece, move), 1, "every edit there ends the game"
        made = (make_edit(position, *attempt) for attempt in attempts)
        usable = list(islice((edit for edit in made if _gives_no_check(board, edit)), count))
        edits += usable or [Edit(chess.square_name(square), piece is not None, None, obstacle)]
    return edits


def _gives_no_check(board: chess.Board, edit: Edit) -> bool:
    """A new check would make nearly every move illegal, whatever the square means to it."""
    edited: chess.Board | None = getattr(edit.position, "board", None)
    return edited is not None and not edited.checkers_mask() & ~board.checkers_mask()


def _humblest(square: chess.Square, colour: chess.Color) -> chess.Piece:
    return chess.Piece(chess.KNIGHT if chess.BB_SQUARES[square] & chess.BB_BACKRANKS else chess.PAWN, colour)


def _blockers(board: chess.Board, square: chess.Square, move: chess.Move) -> Attempts:
    """A new man, or where the side can have no more, the one that is furthest from the move."""
    for colour in (not board.turn, board.turn):
        added = _humblest(square, colour)
        words = piece_words(added)
        condition = f"With a {words} on {chess.square_name(square)}"
        yield {square: added}, f"add a {words}", condition
        sources = board.pieces(added.piece_type, colour) - chess.SquareSet([move.from_square, move.to_square])
        if sources:
            source = max(sources, key=lambda other: _remoteness(other, move))
            name = chess.square_name(source)
            yield {square: added, source: None}, f"move the {words} here from {name}", f"{condition} instead of {name}"


def _removals(board: chess.Board, square: chess.Square, piece: chess.Piece, move: chess.Move) -> Attempts:
    """A piece that shields its king cannot simply go: a humbler one takes its place, or the king steps aside."""
    words, stand_in = piece_words(piece), _humblest(square, piece.color)
    man = man_words(board, square)
    yield {square: None}, f"remove the {words}", f"Without {man}"
    if stand_in != piece:
        kind = chess.piece_name(stand_in.piece_type)
        yield {square: stand_in}, f"turn the {words} into a {kind}", f"With a {kind} in place of {man}"
    king = chess.Piece(chess.KING, piece.color)
    for step, _, _ in _displacements(board, king, move):
        aside = f"its king on {chess.square_name(list(step)[1])}"
        yield {square: None, **step}, f"remove the {words} and put {aside}", f"Without {man} and with {aside}"


def _displacements(board: chess.Board, king: chess.Piece, move: chess.Move) -> Attempts:
    """The nearest free squares off the move's path, those on the king's own rank first."""
    home = chess.msb(board.pieces_mask(chess.KING, king.color))
    free = ~(board.occupied | chess.between(move.from_square, move.to_square) | chess.BB_SQUARES[move.to_square])

    def strangeness(square: chess.Square) -> tuple[int, int]:
        return chess.square_distance(home, square), abs(chess.square_rank(square) - chess.square_rank(home))

    for square in sorted(chess.SquareSet(free & chess.BB_ALL), key=strangeness):
        if not board.is_attacked_by(not king.color, square):
            words, name = piece_words(king), chess.square_name(square)
            condition = f"With the {words} on {name} instead of {chess.square_name(home)}"
            yield {home: None, square: king}, f"move the {words} to {name}", condition


def _remoteness(square: chess.Square, move: chess.Move) -> int:
    return chess.square_distance(square, move.from_square) + chess.square_distance(square, move.to_square)
