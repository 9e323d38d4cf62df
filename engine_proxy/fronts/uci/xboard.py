"""XBoard's highlights, which polyglot passes on from an `info string`."""

import re
from functools import cache

from engine_proxy.render.selection import notable_points
from explain.evidence import Role
from explain.explanation import Explanation

# Lower case, since capitals would declare legal targets.
_COLOURS: dict[Role, str] = {"for": "r", "against": "b", "open": "g", "threat": "m", "required": "d", "line": "w"}
_WEAK_COLOURS: dict[Role, str] = _COLOURS | {"for": "y", "against": "c"}
_STRONG = 0.5


def highlight(explanation: Explanation) -> str:
    colours = {
        point: (_COLOURS if explanation.scores[point] >= _STRONG else _WEAK_COLOURS)[explanation.role(point)]
        for point in notable_points(explanation)
    }
    ranks = "/".join("".join(colours.get(point, ".") for point, _ in row) for row in explanation.rows())
    return "info string xboard highlight " + re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)


@cache
def is_behind_polyglot() -> bool:
    import psutil  # Not for the handshake.

    try:
        return any("polyglot" in parent.name().lower() for parent in psutil.Process().parents()[:3])
    except psutil.Error:
        return False
