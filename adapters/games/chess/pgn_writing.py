"""Chess in a match: how a game ends, and its PGN."""

import io
import re
from datetime import date

import chess.pgn

from adapters.agents.agent import EngineCommand
from adapters.agents.contestant import Limits, Player
from adapters.agents.engines.uci_player import UciPlayer
from adapters.games.chess.fen import first_board
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.pgn import parse_pgn
from adapters.games.chess.position import ChessPosition
from adapters.matches.arena import Board, Heading
from adapters.records.history import History
from engine_proxy.runs.matches.table import OTHER, Outcome, Table
from explain.errors import InputError
from explain.position import Colour

_RESULTS = {"white": "1-0", "black": "0-1", None: "1/2-1/2"}
_TERMINATIONS = {
    "time": "time forfeit",
    "illegal move": "rules infraction",
    "crash": "abandoned",
    "resignation": "adjudication",
    "move limit": "adjudication",
}


class ChessArena:
    suffix = ".pgn"
    first_colour: Colour = "white"
    needs_limit = True

    def start(self, opening: History | None, board: Board) -> History:
        if board != Board():
            raise InputError("size, komi and rules are settings of Go")
        return opening or ChessHistory()

    def open_player(self, engine: EngineCommand, limits: Limits) -> Player:
        return UciPlayer(engine, limits)

    def conclude(self, table: Table, scorer: EngineCommand | None) -> Outcome:
        position = table.game.position
        assert isinstance(position, ChessPosition)
        if not table.game.verdict:
            return Outcome(None, "move limit")
        if position.ending:
            return Outcome(OTHER[position.mover] if position.ending == "checkmate" else None, position.ending)
        if position.board.is_insufficient_material():
            return Outcome(None, "insufficient material")
        return Outcome(None, "fifty moves" if position.board.halfmove_clock >= 100 else "repetition")

    def result(self, outcome: Outcome) -> str:
        return _RESULTS[outcome.winner]

    def write(self, history: History, heading: Heading, outcome: Outcome, number: int) -> str:
        assert isinstance(history, ChessHistory)
        board = first_board(history.fen, chess960=history.chess960)
        for move in history.moves:
            board.push_uci(move)
        game = chess.pgn.Game.from_board(board)
        tags = {"Event": "engine-proxy match", "Date": f"{date.today():%Y.%m.%d}", "Round": number}
        tags |= {"White": heading.white, "Black": heading.black, "Result": heading.result, "PlyCount": history.ply}
        tags["Termination"] = _TERMINATIONS.get(outcome.termination, "normal")
        # python-chess writes tags as they are.
        game.headers.update({name: re.sub(r'(["\\])', r"\\\1", str(value)) for name, value in tags.items()})
        comment = " ".join((outcome.detail or outcome.termination).split()).replace("}", ")").replace("[%", "[ %")
        moves = str(game).removesuffix(str(heading.result))
        return f"{moves}{{ {comment} }} {heading.result}\n\n"

    def read(self, text: str) -> History:
        return parse_pgn(text)

    def heading(self, text: str) -> Heading:
        tags: dict[str, str] = dict(chess.pgn.read_headers(io.StringIO(text)) or {})
        found = (re.sub(r'\\(["\\])', r"\1", tags.get(name, "")) for name in ("Black", "White", "Result"))
        return Heading(*(None if value in ("", "?", "*") else value for value in found))


ARENA = ChessArena()
