"""The squares that take part in a line of play."""

from collections.abc import Iterator, Sequence

import chess

from explain.position import Mark


def trace(start: chess.Board, line: Sequence[str]) -> Iterator[Mark]:
    board = start.copy()
    for ply, name in enumerate(line):
        try:
            move = board.parse_uci(name)
        except ValueError:
            return
        if not move:
            return
        is_own, mover, goal = ply % 2 == 0, board.turn, move.to_square
        path = chess.between(move.from_square, goal)
        board.push(move)
        targets = board.attacks_mask(goal) & board.occupied_co[not mover]
        allies, foes = board.attackers_mask(mover, goal), board.attackers_mask(not mover, goal)
        source = chess.BB_SQUARES[move.from_square]
        if is_own:
            yield Mark(chess.square_name(move.from_square), ply, "acts")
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


def _check_zone(board: chess.Board) -> chess.Bitboard:
    """A king in check, the squares around it, and the men that check it."""
    if not (checkers := board.checkers_mask()):
        return chess.BB_EMPTY
    king = chess.msb(board.pieces_mask(chess.KING, board.turn))
    return chess.BB_SQUARES[king] | chess.BB_KING_ATTACKS[king] | checkers | _lines(king, checkers)
