"""GoGui's analyze commands and graphics."""

from collections.abc import Collection, Iterable

from engine_proxy.fronts.relay.streams import encoded
from engine_proxy.render.colours import blend
from engine_proxy.render.selection import notable_points, strength
from engine_proxy.render.text import headline, percent, plain, reasons
from explain.explanation import Explanation

SHELL_SECONDS = 0.3
"""Live graphics count only while a command runs, so those of a typed `explain` must arrive well before its reply."""

_COLOURS = {"for": "#e00000", "against": "#0050e0", "open": "#00a050", "threat": "#8010c0"}
"""Its wood would hide orange, and anything pale."""
_OURS = (
    "gfx/Explain Next Move/explain gfx next",
    "gfx/Explain Last Move/explain gfx last",
    "gfx/Explain Move At Point/explain gfx %p",
    "string/Explain In Words/explain",
)
_STANDARD = (
    "string/Final Score/final_score",
    "plist/Dead Stones/final_status_list dead",
    "string/Estimate Score/estimate_score",
    "var/Suggest Move/reg_genmove %m",
    "string/Show Board/showboard",
    "pspairs/Top Moves Black/top_moves_black",
    "pspairs/Top Moves White/top_moves_white",
    "string/Dragon Status/dragon_status %p",
    "string/Dragon Data/dragon_data %p",
    "string/Worm Data/worm_data %p",
)
"""Any list displaces the one that GoGui has for engines without their own."""


def analyze_commands(own: Iterable[str], engine_commands: Collection[str]) -> list[str]:
    standard = [line for line in _STANDARD if line.split("/")[2].split()[0] in engine_commands]
    return [*_OURS, *([line for line in own if line] or standard)]


def graphics(explanation: Explanation) -> list[str]:
    points = notable_points(explanation)
    lines = [
        f"COLOR {blend('#ffffff', _COLOURS[explanation.role(point)], (1 + strength(explanation, point)) / 2)} {point}"
        for point in points
    ]
    if points:
        lines.append("LABEL " + " ".join(f"{point} {percent(explanation, point)}" for point in points))
    if explanation.move != "pass":
        lines.append(f"CIRCLE {explanation.move}")
    return [*lines, f"TEXT {_status(explanation)}"]


def _status(explanation: Explanation) -> str:
    """The bar is one line, so what the move does comes before the verdict, and the details last."""
    (first, *notes), told = headline(explanation), reasons(explanation) if explanation.complete else []
    story = list(map(plain, explanation.assessment.get("story", ())))
    whose = " A surrogate's view." * (explanation.evaluator.kind == "surrogate")
    return " ".join([f"{first.partition(' (')[0]}:{whose}", *sorted(told, key=lambda text: text not in story), *notes])


def live_graphics(explanation: Explanation) -> bytes:
    """For standard error."""
    return encoded(["gogui-gfx:", *graphics(explanation), ""])
