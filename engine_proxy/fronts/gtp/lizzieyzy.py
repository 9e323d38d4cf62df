"""LizzieYzy's heat-map key, which asks KataGo for `kata-raw-nn` and any other engine for `heatmap`."""

from collections.abc import Sequence

from engine_proxy.fronts.gtp.info import Outlook
from engine_proxy.render.selection import notable_points, strength
from explain.explanation import Explanation

BUDGET_SECONDS = 10.0
"""These replies cannot be drawn in part, and the GUI's analysis waits for them."""


def raw_network_reply(explanation: Explanation | None, real: Sequence[str]) -> list[str]:
    """KataGo's own reply with the map for its policy. The GUI draws once it has read the ownership after it."""
    lines = list(real)
    first = lines.index("policy") + 1
    end = next(number for number in range(first, len(lines)) if lines[number].startswith("policyPass"))
    grid = _grid(explanation, len(lines[first].split()), end - first)
    lines[first : end + 1] = [*(" ".join(f"{score:.6f}" for score in row) for row in grid), "policyPass 0.000000"]
    return lines


def heatmap_reply(explanation: Explanation | None, width: int, height: int, outlook: Outlook) -> list[str]:
    rows = (" ".join(f"{round(1000 * score):3}" for score in row) for row in _grid(explanation, width, height))
    return ["", *rows, "pass: 0", f"winrate: {outlook.winrate:.6f}"]


def _grid(explanation: Explanation | None, width: int, height: int) -> list[list[float]]:
    """Every point above 0 gets a disc. Without a map none does."""
    if explanation is None:
        return [[0.0] * width] * height
    notable = notable_points(explanation)
    return [[strength(explanation, p) if p in notable else 0.0 for p, _ in row] for row in explanation.rows()]
