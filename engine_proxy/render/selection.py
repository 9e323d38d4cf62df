"""What a drawing shows of a map: the measured effects that stand above the noise, apart from the other two layers."""

from explain.evidence import NOTABLE, Role
from explain.explanation import Explanation

PLACES = 12
_FAINTEST = 0.03


def is_signed(explanation: Explanation) -> bool:
    """Whether the method tells what speaks for a move from what speaks against it, on a fixed scale."""
    return "full_scale" in explanation.settings


def strength(explanation: Explanation, point: str) -> float:
    """0..1, of the measured effect alone. The published methods and release 0.1.0 have only their scores."""
    if point not in explanation.scores or explanation.role(point) in ("required", "line"):
        return 0.0
    if not (is_signed(explanation) and explanation.measured):
        return explanation.scores[point]
    size: float = abs(explanation.measured[point]) / explanation.settings["full_scale"]
    return round(min(1.0, size), 4) if explanation.evidence[point]["telling"] else 0.0


def things(explanation: Explanation, least: float = _FAINTEST) -> list[list[str]]:
    """The measured points, the strongest first. A group is one thing, with its leading point first."""
    strengths = {point: strength(explanation, point) for point in explanation.scores}
    found: dict[str, list[str]] = {}
    for point in sorted(strengths, key=lambda point: (-strengths[point], -abs(explanation.raw.get(point, 0)))):
        if strengths[point] >= least:
            found.setdefault(explanation.evidence[point].get("group", point), []).append(point)
    return list(found.values())


def notable_things(explanation: Explanation, limit: int = PLACES) -> list[list[str]]:
    """Men are sure of half the places, or a ladder's long path would crowd out the stone that breaks it."""
    ranked = things(explanation, NOTABLE)
    occupied = [thing for thing in ranked if explanation.role(thing[0]) in ("for", "against")][: limit // 2]
    rest = [thing for thing in ranked if thing not in occupied]
    return sorted([*occupied, *rest][:limit], key=ranked.index)


def notable_points(explanation: Explanation, limit: int = PLACES) -> list[str]:
    """For where a dense map would hide the board. A group takes one place."""
    return [point for thing in notable_things(explanation, limit) for point in thing]


def in_role(explanation: Explanation, role: Role) -> list[str]:
    return [
        point
        for point in sorted(explanation.scores, key=lambda point: -explanation.scores[point])
        if explanation.role(point) == role
    ]
