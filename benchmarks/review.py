"""What a review costs for each move, against a warm `explain`; and its memory from 100 games to 1,000.

Usage: python -m benchmarks.review [cost | memory] [MOVES]
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from adapters.games.reading import read_game
from adapters.games.referee import Outcome
from adapters.records.formats import Heading
from engine_proxy import Explainer, Settings, as_text
from engine_proxy.runs.review import review
from engine_proxy.runs.survey import Selection
from tests.support.resources import SHARED, SMALL_NETWORK, find_program

PEAK = """
import resource, sys
from engine_proxy.cli import main
try:
    main(sys.argv[1:])
finally:
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // (1 << 20 if sys.platform == "darwin" else 1 << 10))
"""
TINY_MATCH = """
game = "chess"
max_moves = 2
methods = ["iyer"]
[[players]]
name = "a"
{player}
[[players]]
name = "b"
{player}
"""


def clocks() -> tuple[float, float]:
    """Wall time, and the CPU time of this process and its engines, running or ended."""
    me = psutil.Process()
    return time.perf_counter(), sum(sum(each.cpu_times()[:4]) for each in [me, *me.children(recursive=True)])


def per_move(start: tuple[float, float], moves: int) -> str:
    wall, cpu = ((end - begin) * 1000 / moves for begin, end in zip(start, clocks(), strict=True))
    return f"{wall:.0f} ms ({cpu:.0f} ms of CPU)"


def cost(folder: Path, moves: int) -> None:
    """The review's time holds all that it does: loading the agent, the survey, the log, the copy and the report."""
    cases = {
        SHARED / "data/games/cgos-406844.sgf": Settings(model=str(SMALL_NETWORK), device="cpu"),
        SHARED / "data/files/kasparov-deep-blue-1997.pgn": Settings(engine=[find_program("stockfish")]),
    }
    for source, settings in cases.items():
        history, game = read_game(str(source)).at(moves), folder / source.name
        game.write_text(
            game_named(history.game).referee.write(history, Heading("B", "W", "1/2-1/2"), Outcome(None, "cut"), 1)
        )
        with Explainer(settings) as explainer:  # Pays for the imports, which neither figure should hold.
            explainer.explain(game)
        with Explainer(settings) as explainer:
            start = clocks()
            explainer.explain(game, stopped=lambda: True)
            loading = per_move(start, moves)
            explainer.explain(game)
            start = clocks()
            for ply in range(moves):
                as_text(explainer.explain(game, at=ply, move="played"))
            warm = per_move(start, moves)
        start = clocks()
        result = review([game], folder / game.stem, settings, selection=Selection(every_move=True))
        assert result.explanations == moves
        print(f"{history.game}, {moves} moves: warm explain {warm}, review {per_move(start, moves)}")
        print(f"  loading the agent, which only the review's figure holds, is {loading} of that", flush=True)


def tiny_games(path: Path, games: int) -> None:
    luck, arena = random.Random(1), game_named("go").referee
    with path.open("w") as file:
        for number in range(games):
            history = GoHistory(5, 5)
            for point in luck.sample([f"{column}{row}" for column in "ABCDE" for row in range(1, 6)], 3):
                history = history.then(point)
            file.write(arena.write(history, Heading("B", "W", "0"), Outcome(None, "cut"), number))


def memory(folder: Path) -> None:
    player = f"engine = ['{find_program('stockfish')}']\ndepth = 1\nexplain = {{ depth = 1, processes = 1 }}"
    (config := folder / "match.toml").write_text(TINY_MATCH.format(player=player))
    for games in (1, 100, 1000):  # The first fills the caches on disk.
        tiny_games(source := folder / "tiny.sgf", games)
        commands = {
            "review": [source, "--moves", "2", "--model", SMALL_NETWORK, "--device", "cpu"],
            "match": [config, "--games", games],
        }
        for name, words in commands.items():
            command = [sys.executable, "-c", PEAK, name, *words, "--out", folder / f"{name}-{games}"]
            peak = subprocess.check_output(list(map(str, command)), text=True).split()[-1]
            if games > 1:
                print(f"{name} of {games} games: {peak} MiB at the peak", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        if sys.argv[1:2] != ["memory"]:
            cost(Path(temporary), int(sys.argv[2]) if sys.argv[2:] else 60)
        if sys.argv[1:2] != ["cost"]:
            memory(Path(temporary))
