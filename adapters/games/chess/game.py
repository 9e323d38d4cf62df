"""Chess, with Chess960."""

from adapters.games.chess.history import ChessHistory
from adapters.games.game import Game

GAME = Game(
    start=ChessHistory(),
    protocol="uci",
    first="white",
    opening="e2e4 e7e5 g1f3 d7d6 f1c4 c8g4",
    reads_networks=True,
    engines={
        "stockfish": [],
        "lc0": [],
        "fairy-stockfish": [],
        "ethereal-chess": [],
        "toga2": [],
        "gnuchess": ["--uci"],
    },
)
