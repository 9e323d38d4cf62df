"""Lizzie's policy view: the engine's own analysis line, with scores for priors and unvisited entries added."""

import re

from engine_proxy.fronts.gtp.info import Outlook, entry, share, split_line
from engine_proxy.render.selection import notable_points, strength
from explain.explanation import Explanation

_PRIOR = re.compile(r"(?<= prior )\S+")
_LEELA_ZERO_MINOR_VERSION = re.compile(r"[^. ]*\.(\d{1,9})(?:[. ]|$)")

STARTING_LINE = entry("pass", 1, 0.0, 0, Outlook(), decimal=False)
"""Lizzie shows no board until it has had a line of analysis."""


def redraw(explanation: Explanation | None, real: str, *, decimal: bool) -> str:
    if explanation is None:
        return real
    moves, blocks = split_line(real)
    unlisted = dict.fromkeys(notable_points(explanation))
    entries = []
    for text in moves.split("info move ")[1:]:
        point = text.partition(" ")[0].upper()
        unlisted.pop(point, None)
        prior = share(strength(explanation, point), decimal=decimal)
        entries.append("info move " + _PRIOR.sub(prior, text.rstrip()))
    outlook = Outlook.read(real)
    for point in unlisted:
        entries.append(entry(point, 0, strength(explanation, point), len(entries), outlook, decimal=decimal))
    return " ".join([*entries, blocks]).rstrip()


def acceptable_version(version: str) -> str:
    """Lizzie takes any engine but KataGo for Leela Zero, and warns or stops reading unless it is 0.15 or later."""
    minor = _LEELA_ZERO_MINOR_VERSION.match(version)
    return version if minor and int(minor[1]) >= 15 else f"0.17 ({version})"
