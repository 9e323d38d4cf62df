"""The coach's questions to the agent: how a line goes on, what a free move would do, and what an edit changes."""

import math
from collections.abc import Sequence
from typing import cast

import chess

from adapters.games.chess import validity
from adapters.games.chess.coaching.line import Line, Step
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.material import passed, takings
from adapters.games.chess.moves import move_index
from adapters.games.chess.position import ChessPosition
from adapters.games.coach import Lesson
from explain.analysis import Option, human_chance
from explain.evaluation import Request
from explain.position import MATE

_PAWN_SLOPE = math.log(human_chance(1) / human_chance(-1))
_SURE = 0.995
_ENOUGH_PLIES, _MOST_PLIES = 7, 15
_EXTENSIONS = 4
_DEEPER = 15
_CAPTURES_RECALLED = 8


def pawns(option: Option) -> float:
    """An option's worth on one scale for all agents. It is 0 for an agent that gives no lead and no chance."""
    if option.mate:
        return math.copysign(MATE, option.mate)
    if option.lead is not None or option.win is None:
        return option.lead or 0.0
    chance = min(max(option.win, 1 - _SURE), _SURE)
    return math.log(chance / (1 - chance)) / _PAWN_SLOPE


class Inquiry:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson, self.board = lesson, cast(ChessPosition, lesson.position).board
        self._past = _latest_captures(cast(ChessHistory, lesson.history))

    def line(self, option: Option) -> Line:
        """One of the root's, as far as it is given."""
        return Line(self.board, option.line, pawns(option), self._past)

    def search(
        self, questions: Sequence[tuple[chess.Board, chess.Move | None]], effort: float = 1
    ) -> list[Option | None]:
        """The line of each move, or else of the best one. None for a board that is over or that no game can reach."""
        requests = {}
        for index, (given, move) in enumerate(questions if self._lesson.can_search else ()):
            validity.repair(board := given.copy(stack=False))
            if not validity.fault(board) and not validity.ending(board) and (not move or board.is_legal(move)):
                moves = (move_index(board, move),) if move else None
                requests[index] = Request(ChessPosition(board), moves, 1, effort)
        answers = dict(zip(requests, self._lesson.search(list(requests.values())), strict=True)) if requests else {}
        return [answers.get(index) for index in range(len(questions))]

    def second_look(self, line: Line) -> Line:
        """The same first move, with the line of a deeper search."""
        found = self.search([(line.boards[1], None)], _DEEPER)[0]
        return line.continued(1, found.line) if found else line

    def free_move(self, board: chess.Board, *, deeper: bool = False) -> tuple[Line | None, int | None]:
        """What the other side would do if the side to move could pass, and its count of moves to mate."""
        found = self.search([(start := passed(board), None)], _DEEPER if deeper else 1)[0]
        return (Line(start, found.line, pawns(found)), found.mate) if found else (None, None)

    def played_out(self, line: Line, at_least: int = _ENOUGH_PLIES) -> Line:
        """Carried on until it is long enough, and does not end in the middle of a fight."""
        for _ in range(_EXTENSIONS):
            is_fighting = any(line.takes(ply) or line.checks(ply) for ply in range(len(line))[-2:])
            if len(line) >= max(at_least, _MOST_PLIES if is_fighting and len(line) < 10 else 0) or line.repetition:
                break
            if not (rest := self.search([(line.boards[-1], None)])[0]):
                break
            line = line.continued(len(line), rest.line)
        return line


def _latest_captures(history: ChessHistory) -> list[Step] | None:
    if not history.moves:
        return None
    board, steps = validity.read_board(history.fen, chess960=history.chess960), list[Step]()
    for name in history.moves:
        board.push(chess.Move.from_uci(name))
    while board.move_stack and len(steps) < _CAPTURES_RECALLED:
        move = board.pop()
        if not move or not takings(board, move):
            break
        steps.insert(0, (board.copy(stack=False), move))
    return steps
