"""Chess, as training sees it."""

from typing import TYPE_CHECKING, Any

import chess
import numpy as np

from adapters.agents.networks.family import BoardSize, Tensors
from adapters.agents.networks.lc0.moves import policy_moves
from adapters.games.chess.position import ChessPosition
from adapters.games.schooling import Symmetries
from explain.evaluation import Result
from explain.explanation import EvaluatorInfo

if TYPE_CHECKING:
    from engine_proxy.builtin.training.student import Student

_CHESS960_SHARE = 0.1
_PAWNS_PER_LOGIT = 0.2
_SMALL_LEAD = 3.0
"""Beyond this many pawns, a further one counts for less and less."""


class ChessSubject:
    encoding = "lc0"
    result_pattern = r'\[Result\s+"(?:(?P<white>1-0)|(?P<black>0-1)|(?P<draw>1/2))'
    decided = 0.07

    def network(self, blocks: int, channels: int) -> "Student":
        from engine_proxy.builtin.training.transformer import ChessNetwork

        return ChessNetwork(self, blocks, channels)

    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        """The pieces, and the castling rights."""
        return inputs["planes"][:, :12], inputs["planes"][:, 104:108, 0, 0]

    def start(self, side: int, komi: float) -> ChessPosition:
        return ChessPosition(chess.Board())

    def varied_start(self, side: int, random: np.random.Generator) -> ChessPosition:
        shuffled = random.random() < _CHESS960_SHARE
        return ChessPosition(chess.Board.from_chess960_pos(int(random.integers(960))) if shuffled else chess.Board())

    def shortest_game(self, position: ChessPosition) -> int:
        return 0

    def longest_game(self, position: ChessPosition) -> int:
        return 200

    def lesson(self, result: Result, teacher: EvaluatorInfo) -> Result:
        if teacher.unit != "pawns" or result.lead is None:
            return result._replace(values=result.values / np.float32(teacher.temperature))
        # An engine's own odds are those of perfect play, by which nearly every position is already decided.
        win = (1 + np.tanh(result.lead / (1.5 * _SMALL_LEAD))) / 2
        logits = np.arcsinh(result.values / _SMALL_LEAD) * (_SMALL_LEAD / _PAWNS_PER_LOGIT)
        return result._replace(values=logits.astype(np.float32), win=float(win))

    def symmetries(self, size: BoardSize) -> Symmetries:
        """The board as it is, and with its files reversed."""
        index = {move: place for place, move in enumerate(policy_moves())}
        mirrored = [index[move._replace(source=move.source ^ 7, target=move.target ^ 7)] for move in index]
        return Symmetries(np.array([np.arange(64), np.arange(64) ^ 7]), np.array([list(index.values()), mirrored]))

    def is_symmetric(self, position: ChessPosition) -> bool:
        return not position.board.castling_rights


SUBJECT = ChessSubject()
