"""What the speed benchmarks share: positions, timing, memory and the table."""

import random
import re
import statistics
import time
from pathlib import Path

import psutil

from adapters.games.reading import read_game
from tests.support.resources import SHARED


def timed(work, *arguments):
    """The seconds that a call takes, and its result."""
    start = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - start, result


def recorded_positions(count, seed):
    """Openings, middle games and endgames of different 19x19 games, as (file, moves played). None has a ko."""
    dice, found = random.Random(seed), []
    for path in dice.sample(sorted((SHARED / "data" / "games").glob("*.sgf")), count):
        history = read_game(str(path))
        plies = dice.sample(range(20, history.ply), history.ply - 20)
        found.append((path, next(ply for ply in plies if not history.at(ply).position().bans)))
    return found


def set_up(proxy, path, ply):
    """Plays a record's first moves, under the rules and komi that the peer uses."""
    history = read_game(str(path))
    proxy.do(f"boardsize {history.width}", "clear_board", "komi 7.5", "kata-set-rules tromp-taylor")
    proxy.do(*(f"play {history.at(number).to_move} {history.move_at(number)}" for number in range(ply)))


def peak_megabytes(client, engine=None):
    """The sum of the peaks of a proxy's processes, without the playing engine. Off Linux, their present sizes."""
    root, total = psutil.Process(client.process.pid), 0
    playing = [child for child in root.children() if engine and child.cmdline()[:1] == [str(engine[0])]]
    for process in {root, *root.children(recursive=True)} - set(playing):
        status = Path(f"/proc/{process.pid}/status")
        peak = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
        total += int(peak[1]) * 1024 if peak else process.memory_info().rss
    return f"{total / 1e6:.0f} MB"


def seconds(*values):
    middle = statistics.median(values)
    return f"{middle * 1000:.3g} ms" if abs(middle) < 0.1 else f"{middle:.3g} s"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names):
    row(*names)
    print("|" + "---|" * len(names))
