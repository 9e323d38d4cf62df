"""What a quiet pawn move does."""

from collections.abc import Iterator

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.coaching.structure import (
    CENTRE,
    file_name,
    is_endgame,
    passed_pawns,
    pawns_of,
    rank_of,
)
from adapters.games.chess.material import king, man
from adapters.games.wording import listed

_QUEENSIDE = chess.BB_FILE_A | chess.BB_FILE_B | chess.BB_FILE_C
_KINGSIDE = chess.BB_FILE_F | chess.BB_FILE_G | chess.BB_FILE_H
_STEPS = {7: "one step", 6: "two steps", 5: "three steps"}


def makes_luft(line: Line) -> bool:
    """Whether a pawn move gives a king that was shut in on its back rank a safe square."""
    before, after, side = line.boards[0], line.boards[1], line.side
    home = king(before, side)

    def has_exit(board: chess.Board) -> bool:
        exits = chess.BB_KING_ATTACKS[home] & ~chess.BB_BACKRANKS & ~board.occupied_co[side]
        return any(not board.is_attacked_by(not side, square) for square in chess.scan_forward(exits))

    is_pawn = before.piece_type_at(line.moves[0].from_square) == chess.PAWN
    return is_pawn and rank_of(home, side) == 1 and file_name(home) in "abgh" and has_exit(after) > has_exit(before)


def pawn_remarks(line: Line) -> Iterator[Remark]:
    before, move, after, side = line.boards[0], line.moves[0], line.boards[1], line.side
    goal, rank = move.to_square, rank_of(move.to_square, side)
    if move.from_square in passed_pawns(before, side):
        distance = f", now {_STEPS[rank]} from queening" if rank in _STEPS else ""
        yield Remark(4 + rank / 4, "passed pawn", f"pushes the passed pawn{distance}")
    yield from _breaks(after, goal, side)
    heavy_pieces = (before.rooks | before.queens) & before.occupied_co[not side]
    if makes_luft(line) and heavy_pieces and rank == 3 and not line.takes(0):
        yield Remark(3.4, "defence", "gives the king an escape square (luft)")
    if CENTRE >> goal & 1 and not is_endgame(before):
        text = "takes space in the centre" if rank == 5 else "stakes a claim in the centre"
        yield Remark(4.2, "space", "keeps a pawn in the centre" if line.takes(0) else text)
    elif (held := after.attacks(goal) & CENTRE & ~after.occupied) and not is_endgame(before):
        yield Remark(3.3, "space", f"fights for the central square {chess.square_name(held.pop())}")
    if not line.takes(0):
        yield from _wing_play(after, goal, side)


def _breaks(after: chess.Board, pawn: chess.Square, side: chess.Color) -> Iterator[Remark]:
    hit = list(after.attacks(pawn) & pawns_of(after, not side))
    for target in hit:
        if leaning := after.attacks(target) & pawns_of(after, not side):
            text = f"undermines {man(after, leaning.pop())} by striking at its support on {chess.square_name(target)}"
            yield Remark(4.8, "threat", text)
    if hit:
        yield Remark(4.7, "threat", f"challenges {listed([man(after, target) for target in hit])}")


def _wing_play(after: chess.Board, pawn: chess.Square, side: chess.Color) -> Iterator[Remark]:
    rank = rank_of(pawn, side)
    for wing, name in ((_QUEENSIDE, "queenside"), (_KINGSIDE, "kingside")):
        if not wing >> pawn & 1 or rank < 4:
            continue
        own, other = ((pawns_of(after, colour) & wing).bit_count() for colour in (side, not side))
        is_king_there = wing >> king(after, not side) & 1 and after.pieces_mask(chess.QUEEN, side)
        if is_king_there and not is_endgame(after) and (rank > 4 or not wing >> king(after, side) & 1):
            yield Remark(3.9, "space", "advances a pawn against the enemy king")
        elif own > other > 0 and is_endgame(after):
            yield Remark(3.6, "space", f"advances the pawn majority on the {name}")
        elif other:
            yield Remark(1.1 + rank * 0.4, "space", f"gains space on the {name}")
