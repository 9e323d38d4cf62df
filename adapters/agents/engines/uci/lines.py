"""Reads the lines that a UCI engine writes. It does no I/O."""

import math
import re
from collections.abc import Iterable, Reversible
from typing import NamedTuple, Self

from explain.position import MATE

# For engines that give no odds of their own: one pawn ahead scores 64%, three pawns 85%.
_PAWNS_FOR_TENFOLD_ODDS = 4.0

_OPTION = re.compile(r"option\s+name\s++(.+?)(?<!\s)\s++type\s+(\w++)(?:.*\smin\s+(-?\d{1,18})\s+max\s+(-?\d{1,18}))?")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?\d{1,18})")
_RANK = re.compile(r"\smultipv\s+(\d{1,9})")
_WDL = re.compile(r"\swdl\s+(\d{1,4})\s+(\d{1,4})\s+(\d{1,4})")
_NODES = re.compile(r"\snodes\s+(\d{1,18})")
_DEPTH = re.compile(r"\sdepth\s+(\d{1,4})")
MOVE = r"[a-z][0-9]{1,2}[a-z][0-9]{1,2}[a-z]?"
_PV = re.compile(rf"\spv((?:\s+{MOVE})+)", re.IGNORECASE)
_ERROR = re.compile(r"error\b|info string (critical )?error\b", re.IGNORECASE)


class Declaration(NamedTuple):
    name: str
    kind: str
    low: int | None
    high: int | None


class Variation(NamedTuple):
    """A line of play and its worth to the player who starts it."""

    moves: tuple[str, ...]
    pawns: float
    win: float

    def preceded_by(self, move: str) -> Self:
        return type(self)((move, *self.moves), 0.0 - self.pawns, 1 - self.win)


def read_option(line: str) -> Declaration | None:
    if not (match := _OPTION.match(line)):
        return None
    low, high = (int(bound) if bound else None for bound in match.group(3, 4))
    return Declaration(match[1], match[2], low, high)


def is_error(line: str) -> bool:
    return bool(_ERROR.match(line))


def nodes_searched(lines: Reversible[str]) -> int:
    return next((int(match[1]) for line in reversed(lines) if (match := _NODES.search(line))), 0)


def depth_reached(lines: Iterable[str], nodes: int) -> int:
    """The greatest depth reported within that many nodes; 0 if the lines do not tell."""
    reports = ((_DEPTH.search(line), _NODES.search(line)) for line in lines)
    return max((int(depth[1]) for depth, work in reports if depth and work and int(work[1]) <= nodes), default=0)


def final_variations(lines: Reversible[str], count: int) -> dict[str, Variation]:
    """The last exact score at each MultiPV rank, by first move, the engine's favourite first.

    Reading from the end skips the earlier iterations, which are most of the output.
    """
    found: dict[str, tuple[int, Variation]] = {}
    ranks: set[int] = set()
    for line in reversed(lines):
        if "bound" in line or line.startswith("info string"):
            continue
        if not ((pv := _PV.search(line)) and (score := _SCORE.search(line))):
            continue
        rank = int(match[1]) if (match := _RANK.search(line)) else 1
        moves = tuple(pv[1].lower().split())
        if rank not in ranks and moves[0] not in found:
            pawns = _pawns(score[1], int(score[2]))
            ranks.add(rank)
            found[moves[0]] = rank, Variation(moves, pawns, _win(line, pawns))
            if len(found) == count:
                break
    return {variation.moves[0]: variation for _, variation in sorted(found.values())}


def _pawns(unit: str, amount: int) -> float:
    if unit == "mate":
        return MATE if amount > 0 else -MATE
    # Tablebase wins come as hundreds of pawns, and must not outrank a mate.
    return max(-MATE, min(MATE, amount / 100))


def _win(line: str, pawns: float) -> float:
    if match := _WDL.search(line):
        wins, draws, losses = map(int, match.groups())
        if total := wins + draws + losses:
            return (wins + draws / 2) / total
    return 1 / (1 + math.pow(10, -pawns / _PAWNS_FOR_TENFOLD_ODDS))
