"""Edits that ask about one square and nothing else: they give no check, and they reach kings and their shields."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import cast

import chess

from adapters.games.chess.edits import Changes, Editable, make_edit, man_words, piece_words, squares_by_relevance
from adapters.games.chess.material import WORTH
from explain.position import Edit

_KING_STEPS = 2


def gentle_edits(position: Editable, moves: Sequence[chess.Move]) -> list[Edit]:
    editor, edits = _Editor(position, moves), []
    for square in squares_by_relevance(position.board, moves[0]):
        piece = position.board.piece_at(square)
        if piece is None:
            attempts, count, obstacle = editor.blockers(square), 1, "no man can be put there"
        elif piece.piece_type == chess.KING:
            attempts, count, obstacle = editor.displacements(square, piece), _KING_STEPS, "the king has nowhere to go"
        else:
            attempts, count, obstacle = editor.removals(square, piece), 1, "no edit there leaves a game to play"
        edits += list(islice(attempts, count)) or [Edit(chess.square_name(square), bool(piece), None, obstacle)]
    known = {edit.changed: edit for edit in edits if edit.position}
    for index, edit in enumerate(edits[:]):
        if edit.control:
            if edit.control.changed not in known:
                edits.append(edit.control)
            edits[index] = edit._replace(control=known.setdefault(edit.control.changed, edit.control))
    return edits


class _Editor:
    """Each method yields the usable ways to test a square, the best first."""

    def __init__(self, position: Editable, moves: Sequence[chess.Move]) -> None:
        self._position, self._board, self._moves = position, position.board, moves
        self._ends = chess.SquareSet(end for move in moves for end in (move.from_square, move.to_square))
        self._paths = self._ends.copy()
        for move in moves:
            self._paths |= chess.between(move.from_square, move.to_square)

    def blockers(self, square: chess.Square) -> Iterator[Edit]:
        """Off the move's path, a man must not forbid the move just by guarding the square that a king goes to."""
        for edit in self._arrivals(square):
            if square in self._paths or all(map(_board(edit).is_legal, self._moves)):
                yield edit

    def removals(self, square: chess.Square, piece: chess.Piece) -> Iterator[Edit]:
        """A piece that shields its king cannot simply go: a humbler one takes its place, or the king steps aside."""
        words, man, stand_in = piece_words(piece), man_words(self._board, square), _humblest(square, piece.color)
        material = WORTH[piece.piece_type] * (1 if piece.color == self._board.turn else -1)
        for edit in self._made({square: None}, f"remove the {words}", f"Without {man}"):
            yield edit._replace(is_removal=True, material=material)
        if stand_in != piece:
            kind = chess.piece_name(stand_in.piece_type)
            condition = f"With a {kind} in place of {man}"
            yield from self._made({square: stand_in}, f"turn the {words} into a {kind}", condition)
        for step in self._king_steps(piece.color):
            home, refuge = map(chess.parse_square, step.changed)
            changes = {square: None, home: None, refuge: chess.Piece(chess.KING, piece.color)}
            aside = f"its king on {step.changed[1]}"
            for edit in self._made(changes, f"remove the {words} and put {aside}", f"Without {man} and with {aside}"):
                yield edit._replace(control=step)

    def displacements(self, home: chess.Square, king: chess.Piece) -> Iterator[Edit]:
        """A king that is hemmed in changes places with a neighbour, since far from home it would be a new target."""
        steps = list(self._king_steps(king.color, reach=1))
        swaps: list[Edit] = []
        beside = chess.BB_KING_ATTACKS[home] & chess.BB_RANKS[chess.square_rank(home)]
        for square in chess.SquareSet(beside & self._board.occupied_co[king.color]) - self._ends if not steps else ():
            pair = f"{man_words(self._board, home)} and {man_words(self._board, square)}"
            changes = {home: self._board.piece_at(square), square: king}
            swaps += self._made(changes, f"swap {pair}", f"With {pair} swapped")
        yield from steps or swaps or islice(self._king_steps(king.color), 1)

    def _king_steps(self, colour: chess.Color, reach: int = 7) -> Iterator[Edit]:
        """To the nearest free squares off the move's path, those on the king's own rank first."""
        king, home = chess.Piece(chess.KING, colour), chess.msb(self._board.pieces_mask(chess.KING, colour))
        taken = self._paths | self._board.occupied

        def strangeness(square: chess.Square) -> tuple[int, int]:
            return chess.square_distance(home, square), abs(chess.square_rank(square) - chess.square_rank(home))

        for square in sorted(~taken, key=strangeness):
            if chess.square_distance(home, square) <= reach and not self._board.is_attacked_by(not colour, square):
                words, name = piece_words(king), chess.square_name(square)
                condition = f"With the {words} on {name} instead of {chess.square_name(home)}"
                yield from self._made({home: None, square: king}, f"move the {words} to {name}", condition)

    def _arrivals(self, square: chess.Square) -> Iterator[Edit]:
        """A new man or, where the side can have no more, the one that is furthest from the move."""
        # On the move's goal an enemy would not block it, but be taken.
        first = self._board.turn if any(square == move.to_square for move in self._moves) else not self._board.turn
        for colour in (first, not first):
            added = _humblest(square, colour)
            words = piece_words(added)
            condition = f"With a {words} on {chess.square_name(square)}"
            yield from self._made({square: added}, f"add a {words}", condition)
            if sources := self._board.pieces(added.piece_type, colour) - self._ends:
                source = max(sources, key=lambda other: sum(chess.square_distance(other, end) for end in self._ends))
                name = chess.square_name(source)
                note = f"move the {words} here from {name}"
                yield from self._made({square: added, source: None}, note, f"{condition} instead of {name}")

    def _made(self, changes: Changes, note: str, condition: str) -> Iterator[Edit]:
        """Nothing if the edit gives check, which makes nearly every move illegal whatever the square means to it."""
        edit = make_edit(self._position, changes, note, condition)
        if edit.position and not _board(edit).checkers_mask() & ~self._board.checkers_mask():
            yield edit


def _board(edit: Edit) -> chess.Board:
    return cast(Editable, edit.position).board


def _humblest(square: chess.Square, colour: chess.Color) -> chess.Piece:
    return chess.Piece(chess.KNIGHT if chess.BB_SQUARES[square] & chess.BB_BACKRANKS else chess.PAWN, colour)
