"""NoGo. No engine for it can be installed, so `setup` looks for none."""

from adapters.games.game import Game
from adapters.games.nogo.history import NoGoHistory

GAME = Game(NoGoHistory(), "gtp", "black", "B8 H2 A7 J3 E5 B2", engines={}, mates=False)
