"""The end of a game of NoGo, and its SGF."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.referee import sgf_result, sized, write_sgf
from adapters.games.nogo import solver
from adapters.games.nogo.history import NoGoHistory
from adapters.games.nogo.position import NoGoPosition
from adapters.games.referee import Conditions, Outcome, Referee
from adapters.records.formats import Heading
from adapters.records.history import History
from explain.errors import InputError


class NoGoReferee(Referee):
    def signature(self, position: NoGoPosition) -> bytes:
        return position.stones

    def is_solvable(self, position: NoGoPosition) -> bool:
        return bool(np.count_nonzero(position.players) <= solver.SOLVABLE)

    def winning_moves(self, position: NoGoPosition) -> NDArray[np.bool_] | None:
        return solver.winning_moves(position)

    def moves_left(self, position: NoGoPosition) -> int:
        return 2 + int(position.legal.sum()) // 2

    def set_up(self, usual: NoGoHistory, opening: Any, conditions: Conditions) -> History:
        if conditions.komi is not None or conditions.rules is not None:
            raise InputError("NoGo has no komi and no choice of rules")
        return replace(sized(usual, opening, conditions.size), komi=usual.komi, rules=usual.rules)

    def result(self, outcome: Outcome) -> str:
        return sgf_result(outcome, "" if outcome.termination == "no legal move" else None)

    def write(self, history: NoGoHistory, heading: Heading, outcome: Outcome, number: int) -> str:
        return write_sgf(history, heading, outcome, {"RU": "NoGo", "RO": number})


REFEREE = NoGoReferee()
