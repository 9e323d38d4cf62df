"""The ends of a game of chess."""

from collections.abc import Hashable

from adapters.agents.engines.uci_lines import MATE_IN_PAWNS
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.moves import push_move
from adapters.games.chess.position import ChessPosition
from adapters.games.chess.validity import read_board
from adapters.games.referee import Verdict


class ChessReferee:
    def usual_start(self) -> ChessPosition:
        return ChessHistory().position()

    def replay(self, history: ChessHistory) -> list[ChessPosition]:
        """The last board keeps its moves, which lc0's networks are shown in play."""
        board, earlier = read_board(history.fen, chess960=history.chess960), []
        for move in history.moves:
            earlier.append(ChessPosition(board.copy(stack=False)))
            push_move(board, move)
        return [*earlier[max(0, len(earlier) - board.halfmove_clock) :], ChessPosition(board)]

    def signature(self, position: ChessPosition) -> Hashable:
        return position.fen.rsplit(" ", 2)[0]

    def verdict(self, position: ChessPosition, repetitions: int) -> Verdict | None:
        if position.ending == "checkmate":
            return Verdict(0.0, -MATE_IN_PAWNS)
        board = position.board
        drawn = position.ending or repetitions >= 2 or board.halfmove_clock >= 100 or board.is_insufficient_material()
        return self.count(position) if drawn else None

    def count(self, position: ChessPosition) -> Verdict:
        return Verdict(0.5, 0.0)

    def closing_move(self, position: ChessPosition) -> None:
        return None

    def large_lead(self, position: ChessPosition) -> float:
        return 8.0

    def moves_left(self, position: ChessPosition) -> int:
        return 30


REFEREE = ChessReferee()
