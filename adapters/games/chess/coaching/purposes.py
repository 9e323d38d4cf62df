"""What a move that wins nothing is for: all its purposes, and what it attacks, pins or guards."""

from collections.abc import Iterator, Sequence

import chess

from adapters.games.chess import motifs
from adapters.games.chess.coaching.exchanges import capture_remarks, check_remarks, is_trade, offer_remarks
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.pawn_play import pawn_remarks
from adapters.games.chess.coaching.piece_play import piece_remarks, scope
from adapters.games.chess.coaching.plans import freeing, preparation, prevention
from adapters.games.chess.coaching.remark import Remark, weightiest
from adapters.games.chess.coaching.structure import (
    isolated_pawns,
    lasting_changes,
    rank_of,
)
from adapters.games.chess.coaching.tactics import traps
from adapters.games.chess.material import kind_words, man, risk, worth
from adapters.games.wording import listed


def purposes(line: Line, rival: Line | None, plans: Sequence[Line] = ()) -> list[Remark]:
    """`plans` are lines that show what the opponent would like to do."""
    before, move = line.boards[0], line.moves[0]
    found = [*lasting_changes(line, rival, line.side), *capture_remarks(line), *check_remarks(line)]
    if is_trade(line) or (line.is_taken(0) and line.is_forcing(0)):
        return found
    is_pawn = before.piece_type_at(move.from_square) == chess.PAWN
    found += pawn_remarks(line) if is_pawn else piece_remarks(line)
    if before.is_castling(move):
        return found
    for finder in (offer_remarks, _pins, _pressure, _support, freeing, preparation):
        found += finder(line)
    return [*found, *prevention(line, plans)]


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
    if is_fleeing and not line.is_forcing(1):
        return f"{text}, {'gaining time' if worth(after, prey) > 3 else 'driving it away'}"
    return f"{text}, forcing it to move or be traded" if is_fleeing and 0 < line.takes(1) == line.takes(2) else text


def follow_up(line: Line) -> Iterator[Remark]:
    """What the side's next move does, where this one has made it possible."""
    if len(line) < 4 or line.is_forcing(0) or line.takes(1) or line.checks(1) or line.takes(2):
        return
    if not line.boards[0].is_pseudo_legal(line.moves[2]) and not risk(line.boards[2], line.moves[2].from_square):
        later = Line(line.boards[2], line.names[2:], line.value)
        deeds = (deed for deed in purposes(later, None) if deed.topic in ("post", "file", "space", "threat"))
        for deed in weightiest(deeds, 1):
            is_about_reply = chess.square_name(line.moves[1].to_square) in deed.text
            if deed.weight > 3.8 and "," not in deed.text and not is_about_reply:
                yield Remark(3.9, "plan", f"prepares {later.words()}, which {deed.text}")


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
    is_harmless = risk(after, goal) or after.is_pinned(line.side, goal)
    new = [] if is_harmless else [square for square in new if not after.kings >> square & 1]
    new = [
        square for square in new if after.piece_type_at(square) != after.piece_type_at(goal) or worth(after, goal) == 1
    ]
    if hit := [square for square in new if risk(after, square)]:
        weight = 7.5 if len(hit) > 1 else 5.5 if worth(after, hit[0]) > 1 else 3.7
        verb = "forks" if all(worth(after, square) > 1 for square in hit[:2]) else "attacks both"
        both = f"{verb} {listed([man(after, square) for square in hit[:2]])}"
        yield Remark(weight, "threat", both if len(hit) > 1 else attack_words(line, hit[0]))
    for shape in motifs.discoveries(before, move, after):
        if risk(after, shape.squares[1]) > 1 and not line.checks(0):
            yield Remark(6.9, "threat", shape.text)
    for square in new if not after.pawns >> goal & 1 else ():
        if worth(after, square) == worth(after, goal) > 1 and line.fall(1, square) == 2 and line.is_taken(2):
            yield Remark(3.9, "threat", f"prepares to trade off {man(after, square)}")
        elif after.knights >> goal & after.bishops >> square & 1 and rank_of(square, line.side) < 8:
            yield Remark(3.9, "threat", f"goes after {man(after, square)}")
        elif square in isolated_pawns(after, not line.side):
            yield Remark(3.5, "threat", f"puts pressure on the isolated pawn on {chess.square_name(square)}")
        elif len(after.attackers(line.side, square)) > 1 and goal not in after.attacks(square):
            yield Remark(3.2, "threat", f"adds to the pressure on {man(after, square)}")
        elif not after.attackers_mask(not line.side, square) & after.pawns and goal not in after.attacks(square):
            yield Remark(2.5, "threat", f"takes aim at {man(after, square)}")


def _support(line: Line) -> Iterator[Remark]:
    before, move, after = line.boards[0], line.moves[0], line.boards[1]
    own = after.occupied_co[line.side] & ~after.kings & after.pin_mask(line.side, move.to_square)
    for square in after.attacks(move.to_square) & own & ~before.attacks(move.from_square):
        attackers, guards = len(after.attackers(not line.side, square)), len(before.attackers(line.side, square))
        if line.fall(1, square) == 1 and risk(before, square):
            continue
        if risk(before, square) > risk(after, square):
            yield Remark(4.3, "defence", f"defends {man(after, square)}")
        elif attackers >= max(1, guards) and not risk(after, square) and not line.takes(0):
            yield Remark(3, "defence", f"adds a defender to {man(after, square)}")
        elif after.pawns >> move.to_square & 1 and (after.pawns & chess.BB_CENTER) >> square & 1:
            yield Remark(3.4, "defence", f"supports {man(after, square)}")
    for lurker in _lurkers(before, move.from_square):
        if (
            worth(before, move.from_square) > worth(before, lurker)
            and not chess.ray(lurker, move.from_square) >> move.to_square & 1
        ):
            name = kind_words(before, move.from_square)
            yield Remark(3.6, "defence", f"moves the {name} off the line of {man(before, lurker)}")
    if risk(before, move.from_square) and not risk(after, move.to_square) and not line.takes(0):
        attacker = min(before.attackers(not line.side, move.from_square), key=lambda square: worth(before, square))
        name = kind_words(before, move.from_square)
        yield Remark(
            2.9 if name == "pawn" else 6, "defence", f"moves the {name} out of reach of {man(before, attacker)}"
        )


def _lurkers(board: chess.Board, square: chess.Square) -> Iterator[chess.Square]:
    """The enemy men that would attack a square if one of their own pieces moved away."""
    enemy = not board.color_at(square)
    screens = board.occupied_co[enemy] & ~board.pawns & ~board.kings
    behind = board.attackers_mask(enemy, square, board.occupied & ~screens) & ~board.attackers_mask(enemy, square)
    return (
        lurker for lurker in chess.scan_forward(behind) if (chess.between(lurker, square) & screens).bit_count() == 1
    )
