"""How time and memory grow with the input, and how fast an input past a limit is refused. Needs Linux.

python -m benchmarks.scaling
"""

import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import chess

from adapters.agents.networks.families import NetworkFile
from adapters.games.game import game_named
from adapters.games.go.coordinates import move_names
from adapters.games.go.history import GoHistory
from adapters.games.reading import read_games
from benchmarks.measuring import header, row, seconds
from engine_proxy.config.settings import load_settings
from engine_proxy.fronts.gtp.info import Outlook
from engine_proxy.fronts.gtp.lines import parse_command
from engine_proxy.fronts.uci.mirror import UciMirror
from engine_proxy.service.log import read_log
from tests.support import greedy_models as greedy
from tests.support import katago_files, lc0_files, leela_zero_files
from tests.support.resources import SHARED, SMALL_NETWORK

MEMORY_CAP, SECONDS_CAP = 2 << 30, 20
LETTERS = "abcdefghijklmnopqrs"


def go_game(count, node=";{}[{}]", ending=""):
    dice, position, nodes = random.Random(1), GoHistory().position(), []
    for _ in range(count):
        move = dice.choice(position.legal.nonzero()[0].tolist())
        point = LETTERS[move % 19] + LETTERS[move // 19] if move < 361 else ""
        nodes.append(node.format(position.mover[0].upper(), point))
        position = position.play(move)
    return f"(;SZ[19]{''.join(nodes)}{ending * count})"


def chess_moves(count):
    return ["g1f3", "g8f6", "f3g1", "f6g8"] * (count // 4)


def chess_game(count):
    return f'[Event "x"]\n\n{chess.Board().variation_san(map(chess.Move.from_uci, chess_moves(count)))} *\n\n'


def read_positions(path):
    for record in read_games(str(path)):
        record.history().position().describe()


def follow_uci(path):
    mirror = UciMirror(game_named("chess"))
    mirror.follow_command(path.read_text())
    mirror.history.position()


def follow_gtp(path):
    parse_command(path.read_bytes())
    Outlook.read(path.read_text())


def analysis(count):
    pv = " ".join(move_names(19, 19)[:15])
    return f"info move D4 visits 9 winrate 0.5 scoreLead 1.5 prior 0.1 order 0 pv {pv} " * count


def log(count):
    scores = dict.fromkeys(move_names(19, 19), 0.25)
    return "".join(json.dumps({"id": str(number), "scores": scores}) + "\n" for number in range(count))


def katago_network(blocks):
    shape = katago_files.Shape(96, 96, 32, 32, 64, ("ordinary",) * blocks)
    return lambda path: katago_files.write_network(path, 15, shape)


def build(path):
    NetworkFile(path).read().build((8, 8) if ".pb" in path.suffixes else (19, 19))


def onnx_network(blocks):
    from adapters.agents.networks.export import export_network

    return lambda path: export_network(katago_network(blocks)(path.with_suffix(".bin")), path)


def gib(count):
    return "INI 0 1 0 &4\nSTO 0 2 1 3 3\n" + "SKI 0 3\n" * count + "\\GE"


def lc0_network(blocks):
    return partial(lc0_files.write_network, design=lc0_files.Design(blocks=blocks))


def leela_zero_network(blocks):
    return partial(leela_zero_files.write_network, blocks=blocks, channels=64)


GROWTH = [
    ("SGF, {} moves", 250, "a.sgf", go_game, read_positions),
    ("SGF, {} nested variations", 250, "a.sgf", lambda n: go_game(n, "(;{}[{}]", ")"), read_positions),
    ("SGF, {} games", 20, "a.sgf", lambda n: go_game(250) * n, read_positions),
    ("GIB, {} passes", 250, "a.gib", gib, read_positions),
    ("PGN, {} half-moves", 100, "a.pgn", chess_game, read_positions),
    ("PGN, {} games", 50, "a.pgn", lambda n: chess_game(100) * n, read_positions),
    ("EPD, {} lines", 300, "a.epd", lambda n: f"{chess.STARTING_FEN}\n" * n, read_positions),
    (
        "UCI `position`, {} moves",
        100,
        "a",
        lambda n: " ".join(["position startpos moves", *chess_moves(n)]),
        follow_uci,
    ),
    ("GTP analysis, {} moves", 361, "a", analysis, follow_gtp),
    ("Config, {} arguments", 100, "a.toml", lambda n: f"engine = {['-x'] * n}", load_settings),
    ("Log, {} records", 250, "a.jsonl", log, read_log),
    ("KataGo network, {} blocks", 6, "a.bin.gz", katago_network, build),
    ("lc0 network, {} blocks", 20, "a.pb.gz", lc0_network, build),
    ("Leela Zero network, {} blocks", 6, "a.gz", leela_zero_network, build),
    ("ONNX network, {} blocks", 6, "a.onnx", onnx_network, build),
]


def write(path, content):
    if callable(content):
        content(path)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cost(work):
    """The least processor time of three runs, and the peak of what Python and NumPy allocate."""
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times), peak


def growth(folder):
    header("Usual input", "Time", "At ten times", "Memory", "At ten times")
    for label, usual, name, make, read in GROWTH:
        costs = [cost(partial(read, write(folder / name, make(size)))) for size in (usual, 10 * usual)]
        times, peaks = zip(*costs, strict=True)
        row(label.format(usual), *map(seconds, times), *(f"{peak / 1e6:.2f} MB" for peak in peaks))


def refusal(*arguments):
    """Runs the command under the caps, and requires one line that tells of a limit."""

    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))

    # A child would inherit this process's peak, so it reports its own.
    script = "import atexit, engine_proxy.cli as c; atexit.register(lambda: print(open('/proc/self/status').read())); "
    before = os.times()
    command = [sys.executable, "-c", f"{script}c.main()", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap, check=False)
    assert done.returncode in (1, 2) and done.stderr.count("\n") == 1, done.stderr[-2000:]
    assert any(words in done.stderr for words in ("limit", "too deeply", "cannot be known")), done.stderr
    peak = int(done.stdout.partition("VmHWM:")[2].split()[0])
    return seconds(sum(os.times()[2:4]) - sum(before[2:4])), f"{peak / 1000:.0f} MB"


def refusals(folder):
    header("Past a limit", "Refused in", "Peak memory")
    large, game = 200_000_000, SHARED / "data/files/ogs.sgf"
    for label, name, start, filling in [
        ("SGF, a comment of 200 MB", "a.sgf", "(;C[", "x"),
        ("SGF, 200 MB of nesting", "a.sgf", "", "(;B[]"),
        ("SGF, 200 MB of nodes", "a.sgf", "(;B[]", ";"),
        ("PGN, 200 MB of nesting", "a.pgn", "1. e4 ", "("),
        ("PGN, 200 MB of moves", "a.pgn", "1. e4 ", "-- "),
        ("EPD, a line of 200 MB", "a.epd", "", "8/"),
    ]:
        path = write(folder / name, start + filling * (large // len(filling)))
        row(label, *refusal("explain", path, "--model", SMALL_NETWORK))
    row("Config of 200 MB", *refusal("explain", game, "--config", write(folder / "a.toml", "#" * large)))
    row("Log, a line of 200 MB", *refusal("report", write(folder / "a.jsonl", "{" * large)))
    models = {f"{family}, 10 GiB unpacked": greedy.gzip_bomb(family, 10 << 10) for family in greedy.STARTS} | {
        "lc0, 8 million fields": gzip.compress(greedy.STARTS["lc0"][0] + b"\x10\0" * 8_000_000),
        "ONNX, 8 million operations": gzip.compress(lc0_files.encoded({1: 9, 7: b"\n\0" * 8_000_000})),
        "ONNX, a tensor of 256 GiB": greedy.constant(),
        "ONNX, 10 million axes": greedy.many_axes(),
        "ONNX, 2^40 function calls": greedy.doubling_functions(),
        "ONNX, an endless loop": greedy.endless_loop(),
        "ONNX, one file named 5,000 times": greedy.repeated_weights(folder),
    }
    for label, content in models.items():
        row(label, *refusal("explain", game, "--model", write(folder / "net", content)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ENGINE_PROXY_CACHE"] = scratch
        growth(Path(scratch))
        print()
        refusals(Path(scratch))
