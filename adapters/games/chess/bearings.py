"""What one man has to do with the worth of a move, as far as the rules and the lines show it."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import chess

from adapters.games.chess.edits import man_words
from adapters.games.chess.material import king, played, worth
from adapters.games.chess.moves import line_words
from explain.position import Bearing, Edit, Lines

_PLIES, _PUNISHING_PLIES = 6, 4
"""Later moves of a line are partly chance."""


class _Step(NamedTuple):
    board: chess.Board
    move: chess.Move

    @property
    def is_forcing(self) -> bool:
        return self.board.is_capture(self.move) or self.board.gives_check(self.move)

    @property
    def words(self) -> str:
        return line_words(self.board, [self.board.uci(self.move)])


def bearing(board: chess.Board, edit: Edit, lines: Lines) -> Bearing | None:
    """Only of a man that was simply taken off, and that the line does not take: its loss would explain nothing."""
    square, steps = chess.parse_square(edit.point), list(islice(_steps(board, lines.real), _PLIES))
    if not edit.is_removal or not steps or square == steps[0].move.to_square:
        return None
    # The man stays where it is until the last of these.
    end = next((ply for ply, (_, move) in enumerate(steps) if square in (move.from_square, move.to_square)), _PLIES)
    steps = steps[: end + 1]
    if lines.better:
        first = next(_refuting(steps, square, lines.changed or ()), None)
    else:
        first = Bearing("") if lines.changed is None else next(_supporting(steps, square, lines.changed), None)
    return first and first._replace(text=f"{man_words(board, square)} {first.text}")


def _steps(board: chess.Board, line: Sequence[str]) -> Iterator[_Step]:
    for name in line:
        try:
            move = board.parse_uci(name)
        except ValueError:
            return
        yield _Step(board, move)
        board = played(board, move)


def _refuting(steps: list[_Step], square: chess.Square, changed: Sequence[str]) -> Iterator[Bearing]:
    """Its part in the punishment. That the punishing man is needed goes without saying, unless it was overlooked."""
    start, goal = steps[0].board, steps[0].move.to_square
    for ply, step in list(enumerate(steps))[1:_PUNISHING_PLIES:2]:
        board, move = step
        if square in (move.from_square, move.to_square):
            if ply == 1 and move.to_square == goal:
                yield Bearing(f"guards {chess.square_name(goal)}")
            return
        after = played(board, move)
        takers = after.attackers(after.turn, move.to_square)
        sequel = "there would be no mate" if after.is_checkmate() else "that would not work"
        if start.color_at(square) == start.turn:
            # Nobody would wish the queen away.
            is_beside = square in after.attacks(king(after, after.turn)) and start.piece_type_at(square) != chess.QUEEN
            if after.is_checkmate() and is_beside:
                yield Bearing(f"hems in its own king, which allows {step.words}", sequel=sequel)
        elif after.is_checkmate() or board.uci(move) not in changed:
            for pinned in (taker for taker in takers if _pins(after, square, taker)):
                yield Bearing(f"pins {man_words(after, pinned)}, which allows {step.words}", sequel=sequel)
            if takers and move.to_square in after.attacks(square):
                yield Bearing(f"backs up {step.words}", sequel=sequel)
        if not step.is_forcing:
            return


def _supporting(steps: list[_Step], square: chess.Square, changed: Sequence[str]) -> Iterator[Bearing]:
    """How it stops the defence that is found without it, or else makes taking pointless."""
    start, goal = steps[0].board, steps[0].move.to_square
    is_own = start.color_at(square) == start.turn
    boards = [start, *(played(*step) for step in steps)]
    same = (step.board.uci(step.move) == name for step, name in zip(steps, changed, strict=False))
    ply = next((ply for ply, is_same in enumerate(same) if not is_same), min(len(steps), len(changed)))
    is_forced = all(step.is_forcing for step in steps[: max(0, ply - 2) : 2])
    if ply % 2 and ply < len(changed) and is_forced and boards[ply].piece_at(square) == start.piece_at(square):
        defence = chess.Move.from_uci(changed[ply])
        if words := _hindrance(boards[ply], square, defence, steps[ply - 1].move.to_square, is_own):
            yield Bearing(words, ply + 1)
    is_exchange = len(steps) == 3 and all(step.move.to_square == goal for step in steps) and not start.piece_at(goal)
    if is_own and ply == 2 and is_exchange and steps[2].move.from_square == square:
        yield Bearing(f"is ready to take back with {steps[2].words}")


def _hindrance(
    board: chess.Board, square: chess.Square, defence: chess.Move, last: chess.Square, is_own: bool
) -> str | None:
    """`last` is where the attacker has just moved."""
    source, goal = defence.from_square, defence.to_square
    is_king, name = board.piece_type_at(source) == chess.KING, chess.square_name(goal)
    is_answer = board.is_check() or goal == last  # A blow elsewhere on the board would follow any move.
    if is_own and _pins(board, square, source) and not chess.ray(square, source) & chess.BB_SQUARES[goal]:
        return f"pins {man_words(board, source)}" if is_answer or source in board.attacks(last) else None
    if not is_answer:
        return None
    if square in chess.SquareSet(chess.between(source, goal)):
        return f"stands in the way of {man_words(board, source)}"
    if not is_own:
        return "hems in its own king" if is_king and goal == square else None
    bare = board.copy(stack=False)
    bare.remove_piece_at(source)
    if goal in bare.attacks(square):
        return f"keeps the king from {name}" if is_king and not board.piece_at(goal) else f"guards {name}"
    return None


def _pins(board: chess.Board, square: chess.Square, shield: chess.Square) -> bool:
    bare = board.copy(stack=False)
    bare.remove_piece_at(shield)
    behind = (bare.attacks(square) - board.attacks(square)) & board.occupied_co[bool(board.color_at(shield))]
    return any(worth(board, each) > max(worth(board, shield), worth(board, square)) for each in behind)
