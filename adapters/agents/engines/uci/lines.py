"""Reads the lines that a UCI engine writes. It does no I/O."""

import re
from collections.abc import Iterable, Reversible
from typing import NamedTuple

from explain.analysis import Option, human_chance
from explain.position import MATE

_OPTION = re.compile(r"option\s+name\s++(.+?)(?<!\s)\s++type\s+(\w++)(?:.*\smin\s+(-?\d{1,18})\s+max\s+(-?\d{1,18}))?")
_SCORE = re.compile(r"\sscore\s+(cp|mate)\s+([-+]?\d{1,18})")
_RANK = re.compile(r"\smultipv\s+(\d{1,9})")
_WDL = re.compile(r"\swdl\s+(\d{1,4})\s+(\d{1,4})\s+(\d{1,4})")
_NODES = re.compile(r"\snodes\s+(\d{1,18})")
_DEPTH = re.compile(r"\sdepth\s+(\d{1,4})")
MOVE = r"[a-z][0-9]{1,2}[a-z][0-9]{1,2}[a-z]?"
_PV = re.compile(rf"\spv((?:\s+{MOVE})+)", re.IGNORECASE)
_RANKS = re.compile(r"\b([a-z])([0-9]{1,2})([a-z])([0-9]{1,2})\b")
_BARE_SCORE = re.compile(r"\sscore\s+(-?\d{1,9})")
_ERROR = re.compile(r"error\b|info string (critical )?error\b", re.IGNORECASE)


class Declaration(NamedTuple):
    name: str
    kind: str
    low: int | None
    high: int | None


def read_option(line: str) -> Declaration | None:
    if not (match := _OPTION.match(line)):
        return None
    low, high = (int(bound) if bound else None for bound in match.group(3, 4))
    return Declaration(match[1], match[2], low, high)


def shifted(text: str, ranks: int) -> str:
    """With the ranks of every move raised."""
    return _RANKS.sub(lambda m: f"{m[1]}{int(m[2]) + ranks}{m[3]}{int(m[4]) + ranks}", text) if ranks else text


def from_ucci(line: str) -> str:
    """The same in UCI. UCCI counts a horse as 100, and a mate as 10,000 less its plies."""
    if score := _BARE_SCORE.search(line):
        amount = int(score[1])
        moves = max(1, (10_001 - abs(amount)) // 2) * (1 if amount > 0 else -1)
        return line.replace(score[0], f" score mate {moves}" if abs(amount) > 9800 else f" score cp {3 * amount}")
    line = re.sub(r"^option\s+(?!name\s)", "option name ", line)
    return "bestmove (none)" if line.startswith("nobestmove") else line


def is_error(line: str) -> bool:
    return bool(_ERROR.match(line))


def nodes_searched(lines: Reversible[str]) -> int:
    return next((int(match[1]) for line in reversed(lines) if (match := _NODES.search(line))), 0)


def depth_reached(lines: Iterable[str], nodes: int) -> int:
    """The greatest depth reported within that many nodes; 0 if the lines do not tell."""
    reports = ((_DEPTH.search(line), _NODES.search(line)) for line in lines)
    return max((int(depth[1]) for depth, work in reports if depth and work and int(work[1]) <= nodes), default=0)


def final_variations(lines: Reversible[str], count: int, *, own_odds: bool = False) -> dict[str, Option]:
    """The last exact score at each MultiPV rank, by first move, the engine's favourite first.

    Reading from the end skips the earlier iterations, which are most of the output.
    """
    found: dict[str, tuple[int, Option]] = {}
    ranks: set[int] = set()
    for line in reversed(lines):
        if "bound" in line or line.startswith("info string"):
            continue
        if not ((pv := _PV.search(line)) and (score := _SCORE.search(line))):
            continue
        rank = int(match[1]) if (match := _RANK.search(line)) else 1
        moves = tuple(pv[1].lower().split())
        if rank not in ranks and moves[0] not in found:
            pawns, mate = _pawns(score[1], int(score[2])), int(score[2]) if score[1] == "mate" else None
            win = _engine_chance(line) if own_odds else None
            ranks.add(rank)
            found[moves[0]] = (
                rank,
                Option(moves, pawns, human_chance(pawns) if win is None else win, pawns, mate or None),
            )
            if len(found) == count:
                break
    return {option.line[0]: option for _, option in sorted(found.values(), key=lambda ranked: ranked[0])}


def _pawns(unit: str, amount: int) -> float:
    if unit == "mate":
        return MATE if amount > 0 else -MATE
    # Tablebase wins come as hundreds of pawns, and must not outrank a mate.
    return max(-MATE, min(MATE, amount / 100))


def _engine_chance(line: str) -> float | None:
    """The engine's own odds, which hold between engines."""
    if match := _WDL.search(line):
        wins, draws, losses = map(int, match.groups())
        if total := wins + draws + losses:
            return (wins + draws / 2) / total
    return None
