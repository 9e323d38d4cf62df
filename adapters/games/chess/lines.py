"""The squares that take part in a line of play."""

from collections.abc import Iterator, Sequence

import chess

from adapters.games.chess.material import king
from explain.position import Mark


def trace(start: chess.Board, line: Sequence[str]) -> Iterator[Mark]:
    board = start.copy()
    homes = list(chess.SQUARE_NAMES)  # Where the man on each square stood at the start.
    for ply, name in enumerate(line):
        try:
            move = board.parse_uci(name)
        except ValueError:
            return
        if not move:
            return
        is_own, mover, goal = ply % 2 == 0, board.turn, move.to_square
        path, takes = chess.between(move.from_square, goal), board.is_capture(move)
        homes[goal] = homes[move.from_square]
        board.push(move)
        targets = board.attacks_mask(goal) & board.occupied_co[not mover]
        allies, foes = board.attackers_mask(mover, goal), board.attackers_mask(not mover, goal)
        source = chess.BB_SQUARES[move.from_square]
        if is_own:
            yield Mark(homes[goal], ply, "acts")
            if takes or board.is_check():
                yield Mark(homes[goal], ply, "forces")
            for square in chess.scan_forward(_keepers(board) & ~chess.BB_SQUARES[goal]):
                yield Mark(homes[square], ply, "covers")
            serving = path | allies | _lines(goal, allies | targets)
            touched = targets | foes | _check_zone(board)
        else:
            # Where the opponent moves, the mover's men that cover the square are what matters.
            serving, touched = foes, source | path | _lines(goal, foes)
        for square in chess.scan_forward(serving | chess.BB_SQUARES[goal]):
            yield Mark(chess.square_name(square), ply, "serves")
        for square in chess.scan_forward(touched):
            yield Mark(chess.square_name(square), ply, "touched")


def _lines(centre: chess.Square, ends: chess.Bitboard) -> chess.Bitboard:
    squares = chess.BB_EMPTY
    for end in chess.scan_forward(ends):
        squares |= chess.between(centre, end)
    return squares


def _keepers(board: chess.Board) -> chess.Bitboard:
    """The men that cover the squares around a king in check."""
    keepers = chess.BB_EMPTY
    if board.is_check():
        for flight in chess.scan_forward(board.attacks_mask(king(board, board.turn)) & ~board.occupied_co[board.turn]):
            keepers |= board.attackers_mask(not board.turn, flight)
    return keepers


def _check_zone(board: chess.Board) -> chess.Bitboard:
    """A king in check, the squares around it, and the men that check it."""
    if not (checkers := board.checkers_mask()):
        return chess.BB_EMPTY
    home = king(board, board.turn)
    return chess.BB_SQUARES[home] | chess.BB_KING_ATTACKS[home] | checkers | _lines(home, checkers)
