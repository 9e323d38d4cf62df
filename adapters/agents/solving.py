"""The built-in agent's exact play, in the endgames that its game's referee can solve."""

from collections.abc import Callable, Sequence

import numpy as np

from adapters.agents.wrapper import Wrapper
from adapters.games.game import game_named
from explain.evaluation import Answers, Failure, Request, Result
from explain.explanation import PROVEN, EvaluatorInfo
from explain.position import Position

_WINNING = 4.0
"""In logits. A losing move is worth as much less than nothing."""
_RULED_OUT = 50.0


def is_solvable(position: Position) -> bool:
    return game_named(position.game).referee.is_solvable(position)


class Solver:
    searches, batch_size = False, 1024
    info = EvaluatorInfo(
        "network",
        "the built-in agent's endgame solver",
        unit=PROVEN,
        settings={"reason": "few enough points are left to try every line", "values": "search"},
    )

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for position, *_ in requests:
            if stopped():
                return
            if (wins := game_named(position.game).referee.winning_moves(position)) is None:
                yield Failure("too many points are left to solve it")
                continue
            values = np.where(position.legal, np.where(wins, _WINNING, -_WINNING), np.nan)
            yield Result(values.astype(np.float32), float(wins.any()))

    def close(self) -> None:
        """It holds nothing."""


class Solving(Wrapper):
    """A network for play, whose answers the solver corrects where it can. Among equals the network still chooses."""

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        for request, answer in zip(requests, self.inner.evaluate(requests, stopped), strict=False):
            if isinstance(answer, Result) and is_solvable(request.position):
                for exact in Solver().evaluate([request], stopped):
                    if isinstance(exact, Result):
                        is_best = exact.values == np.nanmax(exact.values)
                        answer = Result(answer.values - np.float32(_RULED_OUT) * ~is_best, exact.win)
            yield answer
