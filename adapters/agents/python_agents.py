"""Evaluators made of a user's own Python code."""

import math
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from adapters.agents import action_values
from adapters.games.board import Board
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Answers, Evaluator, Request, Result
from explain.explanation import EvaluatorInfo
from explain.position import Position


class _PythonAgent:
    searches = False

    def __init__(self, code: object, name: str | None, temperature: float, has_policy: bool, batch_size: int) -> None:
        if not callable(code):
            raise InputError(f"an agent must be callable, and a {type(code).__name__} is not")
        if not (temperature > 0 and batch_size > 0):
            raise InputError("an agent's temperature and batch size must be above 0")
        name = name or str(getattr(code, "__name__", type(code).__name__))
        self.info = EvaluatorInfo("network", name, temperature=temperature)
        self.has_policy, self.batch_size = has_policy, batch_size

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for start in range(0, len(requests), self.batch_size):
            if stopped():
                return
            yield from self._results([request.position for request in requests[start : start + self.batch_size]])

    def close(self) -> None:
        """The user's code is the user's to release."""

    def _results(self, positions: Sequence[Position]) -> list[Result]:
        raise NotImplementedError

    def _split(self, output: Any) -> tuple[Any, Any]:
        """The move values and the winning chance, either of which may be None."""
        if not self.has_policy:
            return None, output
        return output if isinstance(output, tuple) and len(output) == 2 else (output, None)

    def _result(self, position: Position, moves: ArrayLike, values: ArrayLike, win: object) -> Result:
        """A move whose value is -inf counts as one that was left out."""
        if (win is not None or not self.has_policy) and not (isinstance(win, Real) and 0 <= float(win) <= 1):
            raise self._error(f"{win!r:.60} as a winning chance, which must be a number in 0..1")
        numbers, row = np.asarray(values), np.full(len(position.legal), np.nan, np.float32)
        if self.has_policy:
            if numbers.dtype.kind not in "biuf" or not (numbers < np.inf).all() or not np.isfinite(numbers).any():
                raise self._error("a value that is not a finite number")
            # Together, the moves that were left out weigh less than the worst that was named.
            floor = numbers[np.isfinite(numbers)].min() - self.info.temperature * action_values.CHOICE_LOGIT
            row[position.legal], row[np.asarray(moves)] = floor, np.maximum(numbers, floor)
        return Result(row, float(win) if isinstance(win, Real) else None)

    def _error(self, what: str) -> EvaluatorError:
        return EvaluatorError(f"the agent {self.info.name} returned {what}")


class FunctionAgent(_PythonAgent):
    """Any function of a `Board`.

    It returns a dict of values by move, or just its move, or a pair of either and the mover's winning chance (0..1).
    With `has_policy=False` it returns only that chance.
    """

    def __init__(
        self,
        function: Callable[[Board], Any],
        *,
        name: str | None = None,
        temperature: float = 1.0,
        has_policy: bool = True,
    ) -> None:
        super().__init__(function, name, temperature, has_policy, 1)
        self._function = function

    def _results(self, positions: Sequence[Position]) -> list[Result]:
        (position,) = positions
        values, win = self._split(self._function(Board(position)))
        if isinstance(values, str):
            values = {values: 0.0}
        if self.has_policy and not (isinstance(values, Mapping) and values):
            hint = "; for a winning chance alone, set has_policy=False" if isinstance(values, Real) else ""
            raise self._error(f"{values!r:.60} in place of a move or a dict of values by move{hint}")
        known = action_values.legal_moves(position)
        try:
            listed = {
                known[move] if move in known else position.parse_move(str(move)): value
                for move, value in (values or {}).items()
                if not (isinstance(value, Real) and value == -math.inf)
            }
        except InputError as error:
            raise self._error(f"a move that it may not play: {error}") from error
        return [self._result(position, list(listed), list(listed.values()), win)]


class ModelAgent(_PythonAgent):
    """A model with its own input encoding and its own numbering of moves.

    `model` gets a batch of `encode(board)` as one array. It returns values of shape (batch, moves), in which
    `move_index(board, move)` finds each move, or a pair of these and the mover's winning chances (0..1).
    Without `move_index` it returns only the chances.
    """

    def __init__(
        self,
        model: Callable[[NDArray[Any]], Any],
        encode: Callable[[Board], ArrayLike],
        move_index: Callable[[Board, str], int] | None = None,
        *,
        name: str | None = None,
        temperature: float = 1.0,
        batch_size: int = 64,
    ) -> None:
        super().__init__(model, name, temperature, move_index is not None, batch_size)
        self._model, self._encode, self._move_index = model, encode, move_index

    def _results(self, positions: Sequence[Position]) -> list[Result]:
        boards, count = [Board(position) for position in positions], len(positions)
        values, wins = self._split(self._model(np.stack([self._encode(board) for board in boards])))
        if self.has_policy and ((values := np.asarray(values)).ndim != 2 or len(values) != count):
            raise self._error(f"values of shape {values.shape} for {count} positions, in place of ({count}, moves)")
        if wins is not None and (wins := np.asarray(wins)).shape not in ((count,), (count, 1)):
            raise self._error(f"winning chances of shape {wins.shape} for {count} positions")
        chances = [None] * count if wins is None else wins.ravel().tolist()
        if not (move_index := self._move_index):
            return [self._result(position, (), (), win) for position, win in zip(positions, chances, strict=True)]
        results = []
        for board, row, win in zip(boards, values, chances, strict=True):
            columns = np.array([move_index(board, move) for move in board.moves])
            for stray in np.flatnonzero((columns < 0) | (columns >= len(row))):
                raise self._error(f"{len(row)} values, but its index of {board.moves[stray]} is {columns[stray]}")
            results.append(self._result(board.position, np.flatnonzero(board.position.legal), row[columns], win))
        return results


PythonAgent = Evaluator | Callable[[Board], Any]


def as_evaluator(agent: PythonAgent) -> Evaluator:
    if hasattr(agent, "evaluate") and hasattr(agent, "searches"):
        return cast(Evaluator, agent)
    return FunctionAgent(agent)
