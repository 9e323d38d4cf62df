"""A method of the user's own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adapters.games.board import Board
from explain.errors import InputError
from explain.method import Question
from explain.methods import GIVEN, METHODS, check_method
from explain.methods.formula import Formula, Score
from explain.position import Edit


@dataclass(frozen=True, kw_only=True)
class Method(Formula):
    """A score of the `Values` before and after an edit, and perhaps the edit itself."""

    perturb: Callable[[Board, str], Board | None] | None = None
    """Gives the board that tests a point, or None to leave it untested. By default, the published methods' edits."""
    name: str = ""
    """For records. By default that of the perturbation, or else of the score."""

    def edits(self, question: Question) -> Sequence[Edit]:
        board = Board(question.position)
        return [self._edit(board, point) for point in board.points] if self.perturb else super().edits(question)

    def _edit(self, board: Board, point: str) -> Edit:
        assert self.perturb
        is_occupied = board.points[point] != "."
        try:
            edited = self.perturb(board, point)
        except InputError as error:
            return Edit(point, is_occupied, None, str(error))
        if edited is None:
            return Edit(point, is_occupied, None, "the perturbation leaves it alone")
        if not (
            isinstance(edited, Board)
            and edited.points.keys() == board.points.keys()
            and edited.to_move == board.to_move
        ):
            raise InputError("a perturbation must give None, or a board of the same size with the same side to move")
        if ending := edited.position.ending:
            return Edit(point, is_occupied, None, ending.reason)
        changes = {name: man for name, man in edited.points.items() if man != board.points[name]}
        note = ", ".join(f"clear {name}" if man == "." else f"put {man} on {name}" for name, man in changes.items())
        return Edit(point, is_occupied, edited.position, note or "change nothing", tuple(changes))


AnyMethod = str | Method | Score


def method_name(method: AnyMethod) -> str:
    """From now on, the name stands for that method in this process."""
    if isinstance(method, str):
        check_method(method)
        return method
    method = method if isinstance(method, Method) else Method(method)
    if not callable(method.score):
        raise InputError(f"a method is a name or a function, and a {type(method.score).__name__} is neither")
    name = re.sub(r"[^\w-]", "", method.name or getattr(method.perturb or method.score, "__name__", "")) or "own"
    if name in METHODS:
        raise InputError(f"{name} is a built-in method; give yours another name")
    GIVEN[name] = method
    return name
