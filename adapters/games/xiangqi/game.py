"""Xiangqi."""

from adapters.games.game import Game
from adapters.games.xiangqi.history import XiangqiHistory

GAME = Game(
    start=XiangqiHistory(),
    protocol="uci",
    first="white",
    opening="h2e2 h9g7 h0g2 i9h9 i0h0 b9c7",
    engines={"pikafish": [], "fairy-stockfish": []},
    advice="get Pikafish or Fairy-Stockfish, then run engine-proxy setup or put its command after --",
    gui_steps={
        "XBoard": "Run: xboard -variant xiangqi -fcp 'uci2wb -var xiangqi -x {command}'\n"
        "With Pikafish, leave out -x. Tick Explain Every Move in Engine > Engine #1 Settings.",
        "Other GUIs": "Add a UCI or UCCI engine with the program {path}\nTick Explain Live Page.",
    },
    white="Red",
)
