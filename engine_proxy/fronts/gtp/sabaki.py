"""Sabaki's heat map: an analysis line whose visits are the scores, and whose winrate stays the engine's."""

import textwrap
from collections.abc import Iterable

from engine_proxy.fronts.gtp.info import Outlook, entry
from engine_proxy.render.selection import notable_points, strength
from explain.explanation import Explanation

_CONSOLE_WIDTH = 55


def heat_line(explanation: Explanation, outlook: Outlook, *, decimal: bool) -> str:
    """The move itself gets the faintest mark, and no label."""
    scores = {point: strength(explanation, point) for point in notable_points(explanation)}
    if explanation.move != "pass":
        scores.setdefault(explanation.move, 0.0)
    # Sabaki drops a pass, and keeps its last map unless there is some point to draw.
    scores = scores or {next(iter(explanation.top(1)), "A1"): 0.0}
    return " ".join(
        entry(point, max(round(100 * score), 1), score, order, outlook, decimal=decimal)
        for order, (point, score) in enumerate(scores.items())
    )


def console_lines(texts: Iterable[str]) -> list[str]:
    """The console does not wrap. The indent also keeps a line from starting with `play` or `info`."""
    return [line for text in texts for line in textwrap.wrap(text, _CONSOLE_WIDTH, subsequent_indent="  ")]


def redraw(explanation: Explanation | None, real: str, *, decimal: bool) -> str | None:
    """Nothing is drawn before the first map, since real analysis would pass for one."""
    return heat_line(explanation, Outlook.read(real), decimal=decimal) if explanation else None


def perspective(arguments: list[str]) -> str:
    """Whose winrate Sabaki takes a reply's to be."""
    return "white" if arguments[0].lower() == "w" else "black"
