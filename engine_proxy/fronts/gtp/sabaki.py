"""Sabaki's heat map: an analysis line whose visits are the scores, and whose winrate stays the engine's."""

from engine_proxy.fronts.gtp.info import Outlook, entry
from engine_proxy.render.selection import notable_points, strength
from explain.explanation import Explanation


def heat_line(explanation: Explanation, outlook: Outlook, *, decimal: bool) -> str:
    """A map with nothing to show marks the move alone, unlabelled: Sabaki needs an entry to redraw at all."""
    scores = {point: strength(explanation, point) for point in notable_points(explanation)} or {explanation.move: 0.0}
    return " ".join(
        entry(point, max(round(100 * score), 1), score, order, outlook, decimal=decimal)
        for order, (point, score) in enumerate(scores.items())
    )


def redraw(explanation: Explanation | None, real: str, *, decimal: bool) -> str | None:
    """Nothing is drawn before the first map, since real analysis would pass for one."""
    return heat_line(explanation, Outlook.read(real), decimal=decimal) if explanation else None


def perspective(arguments: list[str]) -> str:
    """Whose winrate Sabaki takes a reply's to be."""
    return "white" if arguments[0].lower() == "w" else "black"
