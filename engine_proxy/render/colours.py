"""One colour for each role. They stay apart for the colour-blind; pictures also give each its own shape."""

from explain.explanation import Explanation, Role

BOARD = "#f4eddd"
ROLE_COLOURS: dict[Role, str] = {"for": "#f07c12", "against": "#2f8fe0", "open": "#3fbf9f", "threat": "#7a2a8c"}


def point_colour(explanation: Explanation, point: str) -> str:
    """`#rrggbb`: the bare board's colour at score 0 or if untested, and the role's own at score 1."""
    if point not in explanation.scores:
        return BOARD
    return blend(BOARD, ROLE_COLOURS[explanation.role(point)], explanation.scores[point])


def blend(start: str, end: str, share: float) -> str:
    channels = zip(bytes.fromhex(start[1:]), bytes.fromhex(end[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()
