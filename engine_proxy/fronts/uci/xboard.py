"""XBoard's highlights, which polyglot passes on from an `info string`."""

import re
from functools import cache

from engine_proxy.render.selection import PLACES, in_role, notable_points, strength
from explain.evidence import Role
from explain.explanation import Explanation

# Lower case, since capitals would declare legal targets.
_COLOURS: dict[Role, str] = {"for": "r", "against": "b", "open": "g", "threat": "m", "line": "w"}
_WEAK_COLOURS: dict[Role, str] = _COLOURS | {"for": "y", "against": "c"}
_STRONG = 0.5


def highlight(explanation: Explanation) -> str:
    colours = {
        point: (_COLOURS if strength(explanation, point) >= _STRONG else _WEAK_COLOURS)[explanation.role(point)]
        for point in notable_points(explanation)
    }
    colours |= dict.fromkeys(in_role(explanation, "line")[: PLACES - len(colours)], _COLOURS["line"])
    ranks = "/".join("".join(colours.get(point, ".") for point, _ in row) for row in explanation.rows())
    return "info string xboard highlight " + re.sub(r"\.+", lambda gap: str(len(gap[0])), ranks)


@cache
def is_behind_polyglot() -> bool:
    import psutil  # Not for the handshake.

    try:
        return any("polyglot" in parent.name().lower() for parent in psutil.Process().parents()[:3])
    except (psutil.Error, OSError):
        return False
