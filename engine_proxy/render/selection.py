"""Which points are worth marking where a dense map would hide the board."""

from explain.explanation import Explanation

NOTABLE_SCORE = 0.1
"""Fixed, and not relative to the top score, so that a map with nothing to show marks nothing."""


def notable_points(explanation: Explanation, limit: int = 12) -> list[str]:
    """The points that matter, best first."""
    return [point for point in explanation.top(limit) if explanation.scores[point] >= NOTABLE_SCORE]
