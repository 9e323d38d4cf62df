"""Lizzie's policy view, which draws the latest line. Its candidates come from the line with the most visits."""

import re

from engine_proxy.fronts.gtp.info import Outlook, entry, share, split_line
from engine_proxy.render.selection import notable_points, strength
from explain.explanation import Explanation

_PRIOR = re.compile(r"(?<= prior )\S+")
_LEELA_ZERO_MINOR_VERSION = re.compile(r"[^. ]*\.(\d{1,9})(?:[. ]|$)")


def redraw(explanation: Explanation | None, real: str, *, decimal: bool) -> str:
    """The engine's own line, and then one with just its best move and the points that matter."""
    moves, blocks = split_line(real)
    if explanation is None or not (candidates := moves.split("info move ")[1:]):
        return real
    best, outlook = candidates[0].partition(" ")[0].upper(), Outlook.read(real)
    entries = ["info move " + _PRIOR.sub(share(strength(explanation, best), decimal=decimal), candidates[0].rstrip())]
    for point in (point for point in notable_points(explanation) if point != best):
        entries.append(entry(point, 0, strength(explanation, point), len(entries), outlook, decimal=decimal))
    return f"{real}\n{' '.join([*entries, blocks]).rstrip()}"


def acceptable_version(version: str) -> str:
    """Lizzie takes any engine but KataGo for Leela Zero, and warns or stops reading unless it is 0.15 or later."""
    minor = _LEELA_ZERO_MINOR_VERSION.match(version)
    return version if minor and int(minor[1]) >= 15 else f"0.17 ({version})"
