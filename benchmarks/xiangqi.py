"""Xiangqi's mate puzzles, and a map's speed beside SARFA: python -m benchmarks.xiangqi [FIRST]

A puzzle's labels are the men that give the mate, screen for it, or guard the general's way out.
"""

import json
import os
import statistics
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from queue import SimpleQueue

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.xiangqi import board
from adapters.games.xiangqi.history import XiangqiHistory
from adapters.games.xiangqi.state import MOVE_TABLE
from adapters.support.processes import EngineCommand
from benchmarks.measuring import header, row, seconds, timed
from explain.evaluation import Request
from tests.support.clients import Uci
from tests.support.resources import SHARED, find_program

_EFFORT, _TIMED = 30.0, 30
_VARIANT = "setoption name UCI_Variant value xiangqi"


def puzzles(first, count):
    """Mates in one to three."""
    every = map(json.loads, (SHARED / "data" / "xiangqi-mates.jsonl").read_text().splitlines())
    return [puzzle for puzzle in every if puzzle["mate_in"] <= 3][first : first + count]


def labelled_mates(first, count):
    """A deep search gives the line. A puzzle whose mate it does not play out is left out."""
    starts = [XiangqiHistory(puzzle["fen"]).position() for puzzle in puzzles(first, count)]
    engine = EngineCommand((find_program("fairy-stockfish"),), Path.cwd())
    with closing(open_driver(Agent("xiangqi", engine))) as driver:
        options = driver.search([Request(position, None, 1, _EFFORT) for position in starts])
    for start, option in zip(starts, options, strict=True):
        homes, position = list(board.POINTS), start
        for name in option.line:
            source, goal = MOVE_TABLE[move := position.parse_move(name)]
            homes[goal], position = homes[source], position.play(move)
        if position.ending:
            yield {"fen": start.fen, "move": option.line[0], "labels": sorted({homes[p] for p in _mating(position)})}


def _mating(end) -> Iterator[int]:
    home = board.general(end.cells, end.red)
    for point in (home, *board.goals(end.cells, home)):
        cells = end.cells if point == home else board.moved(end.cells, (home, point))
        for checker in board.checkers(cells, end.red):
            yield from (checker, *(screen for screen in board.between(checker, point) if cells[screen] != "."))


def sarfa_searches(engines, fen, move):
    """All that SARFA asks of the engine: every move at depth 8, with each piece removed that leaves the move legal."""
    position = XiangqiHistory(fen).position()
    index = position.parse_move(move)
    edits = [edit.position for edit in position.edits(index) if edit.occupied]

    def search(each):
        engine = engines.get()
        engine.send("ucinewgame")
        engine.search(f"fen {each.fen}", "depth 8")
        engines.put(engine)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(search, [position, *(each for each in edits if each and each.legal[index])]))


def main(first=120):
    header("Test", "Measured", "Target")
    program, cases, engines, found, times = find_program("fairy-stockfish"), puzzles(first, 101), SimpleQueue(), [], []
    with ExitStack() as stack:
        proxy = stack.enter_context(Uci.proxy([program]))
        proxy.send("uci", _VARIANT)
        for _ in range(os.cpu_count()):
            engines.put(engine := stack.enter_context(Uci([program])))
            engine.send("uci", _VARIANT, "setoption name Hash value 2", "setoption name MultiPV value 250")
        for number, case in enumerate(cases):
            proxy.send(f"position fen {case['fen']}")
            elapsed, record = timed(proxy.explain)
            found.append(record)
            if 0 < number <= _TIMED:
                times.append((timed(sarfa_searches, engines, case["fen"], record["move"])[0], elapsed))
    right = sum(each["assessment"].get("mate_in") == case["mate_in"] for each, case in zip(found, cases, strict=True))
    row("The right N", f"{right} of {len(cases)}", "95%")
    row("Fewest points tested", min(len(each["scores"]) for each in found), 80)
    peer, ours = (statistics.median(each) for each in zip(*times, strict=True))
    row("SARFA's searches; our map", f"{seconds(peer)}; {seconds(ours)}: {peer / ours:.1f}x", "2x")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
