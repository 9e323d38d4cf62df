"""The ends of a game of chess, and its PGN."""

from collections.abc import Hashable
from datetime import date

from adapters.games.chess.fen import board_of
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.moves import move_index, push_move
from adapters.games.chess.position import ChessPosition
from adapters.games.chess.validity import read_board
from adapters.games.referee import Outcome, Referee
from adapters.records.formats import Heading
from explain.position import Ending

_TERMINATIONS = {
    "time": "time forfeit",
    "illegal move": "rules infraction",
    "crash": "abandoned",
    "resignation": "adjudication",
    "move limit": "adjudication",
}


class ChessReferee(Referee):
    def replay(self, history: ChessHistory) -> list[ChessPosition]:
        """The last board keeps its moves, which lc0's networks are shown in play."""
        board, earlier = read_board(history.fen, chess960=history.chess960), []
        for move in history.moves:
            earlier.append(ChessPosition(board.copy(stack=False)))
            push_move(board, move)
        return [*earlier[max(0, len(earlier) - board.halfmove_clock) :], ChessPosition(board)]

    def signature(self, position: ChessPosition) -> Hashable:
        return position.fen.rsplit(" ", 2)[0]

    def ending(self, position: ChessPosition, repetitions: int) -> Ending | None:
        draws = {
            "insufficient material": position.board.is_insufficient_material(),
            "fifty moves": position.board.halfmove_clock >= 100,
            "repetition": repetitions >= 2,
        }
        return position.ending or next((Ending(reason, 0.5, 0.0) for reason, so in draws.items() if so), None)

    def mating_move(self, position: ChessPosition) -> int | None:
        board = position.board.copy(stack=False)
        for move in list(board.legal_moves):
            board.push(move)
            is_mate = board.is_checkmate()
            board.pop()
            if is_mate:
                return move_index(board, move)
        return None

    def write(self, history: ChessHistory, heading: Heading, outcome: Outcome, number: int) -> str:
        import chess.pgn  # A search needs the referee, and not this.

        game = chess.pgn.Game.from_board(board_of(history))
        tags = {"Event": "engine-proxy match", "Date": f"{date.today():%Y.%m.%d}", "Round": number}
        tags |= {"White": heading.white, "Black": heading.black, "Result": heading.result, "PlyCount": history.ply}
        tags["Termination"] = _TERMINATIONS.get(outcome.termination, "normal")
        game.headers.update({name: str(value) for name, value in tags.items()})
        comment = " ".join((outcome.detail or outcome.termination).split()).replace("}", ")").replace("[%", "[ %")
        moves = str(game).removesuffix(str(heading.result))
        return f"{moves}{{ {comment} }} {heading.result}\n\n"


REFEREE = ChessReferee()
