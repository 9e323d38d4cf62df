"""What a long search makes of each move of a game. It shares no code with a review, and is kept in the cache folder."""

import hashlib
import json
import math
import subprocess
import tempfile
from pathlib import Path

import chess.engine

from adapters.games.go.coordinates import move_names
from adapters.games.go.rules import rules_as_json
from adapters.games.go.steps import Move
from adapters.support.cache import cache_folder
from tests.support.resources import SMALL_NETWORK, find_program

_ANALYSIS_CONFIG = """
numAnalysisThreads = {threads}
numSearchThreadsPerAnalysisThread = 1
numEigenThreadsPerModel = {threads}
nnMaxBatchSize = 8
nnCacheSizePowerOfTwo = 18
nnMutexPoolSizePowerOfTwo = 12
reportAnalysisWinratesAs = SIDETOMOVE
"""


def stockfish_backwards(history, nodes, threads=1):
    """From the last position to the first, with one hash. For each: the best move, the mover's chance, and the lead."""
    board, found = chess.Board(history.fen), []
    for move in history.moves:
        board.push_uci(move)
    with chess.engine.SimpleEngine.popen_uci(find_program("stockfish")) as engine:
        engine.configure({"Hash": 256, "Threads": threads})
        while True:
            info = engine.analyse(board, chess.engine.Limit(nodes=nodes))
            centipawns = info["score"].relative.score(mate_score=10_000)
            best = info["pv"][0].uci() if info.get("pv") else None
            found.append((best, 1 / (1 + math.exp(-0.00368208 * centipawns)), None))
            if not board.move_stack:
                return found[::-1]
            board.pop()


def katago(history, visits, threads=1):
    """The same from KataGo's analysis engine, with g170-b6c96."""
    names = move_names(history.width, history.height)
    setups = [step for step in history.steps if not isinstance(step, Move)]
    query = {
        "id": "game",
        "initialStones": [
            [c, names[p]] for step in setups for c, points in zip("BW", step, strict=False) for p in points
        ],
        "moves": [[step.colour[0].upper(), names[step.point]] for step in history.steps if isinstance(step, Move)],
        "rules": json.loads(rules_as_json(history.rules)),
        "komi": history.komi,
        "boardXSize": history.width,
        "boardYSize": history.height,
        "analyzeTurns": list(range(history.ply + 1)),
        "maxVisits": visits,
    }
    with tempfile.TemporaryDirectory() as folder:
        (config := Path(folder, "analysis.cfg")).write_text(_ANALYSIS_CONFIG.format(threads=threads))
        words = [find_program("katago"), "analysis", "-model", SMALL_NETWORK, "-config", config]
        done = subprocess.run(
            words, input=json.dumps(query) + "\n", capture_output=True, text=True, check=True, cwd=folder
        )
    turns = sorted(map(json.loads, done.stdout.splitlines()), key=lambda turn: turn["turnNumber"])
    return [(t["moveInfos"][0]["move"], t["rootInfo"]["winrate"], t["rootInfo"]["scoreLead"]) for t in turns]


def reference_losses(history):
    """For each move, the chance and the points that it lost: nothing if it is the search's own choice."""
    search, size = (stockfish_backwards, 600_000) if history.game == "chess" else (katago, 400)
    path = cache_folder() / "references" / hashlib.sha256(repr((history.stored(), size)).encode()).hexdigest()[:16]
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(search(history, size)))
    found = json.loads(path.read_text())
    return [
        (0, 0)
        if best == history.move_at(ply)
        else (win + found[ply + 1][1] - 1, (lead or 0) + (found[ply + 1][2] or 0))
        for ply, (best, win, lead) in enumerate(found[:-1])
    ]
