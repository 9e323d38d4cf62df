"""The `info` lines of `lz-analyze` and `kata-analyze`, in which Sabaki and Lizzie are given their maps."""

import math
import re
from typing import NamedTuple, Self

from engine_proxy.service.jobs import Opinion

_TRAILING_BLOCKS = re.compile(r" (?=(?:rootInfo|ownership|ownershipStdev) )")
_NUMBER = r"(-?\d+(?:\.\d*)?(?:e-?\d{1,3})?)"
_WINRATE = re.compile(f" winrate {_NUMBER}")
_LEAD = re.compile(f" scoreLead {_NUMBER}")
_LOWEST_WINRATE = 0.0001
"""Sabaki multiplies visits by the winrate, and can draw nothing at 0."""


class Outlook(NamedTuple):
    """How the game stands for one side. Even, if nobody has said."""

    winrate: float = 0.5
    lead: float | None = None

    @classmethod
    def read(cls, line: str) -> Self:
        """The highest winrate and lead of the engine's line, which are what Sabaki saves in the user's file."""
        moves = split_line(line)[0]
        winrates = _WINRATE.findall(moves)
        # KataGo's dialect may write a bare 1, but its line always holds some decimal point.
        scale = 1 if "." in moves and all(float(text) <= 1 for text in winrates) else 10_000
        winrate = max((float(text) / scale for text in winrates), default=0.5)
        return cls(min(winrate, 1.0), max(map(float, _LEAD.findall(moves)), default=None))

    @classmethod
    def of(cls, opinion: Opinion) -> Self:
        win, lead = opinion.win, opinion.lead
        if win is None and lead is not None:  # GNU Go only counts. A lead is the surer the fewer points are left.
            win = (1 + math.tanh(lead / math.sqrt(1 + opinion.empty_points))) / 2
        return cls(0.5 if win is None else win, lead)

    def reversed(self) -> Self:
        return type(self)(1 - self.winrate, None if self.lead is None else -self.lead)


def split_line(line: str) -> tuple[str, str]:
    """The entries for moves, and the blocks that follow them."""
    moves, *blocks = _TRAILING_BLOCKS.split(line.strip(), maxsplit=1)
    return moves.rstrip(), "".join(blocks)


def top_move(line: str) -> str | None:
    words = line.split(maxsplit=3)
    return words[2] if words[:2] == ["info", "move"] and len(words) > 2 else None


def share(value: float, *, decimal: bool) -> str:
    """A number from 0 to 1, in KataGo's dialect or in Leela Zero's."""
    return f"{value:.6f}" if decimal else str(round(value * 10_000))


def entry(point: str, visits: int, score: float, order: int, outlook: Outlook, *, decimal: bool) -> str:
    winrate = share(max(outlook.winrate, _LOWEST_WINRATE), decimal=decimal)
    lead = "" if outlook.lead is None else f" scoreMean {outlook.lead:.6f} scoreLead {outlook.lead:.6f}"
    prior = share(score, decimal=decimal)
    return f"info move {point} visits {visits} winrate {winrate}{lead} prior {prior} order {order} pv {point}"
