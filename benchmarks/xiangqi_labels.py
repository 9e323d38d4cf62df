"""Labels Xiangqi's mate puzzles by the rules: the men that give the mate, screen for it, or guard the way out."""

import json
from collections.abc import Iterator

from adapters.games.xiangqi import board
from adapters.games.xiangqi.history import XiangqiHistory
from adapters.games.xiangqi.state import MOVE_TABLE
from explain.evaluation import Request
from tests.support.resources import SHARED

_EFFORT = 30.0


def labelled_mates(driver, first: int, count: int) -> Iterator[dict]:
    """Mates in one to three. A deep search gives the line, and those that it does not play out are left out."""
    puzzles = map(json.loads, (SHARED / "data" / "xiangqi-mates.jsonl").read_text().splitlines())
    puzzles = [puzzle for puzzle in puzzles if puzzle["mate_in"] <= 3][first : first + count]
    starts = [XiangqiHistory(puzzle["fen"]).position() for puzzle in puzzles]
    options = driver.search([Request(position, None, 1, _EFFORT) for position in starts])
    for puzzle, position, option in zip(puzzles, starts, options, strict=True):
        homes = list(board.POINTS)
        for name in option.line:
            source, goal = MOVE_TABLE[move := position.parse_move(name)]
            homes[goal], position = homes[source], position.play(move)
        if position.ending:
            yield puzzle | {"move": option.line[0], "labels": sorted({homes[point] for point in _mating(position)})}


def _mating(end) -> Iterator[int]:
    home = board.general(end.cells, end.red)
    for point in (home, *board.goals(end.cells, home)):
        cells = end.cells if point == home else board.moved(end.cells, (home, point))
        for checker in board.checkers(cells, end.red):
            yield from (checker, *(screen for screen in board.between(checker, point) if cells[screen] != "."))
