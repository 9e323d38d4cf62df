"""What a move that wins nothing does to the other men: it trades, presses, guards, frees, prepares or prevents."""

from collections.abc import Iterator, Sequence

import chess

from adapters.games.chess import motifs
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.pawn_play import pawn_remarks
from adapters.games.chess.coaching.piece_play import piece_remarks, scope
from adapters.games.chess.coaching.remark import Remark, weightiest
from adapters.games.chess.coaching.structure import (
    file_name,
    file_of,
    is_endgame,
    isolated_pawns,
    lasting_changes,
    pawns_of,
    rank_of,
)
from adapters.games.chess.coaching.tactics import traps
from adapters.games.chess.material import balance, kind_words, listed, man, passed, profit, risk, victim, worth
from adapters.games.chess.validity import side_name


def purposes(line: Line, rival: Line | None, plans: Sequence[Line] = ()) -> list[Remark]:
    """`plans` are lines that show what the opponent would like to do."""
    before, move = line.boards[0], line.moves[0]
    found = [*lasting_changes(line, rival, line.side), *_captures(line), *_checks(line)]
    if line.is_taken(0) and (line.takes(0) or line.checks(0)):
        return found
    is_pawn = before.piece_type_at(move.from_square) == chess.PAWN
    found += pawn_remarks(line) if is_pawn else piece_remarks(line)
    if before.is_castling(move):
        return found
    for finder in (_offers, _pins, _pressure, _support, _freeing, _preparation):
        found += finder(line)
    return found if line.takes(0) else [*found, *_prevention(line, plans)]


def drawbacks(line: Line, better: Line) -> Iterator[Remark]:
    """What a poor move gives away, and the better one does not."""
    yield from lasting_changes(line, better, not line.side)
    before, after = line.boards[:2]
    for bishop in before.pieces(chess.BISHOP, line.side) & after.bishops & better.boards[1].bishops:
        if scope(after, bishop) <= min(2, scope(before, bishop) - 3, scope(better.boards[1], bishop) - 3):
            yield Remark(3.5, "freedom", f"shuts in {man(before, bishop)}")


def attack_words(line: Line, prey: chess.Square) -> str:
    after = line.boards[1]
    if trapped := [trick for trick in traps(line, 0, len(line)) if trick.shape.squares[1] == prey]:
        return trapped[0].shape.text
    held = [pin.squares[2] for pin in motifs.pins(after, line.side) if pin.squares[1] == prey]
    held = [back for back in held if worth(after, back) > 5 and worth(after, prey) > 1]
    text = f"attacks {man(after, prey)}"
    if held:
        return f"{text}, which is pinned to {man(after, held[0])}"
    is_fleeing = len(line) > 1 and line.moves[1].from_square == prey and worth(after, prey) > 1
    if is_fleeing and not line.takes(1):
        return f"{text}, {'gaining time' if worth(after, prey) > 3 else 'driving it away'}"
    return f"{text}, forcing it to move or be traded" if is_fleeing and line.takes(1) == line.takes(2) else text


def follow_up(line: Line) -> Iterator[Remark]:
    """What the side's next move does, where this one has made it possible."""
    if len(line) < 4 or line.is_forcing(0) or line.takes(1) or line.checks(1) or line.takes(2):
        return
    if not line.boards[0].is_pseudo_legal(line.moves[2]) and not risk(line.boards[2], line.moves[2].from_square):
        later = Line(line.boards[2], line.names[2:], line.value)
        deeds = (deed for deed in purposes(later, None) if deed.topic not in ("defence", "trade", "plan", "prevention"))
        for deed in weightiest(deeds, 1):
            if deed.weight > 3.5 and "," not in deed.text:
                yield Remark(3.9, "plan", f"prepares {later.words()}, which {deed.text}")


def _captures(line: Line) -> Iterator[Remark]:
    before, move = line.boards[0], line.moves[0]
    if move.promotion:
        yield Remark(9, "capture", f"promotes the pawn to a {chess.piece_name(move.promotion)}")
    if (taken := victim(before, move)) is None:
        return
    own, other = kind_words(before, move.from_square), kind_words(before, taken)
    if line.is_recapture:
        yield Remark(9, "capture", f"takes back the {other}" if line.debt > 0 else f"takes {man(before, taken)}")
    elif line.is_taken(0) and worth(before, move.from_square) == worth(before, taken):
        text = f"trades {own}s" if own == other else f"trades the {own} for {man(before, taken)}"
        if own != "pawn" and balance(before, line.side) > 0 and line.value > 1.5:
            text += ", which suits the side that is ahead in material"
        elif own != "pawn" and is_endgame(line.boards[2]) and not is_endgame(before):
            text += " and heads for the endgame"
        elif own == "pawn":
            text += f" on {chess.square_name(taken)}"
            if not file_of(move.from_square) & pawns_of(line.boards[2], line.side):
                text += f", opening the {file_name(move.from_square)}-file"
        elif rank_of(taken, line.side) <= 4 or scope(before, taken) >= scope(before, move.from_square) + 3:
            text = f"trades off {side_name(not line.side)}'s active {other} on {chess.square_name(taken)}"
        yield Remark(7, "capture", text)
    else:
        yield Remark(7, "capture", f"takes {man(before, taken)}")


def _checks(line: Line) -> Iterator[Remark]:
    before, move = line.boards[0], line.moves[0]
    if before.is_check() and not line.takes(0):
        checker = man(before, chess.msb(before.checkers_mask()))
        if before.kings >> move.from_square & 1:
            yield Remark(4, "check", f"steps out of the check from {checker}")
        else:
            yield Remark(7, "check", f"blocks the check from {checker}")
    if line.checks(0) and line.takes(1) and not line.takes(0):
        yield Remark(2, "check", "gives check")
    elif line.checks(0) and len(line) > 1 and not line.takes(1):
        reply, after = line.moves[1], line.boards[1]
        if after.kings >> reply.from_square & 1:
            yield Remark(5, "check", f"drives the king to {chess.square_name(reply.to_square)} with check")
        else:
            yield Remark(2.5, "check", f"gives check, which {line.words(1, 1)} blocks")


def _offers(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    kind, name = before.piece_type_at(move.from_square) or 0, kind_words(before, move.from_square)
    if kind in (chess.PAWN, chess.KING) or line.takes(0):
        return
    twins = before.pieces_mask(kind, not line.side)
    was_facing, is_facing = before.attacks_mask(move.from_square) & twins, after.attacks_mask(move.to_square) & twins
    if is_facing and not was_facing and not risk(after, move.to_square) and not risk(after, chess.msb(is_facing)):
        why = ", which suits the side that is ahead in material" * (balance(before, line.side) > 0 and line.value > 1.5)
        yield Remark(
            4.9 if kind == chess.QUEEN or line.is_taken(0) else 3.6, "trade", f"offers a trade of {name}s{why}"
        )
    elif was_facing and not is_facing and not risk(before, move.from_square):
        yield Remark(4.5 if kind == chess.QUEEN else 3.1, "trade", f"avoids the trade of {name}s")


def _pins(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]

    def telling(board: chess.Board, side: chess.Color) -> dict[chess.Square, motifs.Shape]:
        """Those of a piece to its king or queen, by the piece."""
        return {
            front: shape
            for shape in motifs.pins(board, side)
            for hunter, front, back in [shape.squares]
            if worth(board, front) > 1 and worth(board, back) > max(5, worth(board, hunter))
            if hunter not in board.attacks(front)
        }

    for front, shape in telling(after, line.side).items():
        if shape.squares[0] == move.to_square and front not in telling(before, line.side) and not line.is_taken(0):
            yield Remark(5.2, "threat", shape.text)
    for front in telling(before, not line.side).keys() - telling(after, not line.side).keys() - {move.from_square}:
        yield Remark(4.5, "defence", f"frees {man(before, front)} from the pin")


def _pressure(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    goal = move.to_square
    new = [square for square in motifs.targets(after, goal) if square not in before.attacks(move.from_square)]
    new = [] if risk(after, goal) else [square for square in new if not after.kings >> square & 1]
    if hit := [square for square in new if risk(after, square)]:
        weight = 7.5 if len(hit) > 1 else 5.5 if worth(after, hit[0]) > 1 else 3.7
        both = f"attacks both {listed([man(after, square) for square in hit[:2]])}"
        yield Remark(weight, "threat", both if len(hit) > 1 else attack_words(line, hit[0]))
    for square in new if not after.pawns >> goal & 1 else ():
        if square in isolated_pawns(after, not line.side):
            yield Remark(3.5, "threat", f"puts pressure on the isolated pawn on {chess.square_name(square)}")
        elif len(after.attackers(line.side, square)) > 1 and goal not in after.attacks(square):
            yield Remark(3.2, "threat", f"adds to the pressure on {man(after, square)}")
        elif not after.attackers_mask(not line.side, square) & after.pawns and goal not in after.attacks(square):
            yield Remark(2.5, "threat", f"takes aim at {man(after, square)}")


def _support(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    own = after.occupied_co[line.side] & ~after.kings
    for square in after.attacks(move.to_square) & own & ~before.attacks(move.from_square):
        if risk(before, square) > risk(after, square):
            yield Remark(4.3, "defence", f"defends {man(after, square)}")
        elif after.is_attacked_by(not line.side, square) and not risk(after, square):
            yield Remark(3, "defence", f"adds a defender to {man(after, square)}")
        elif after.pawns >> move.to_square & 1 and (after.pawns & chess.BB_CENTER) >> square & 1:
            yield Remark(3.4, "defence", f"supports {man(after, square)}")
    if risk(before, move.from_square) and not risk(after, move.to_square) and not line.takes(0):
        attacker = min(before.attackers(not line.side, move.from_square), key=lambda square: worth(before, square))
        name = kind_words(before, move.from_square)
        yield Remark(
            2.9 if name == "pawn" else 6, "defence", f"moves the {name} out of reach of {man(before, attacker)}"
        )


def _freeing(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    for piece in chess.scan_forward(before.occupied_co[line.side] & (before.bishops | before.rooks)):
        if piece == move.from_square or scope(before, piece) > 3:
            continue
        is_used = any(later.from_square == piece for later in line.moves[2:7:2]) and before.bishops >> piece & 1
        if scope(after, piece) - scope(before, piece) >= (2 if is_used else 3):
            yield Remark(3.2 + 0.6 * bool(is_used), "freedom", f"opens a line for {man(before, piece)}")
        if (
            file_name(move.from_square) in "bg"
            and before.pawns >> move.from_square & 1
            and rank_of(move.from_square, line.side) == 2
            and rank_of(piece, line.side) == 1
            and before.bishops >> piece & 1
            and move.from_square in after.attacks(piece)
        ):
            yield Remark(4.1, "freedom", f"prepares to fianchetto the bishop on {chess.square_name(move.from_square)}")


def _preparation(line: Line) -> Iterator[Remark]:
    """A pawn soon goes to a contested square that the move has come to support, or that it no longer blocks."""
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    for ply in (ply for ply in (2, 4) if ply < len(line) and not line.takes(ply)):
        pawn, square = line.moves[ply].from_square, line.moves[ply].to_square
        if not before.pieces_mask(chess.PAWN, line.side) >> pawn & 1 or rank_of(square, line.side) < 4:
            continue
        reach = after.attacks(move.to_square) & ~before.attacks(move.from_square)
        is_backed = square in reach or (pawn in reach and chess.ray(pawn, square) >> move.to_square & 1)
        was_blocked = (chess.between(pawn, square) | chess.BB_SQUARES[square]) >> move.from_square & 1
        if was_blocked or (is_backed and after.is_attacked_by(not line.side, square)):
            yield Remark(4.1, "plan", f"prepares the advance {chess.square_name(pawn)}-{chess.square_name(square)}")


def _prevention(line: Line, plans: Sequence[Line]) -> Iterator[Remark]:
    """A square that the opponent could go to, and where a man would now be lost."""
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    if before.is_check() or after.is_check():
        return
    wanted = {planned for plan in plans for planned in plan.moves[:3:2]}
    free, covered = passed(before), after.attacks_mask(move.to_square) & ~before.attacks_mask(move.from_square)
    for step in free.generate_legal_moves(~free.kings, covered & ~after.occupied & ~before.occupied):
        is_intruder = worth(free, step.from_square) == 3 and rank_of(step.to_square, line.side) <= 4
        if step not in wanted and not (
            is_intruder and after.pawns >> move.to_square & 1 and file_name(move.to_square) in "ah"
        ):
            continue
        if profit(free, step) >= 0 and after.is_legal(step) and profit(after, step) < 0:
            text = f"keeps {man(free, step.from_square)} out of {chess.square_name(step.to_square)}"
            if free.pawns >> step.from_square & 1:
                text = (
                    f"discourages the advance {chess.square_name(step.from_square)}-{chess.square_name(step.to_square)}"
                )
            yield Remark(4 if step in wanted else 3.5, "prevention", text)
