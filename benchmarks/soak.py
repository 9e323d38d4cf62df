"""Plays games between proxies that explain every move: python -m benchmarks.soak [--games N]

Half are Go (KataGo against GNU Go) and half chess (Stockfish against itself). The four proxies live throughout.
A forfeit is an illegal move, an error, or no reply. The exit status is 1 if there is one, or if anything grows.
"""

import argparse
import queue
import random
import sys
import tempfile
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import chess
import psutil

from benchmarks.measuring import header, row
from engine_proxy.service.log import read_lines
from tests.support import resources
from tests.support.clients import Gtp, Uci

GO_SIZE, GO_PLIES, CHESS_PLIES = 5, 30, 20
GROWTH = 1.10
"""Of memory, from half time to the end. The bounded caches are mostly full by then."""


def play_go(players, dice):
    """Each engine referees the other's moves, since it refuses an illegal one."""
    opening = dice.sample([f"{column}{line}" for column in "ABCDE" for line in range(1, GO_SIZE + 1)], 2)
    for player in players:
        player.do(f"boardsize {GO_SIZE}", "clear_board", "komi 7.5", f"play b {opening[0]}", f"play w {opening[1]}")
    moves = []
    while len(moves) < GO_PLIES and moves[-2:] != ["pass", "pass"]:
        side = len(moves) % 2
        moves.append(players[side].do(f"genmove {'bw'[side]}").lower())
        if moves[-1] == "resign":
            break
        if len(moves) % 7 == 1:
            players[side].explain()
        players[1 - side].do(f"play {'bw'[side]} {moves[-1]}")
    return len(moves)


def play_chess(players, dice):
    """On a clock `bestmove` comes first, and off it the explanation does."""
    board = chess.Board()
    for _ in range(4):
        board.push(dice.choice(list(board.legal_moves)))
    for player in players:
        player.send("ucinewgame", "isready")
        player.until("readyok")
    while board.ply() < 4 + CHESS_PLIES and not board.is_game_over():
        player, limit = players[board.ply() % 2], "depth 2" if board.ply() % 5 == 0 else "movetime 5 depth 3"
        board.push_uci(player.search(f"startpos moves {' '.join(move.uci() for move in board.move_stack)}", limit))
    return board.ply() - 4


def usage(client):
    """Of the proxy, its explaining process and their helpers: all but the playing engine."""
    root = psutil.Process(client.process.pid)
    playing = [child for child in root.children() if not child.name().startswith("python")]
    processes = {root, *root.children(recursive=True)} - set(playing)
    handles = psutil.Process.num_handles if psutil.WINDOWS else psutil.Process.num_fds
    megabytes = round(sum(process.memory_info().rss for process in processes) / 1e6)
    return megabytes, sum(p.num_threads() for p in processes), sum(map(handles, processes)), len(processes)


def soak(players, play, games):
    """The moves played, and each proxy's usage after a twentieth of the games, half of them and all."""
    dice, moves, usages = random.Random(1), 0, {}
    for number in range(1, games + 1):
        try:
            moves += play(list(players.values())[:: 1 if number % 2 else -1], dice)
        except (AssertionError, EOFError, OSError, ValueError, queue.Empty) as error:
            sys.exit(f"game {number} was forfeited: {error!r}")
        if number in (max(2, games // 20), games // 2, games):
            usages[number] = {name: usage(player) for name, player in players.items()}
    return moves, usages


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    games = parser.parse_args().games // 2
    katago, gnugo, stockfish = map(resources.find_program, ("katago", "gnugo", "stockfish"))
    is_flat = True
    with tempfile.TemporaryDirectory() as folder:
        config, log = Path(folder) / "gtp.cfg", Path(folder) / "log.jsonl"
        config.write_text(
            resources.KATAGO_CONFIG.replace("tromp-taylor", "chinese").replace("Visits = 8", "Visits = 2")
        )
        flags = ["--every-move", "--log", log, "--device", "cpu", "--processes", "1", "--seconds", "0.5"]
        go = {
            "KataGo": [katago, "gtp", "-model", resources.SMALL_NETWORK, "-config", config],
            "GNU Go": [gnugo, "--mode", "gtp", "--level", "0", "--chinese-rules"],
        }
        header("Proxy", "After game", "MB", "Threads", "Handles", "Processes")
        moves = 0
        for client, engines, play in (
            (Gtp, go, play_go),
            (Uci, {"Stockfish 1": [stockfish], "Stockfish 2": [stockfish]}, play_chess),
        ):
            with ExitStack() as stack:
                players = {name: stack.enter_context(client.proxy(words, *flags)) for name, words in engines.items()}
                played, usages = soak(players, play, games)
            moves += played
            for name in engines:
                for number, used in usages.items():
                    row(name, number, *used[name])
                (memory, *counts), (last_memory, *last_counts) = usages[games // 2][name], usages[games][name]
                # A line that is being logged holds two handles.
                is_flat &= last_memory <= memory * GROWTH and sum(last_counts) <= sum(counts) + 2
        kinds = Counter("complete" if record["complete"] else "pending or partial" for record in read_lines(log))
    print(f"\n{2 * games} games, {moves} moves, no forfeit; {'flat' if is_flat else 'GROWING'}")
    print(f"Lines logged: {dict(kinds)}")
    sys.exit(not is_flat)


if __name__ == "__main__":
    main()
