"""What a quiet move does for the piece that makes it."""

from collections.abc import Iterator

import chess

from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.coaching.structure import (
    CENTRE,
    ahead,
    file_name,
    file_of,
    is_endgame,
    is_hole,
    is_outpost,
    passed_pawns,
    pawns_of,
    rank_of,
)
from adapters.games.chess.material import kind_words, king, man, risk
from adapters.games.chess.validity import side_name
from adapters.games.wording import listed

_LONG_DIAGONALS = chess.ray(chess.A1, chess.H8) | chess.ray(chess.A8, chess.H1)
_HOMES = {chess.KNIGHT: "bg", chess.BISHOP: "cf"}
_OPENING_MOVES = 25


def scope(board: chess.Board, square: chess.Square) -> int:
    """How many squares a piece can go to without being taken by a pawn."""
    side = bool(board.color_at(square))
    guards = pawns_of(board, not side)
    guards = chess.shift_down(guards) if side else chess.shift_up(guards)
    barred = board.occupied_co[side] | chess.shift_left(guards) | chess.shift_right(guards)
    return (board.attacks_mask(square) & ~barred).bit_count()


def piece_remarks(line: Line) -> Iterator[Remark]:
    before, move, after, side = line.boards[0], line.moves[0], line.boards[1], line.side
    source, goal, kind = move.from_square, move.to_square, before.piece_type_at(move.from_square)
    if kind == chess.KING:
        yield from _castling(line) if before.is_castling(move) else _king_remarks(line)
        return
    name = kind_words(before, source)
    if kind in _HOMES:
        yield from _minor_piece_remarks(line)
    elif kind == chess.ROOK:
        yield from _rook_remarks(line)
    if (
        kind == chess.QUEEN
        and rank_of(goal, side) >= 6 > rank_of(source, side)
        and not line.takes(0)
        and not line.is_taken(0)
    ):
        yield Remark(3.6, "post", f"invades {side_name(not side)}'s position with the queen")
    for pawn in passed_pawns(after, not side):
        if goal == pawn + (8 if not side else -8):
            yield Remark(4.6, "post", f"blockades the passed pawn on {chess.square_name(pawn)}")
    if CENTRE >> goal & 1 and not CENTRE >> source & 1:
        yield Remark(3.2, "post", f"centralises the {name}")
    if _joins_attack(before, after, move):
        yield Remark(3.8, "threat", f"brings the {name} into the attack on the king")
    if (new := scope(after, goal)) >= (old := scope(before, source)) + 3:
        yield Remark(2.4, "post", f"makes the {name} more active: it reaches {new} squares instead of {old}")
    if _are_rooks_connected(after, side) and not _are_rooks_connected(before, side) and kind != chess.ROOK:
        yield Remark(3.1, "rooks", "connects the rooks")


def _minor_piece_remarks(line: Line) -> Iterator[Remark]:
    before, move, after, side = line.boards[0], line.moves[0], line.boards[1], line.side
    source, goal, name = move.from_square, move.to_square, kind_words(before, move.from_square)
    is_at_home = rank_of(source, side) == 1 and file_name(source) in _HOMES[before.piece_type_at(source) or 0]
    if is_at_home and before.fullmove_number <= _OPENING_MOVES and not is_endgame(before):
        covered = [chess.square_name(square) for square in after.attacks(goal) & CENTRE & ~after.occupied_co[side]]
        how = f" with an eye on {listed(covered)}" if len(covered) == 1 else " towards the centre" * bool(covered)
        if name == "bishop" and _LONG_DIAGONALS >> goal & 1:
            how = " to the long diagonal"
        elif name == "bishop" and (weak := after.attacks(goal) & after.pawns & (chess.BB_F7 if side else chess.BB_F2)):
            how = f" with an eye on {chess.square_name(weak.pop())}"
        yield Remark(5, "development", "develops a piece" if line.takes(0) else f"develops the {name}{how}")
        if _may_castle(after, side) and not _may_castle(before, side):
            yield Remark(3.7, "plan", "clears the way for castling")
        elif before.castling_rights & before.occupied_co[side] and not _minors_at_home(after, side):
            yield Remark(3.2, "plan", "completes the development of the minor pieces")
        elif before.has_kingside_castling_rights(side) and file_name(source) in "fg":
            yield Remark(3, "plan", "brings castling a step closer")
    elif is_outpost(after, goal, side):
        yield Remark(5, "post", f"puts the {name} on an outpost, where no pawn can attack it")
    elif name == "knight" and is_hole(after, goal, side) and rank_of(goal, side) > 4:
        yield Remark(3.6, "post", "plants the knight where no pawn can attack it")
    elif (
        name == "bishop"
        and after.attacks_mask(goal) & CENTRE
        and _LONG_DIAGONALS >> goal & ~_LONG_DIAGONALS >> source & 1
    ):
        yield Remark(3.3, "post", "puts the bishop on the long diagonal")
    for ply in (2, 4) if name == "knight" else ():
        if ply < len(line) and line.moves[ply].from_square == goal:
            post = line.moves[ply].to_square
            is_free = not line.takes(ply) and not risk(line.boards[ply], goal)
            if is_free and is_outpost(after, post, side):
                yield Remark(4.4, "plan", f"heads for the outpost on {chess.square_name(post)}")
            elif is_free and rank_of(post, side) >= max(4, rank_of(source, side)) and post != source and not is_at_home:
                yield Remark(3, "plan", f"reroutes the knight towards {chess.square_name(post)}")


def _minors_at_home(board: chess.Board, side: chess.Color) -> chess.Bitboard:
    return (board.knights | board.bishops) & board.occupied_co[side] & (chess.BB_RANK_1 if side else chess.BB_RANK_8)


def _rook_remarks(line: Line) -> Iterator[Remark]:
    before, move, after, side = line.boards[0], line.moves[0], line.boards[1], line.side
    source, goal = move.from_square, move.to_square
    file, name, home = file_of(goal), file_name(goal), king(after, side)
    is_lucena = rank_of(home, side) == 8 and any(rank_of(pawn, side) == 7 for pawn in after.attacks(home) & after.pawns)
    if is_lucena and rank_of(goal, side) == 4 and after.occupied.bit_count() == 5 and after.rooks.bit_count() == 2:
        yield Remark(9.5, "post", "builds a bridge: the rook will shield the king from checks, so the pawn can promote")
    seventh = chess.BB_RANK_7 if side else chess.BB_RANK_2
    has_prey = seventh & pawns_of(after, not side) or rank_of(king(after, not side), side) == 8
    if seventh >> goal & 1 and not seventh >> source & 1 and has_prey:
        yield Remark(5.3, "post", f"brings the rook to the {'seventh' if side else 'second'} rank")
    if file >> source & 1:
        return
    for owner in chess.COLORS:
        for pawn in passed_pawns(after, owner):
            if pawn in after.attacks(goal) and ahead(goal, owner) & file & chess.BB_SQUARES[pawn]:
                yield Remark(5.1, "file", f"puts the rook behind the passed pawn on {chess.square_name(pawn)}")
    if not file & pawns_of(after, side) and after.pawns.bit_count() > 4:
        state = "half-open" if file & after.pawns else "open"
        if after.attacks_mask(goal) & file & after.pieces_mask(chess.ROOK, side):
            yield Remark(5, "file", f"doubles the rooks on the {state} {name}-file")
        else:
            verb = "contests" if state == "open" and file & after.pieces_mask(chess.ROOK, not side) else "takes"
            yield Remark(4.8 if state == "open" else 4.2, "file", f"{verb} the {state} {name}-file with the rook")
    elif any(after.attacks_mask(pawn) & pawns_of(after, not side) for pawn in after.attacks(goal) & file & after.pawns):
        yield Remark(4.5, "file", f"puts the rook on the {name}-file, which a pawn trade can open")
    elif facing := file & after.pieces_mask(chess.QUEEN, not side):
        yield Remark(2.9, "file", f"lines the rook up with {man(after, chess.msb(facing))}")
    elif name in "de" and rank_of(goal, side) == 1 and file_name(source) not in "de" and not is_endgame(before):
        yield Remark(2.6, "file", f"brings the rook to the central {name}-file")


def _castling(line: Line) -> Iterator[Remark]:
    rooks = "connects the rooks" if _are_rooks_connected(line.boards[1], line.side) else "brings the rook into play"
    yield Remark(6, "king", f"gets the king out of the centre and {rooks}")


def _king_remarks(line: Line) -> Iterator[Remark]:
    before, move, after, side = line.boards[0], line.moves[0], line.boards[1], line.side
    source, goal, other = move.from_square, move.to_square, king(before, not side)
    if not is_endgame(before):
        if file_name(goal) in "abgh" and file_name(source) in "cdef" and rank_of(goal, side) <= 2:
            yield Remark(2.8, "king", "tucks the king away from the centre")
        return
    is_facing = chess.square_distance(goal, other) == chess.square_manhattan_distance(goal, other) == 2
    if is_facing and after.occupied == after.kings | after.pawns and after.pawns:
        yield Remark(9.2, "king", "takes the opposition")

    def nears(square: chess.Square) -> bool:
        return chess.square_distance(goal, square) < chess.square_distance(source, square)

    for pawn in passed_pawns(after, not side):
        is_urgent = rank_of(pawn, not side) >= 4 and chess.square_distance(goal, pawn) <= 4
        if is_urgent and (nears(chess.square(chess.square_file(pawn), 0 if side else 7)) or nears(pawn)):
            yield Remark(
                3.6, "king", f"brings the king closer to stopping the passed pawn on {chess.square_name(pawn)}"
            )
    for pawn in filter(nears, passed_pawns(after, side)):
        yield Remark(3.4, "king", f"brings the king towards its passed pawn on {chess.square_name(pawn)}")
    if _remoteness(goal) < _remoteness(source):
        yield Remark(3.5, "king", "brings the king towards the centre for the endgame")
    elif rank_of(goal, side) > rank_of(source, side) and not before.is_check():
        yield Remark(2.5, "king", "brings the king forward for the endgame")


def _remoteness(square: chess.Square) -> int:
    return min(chess.square_manhattan_distance(square, middle) for middle in chess.scan_forward(CENTRE))


def _joins_attack(before: chess.Board, after: chess.Board, move: chess.Move) -> bool:
    side = before.turn
    zone = chess.BB_KING_ATTACKS[king(after, not side)]
    if not after.pieces_mask(chess.QUEEN, side) or before.attacks_mask(move.from_square) & zone or is_endgame(after):
        return False
    pieces = chess.scan_forward(after.occupied_co[side] & ~after.pawns)
    attackers = [piece for piece in pieces if after.attacks_mask(piece) & zone]
    return move.to_square in attackers and len(attackers) > (2 if file_name(king(after, not side)) in "de" else 1)


def _are_rooks_connected(board: chess.Board, side: chess.Color) -> bool:
    rooks = board.pieces_mask(chess.ROOK, side) & (chess.BB_RANK_1 if side else chess.BB_RANK_8)
    return rooks.bit_count() == 2 and bool(board.attacks_mask(chess.msb(rooks)) & rooks)


def _may_castle(board: chess.Board, side: chess.Color) -> bool:
    rooks = chess.scan_forward(board.castling_rights & board.occupied_co[side])
    return any(not chess.between(king(board, side), rook) & board.occupied for rook in rooks)
