from adapters.games.clobber.history import ClobberHistory
from adapters.games.game import Game

GAME = Game(ClobberHistory(), "uci", "white", "a10a9 j10j9", engines={})
