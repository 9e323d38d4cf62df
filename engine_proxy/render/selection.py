"""Which points are worth marking where a dense map would hide the board."""

from explain.explanation import Explanation

NOTABLE_SCORE = 0.1
"""Fixed, and not relative to the top score, so that a map with nothing to show marks nothing."""


def notable_points(explanation: Explanation, limit: int = 12) -> list[str]:
    """The points that matter, best first.

    Stones and pieces are sure of half the places, or a ladder's long path would crowd out the stone that breaks it.
    """
    ranked = [point for point in explanation.top(len(explanation.scores)) if explanation.scores[point] >= NOTABLE_SCORE]
    ranked = [point for point in ranked if explanation.role(point) != "required"]
    occupied = [point for point in ranked if explanation.role(point) in ("for", "against")]
    chosen = list(dict.fromkeys(occupied[: limit // 2] + ranked))[:limit]
    return sorted(chosen, key=ranked.index)
