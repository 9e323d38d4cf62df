"""An explanation as a coloured board in the terminal."""

from rich.console import Console
from rich.style import Style
from rich.text import Text

from adapters.games.game import game_named
from engine_proxy.render.colours import ROLE_COLOURS, point_colour
from engine_proxy.render.selection import things
from engine_proxy.render.text import as_text, headline, label, legend, reasons, role_name
from explain.explanation import Explanation

_BOARD = "#b0a898"
"""Darker than in pictures, so that both black and white can be read on it."""


def show(explanation: Explanation, console: Console) -> None:
    if console.color_system is None or console.no_color or not console.encoding.startswith("utf"):
        console.out(as_text(explanation), highlight=False)
        return
    rows = explanation.rows()
    board = Text("   " + "".join(f"{column:<4}" for column in explanation.position["columns"]).rstrip(), no_wrap=True)
    for number, row in zip(explanation.row_numbers(), rows, strict=True):
        board.append(f"\n{number:>2} ")
        for point, content in row:
            board.append_text(_cell(explanation, point, content))
    console.out("\n".join(headline(explanation)), "", sep="\n", highlight=False)
    console.print(board)
    console.out("", *reasons(explanation), sep="\n", highlight=False)
    roles = {explanation.role(thing[0]) for thing in things(explanation)}
    swatches = [
        (Text("  ", Style(bgcolor=colour)), role_name(explanation, role))
        for role, colour in ROLE_COLOURS.items()
        if role in roles
    ]
    console.print(Text("  ").join(Text.assemble(swatch, f" {name}") for swatch, name in swatches))
    console.out(legend(explanation), highlight=False)


def _cell(explanation: Explanation, point: str, content: str) -> Text:
    background, text = point_colour(explanation, point, _BOARD), label(explanation, point)
    symbol, colour = ("·", "black") if content == "." else game_named(explanation.game).look.glyph(content)
    return Text.assemble(
        (symbol, Style(color="#ffffff" if colour == "white" else "#000000", bold=True)),
        f"{'' if text == '0' else text:<3.3}",
        style=Style(color="#202020", bgcolor=background),
    )
