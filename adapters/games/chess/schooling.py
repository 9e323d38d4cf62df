"""Chess, as training sees it."""

import chess
import numpy as np

from adapters.games.chess.position import ChessPosition
from adapters.games.schooling import Schooling
from explain.evaluation import Result
from explain.explanation import EvaluatorInfo

_CHESS960_SHARE = 0.1
_PAWNS_PER_LOGIT = 0.2
_SMALL_LEAD = 3.0
"""Beyond this many pawns, a further one counts for less and less."""


class ChessSchooling(Schooling):
    encoding = "lc0"
    result_pattern = r'\[Result\s+"(?:(?P<white>1-0)|(?P<black>0-1)|(?P<draw>1/2))'
    decided = 0.07

    def start(self, side: int, komi: float) -> ChessPosition:
        return ChessPosition(chess.Board())

    def varied_start(self, side: int, random: np.random.Generator) -> ChessPosition:
        shuffled = random.random() < _CHESS960_SHARE
        return ChessPosition(chess.Board.from_chess960_pos(int(random.integers(960))) if shuffled else chess.Board())

    def lesson(self, result: Result, teacher: EvaluatorInfo) -> Result:
        if teacher.unit != "pawns" or result.lead is None:
            return super().lesson(result, teacher)
        # An engine's own odds are those of perfect play, by which nearly every position is already decided.
        win = (1 + np.tanh(result.lead / (1.5 * _SMALL_LEAD))) / 2
        logits = np.arcsinh(result.values / _SMALL_LEAD) * (_SMALL_LEAD / _PAWNS_PER_LOGIT)
        return result._replace(values=logits.astype(np.float32), win=float(win))

    def is_symmetric(self, position: ChessPosition) -> bool:
        return not position.board.castling_rights


SCHOOLING = ChessSchooling()
