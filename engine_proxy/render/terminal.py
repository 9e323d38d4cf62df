"""An explanation as a coloured board in the terminal."""

from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console
from rich.style import Style
from rich.text import Text

from engine_proxy.render.text import as_text, headline, legend, percent, reasons
from explain.explanation import Explanation

_BOARD = ColorTriplet(176, 168, 152)
# Orange and blue stay apart for the colour-blind, and both black and white can be read on them.
_OCCUPIED, _EMPTY = ColorTriplet(230, 97, 1), ColorTriplet(46, 126, 214)
_SYMBOLS = {"X": "●", "O": "●", ".": "·"}
_FAINT = 0.05


def show(explanation: Explanation, console: Console) -> None:
    if console.color_system is None or console.no_color or not console.encoding.startswith("utf"):
        console.out(as_text(explanation), highlight=False)
        return
    rows = explanation.rows()
    board = Text("   " + "".join(f"{column:<4}" for column in explanation.position["columns"]).rstrip(), no_wrap=True)
    for number, row in zip(range(len(rows), 0, -1), rows, strict=True):
        board.append(f"\n{number:>2} ")
        for point, content in row:
            board.append_text(_cell(explanation, point, content))
    console.out("\n".join(headline(explanation)), "", sep="\n", highlight=False)
    console.print(board)
    colours = "Orange marks occupied points and blue empty ones."
    console.out("", *reasons(explanation), f"{colours} {legend(explanation)}", sep="\n", highlight=False)


def _cell(explanation: Explanation, point: str, content: str) -> Text:
    score = explanation.scores.get(point, 0.0)
    background = Color.from_triplet(blend_rgb(_BOARD, _EMPTY if content == "." else _OCCUPIED, score))
    is_white = content.isupper() and content != "X"
    label = "" if score < _FAINT and point in explanation.scores else percent(explanation, point)
    return Text.assemble(
        (_SYMBOLS.get(content, content.upper()), Style(color="#ffffff" if is_white else "#000000", bold=True)),
        f"{label:<3}",
        style=Style(color="#202020", bgcolor=background),
    )
