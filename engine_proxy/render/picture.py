"""A board with its title, legend and reasons, as SVG or PNG."""

import textwrap
from dataclasses import replace
from html import escape
from pathlib import Path

from adapters.games.game import game_named
from adapters.support.svg import FONT, INK, MUTED, text
from engine_proxy.render.board import Drawing, Layout, draw_board, draw_legend
from engine_proxy.render.text import headline, reasons
from explain.errors import InputError
from explain.explanation import Explanation
from explain.position import Colour

FIGURE_METHOD = "paper"
_PANEL, _FIGURE_PANEL, _PADDING = 640, 420, 24
_KEY_SCALE = 0.42
_PNG_ZOOM = 3
# SVG cannot wrap text, and a viewer may pick any font: this is a wide one's mean letter, in ems.
_LETTER = 0.48


def as_svg(explanation: Explanation, *, figure: bool = False, side: Colour | None = None) -> str:
    """With `figure`, the paper's three panels: the position, SARFA, and the whole-board map.

    The board is seen from `side`, which by default is the mover's.
    """
    panels = _figure_panels(explanation) if figure else [("", explanation)]
    boards = [draw_board(shown, side or explanation.position["to_move"], whole=figure) for _, shown in panels]
    panel = _FIGURE_PANEL if figure else _PANEL
    scale = panel / max(boards[0].width, boards[0].height)
    edge, step = Layout(explanation.game, explanation.position).edge * scale, boards[0].width * scale
    sheet = _Sheet(left=_PADDING + edge, width=max(step * len(panels), _PANEL) - 2 * edge)

    title, *notes = headline(explanation)
    sheet.paragraph(title, 18, INK, 600)
    for note in notes:
        sheet.paragraph(note, 13, MUTED)
    sheet.y += 14
    start = sheet.left + (sheet.width - step * len(panels)) / 2
    for number, ((caption, _), board) in enumerate(zip(panels, boards, strict=True)):
        sheet.parts.append(board.placed(start + step * number, sheet.y, scale))
        if caption:
            below = sheet.y + board.height * scale + 18
            sheet.parts.append(text(start + step * (number + 0.5), below, caption, 16, INK, "middle"))
    sheet.y += boards[0].height * scale + (40 if figure else 12)
    sheet.legend(draw_legend(explanation, whole=figure))
    for reason in [] if figure else reasons(explanation):
        sheet.y += 5
        sheet.paragraph(reason, 14, INK)

    look = game_named(explanation.game).look
    sheet.y += 6
    sheet.paragraph(look.credit, 9, MUTED)

    width, height = round(2 * sheet.left + sheet.width), round(sheet.y + _PADDING)
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT}">'
        f"<title>{escape(title)}</title><defs>{look.definitions()}</defs>"
        f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(sheet.parts)}</svg>\n'
    )


def as_png(explanation: Explanation, *, figure: bool = False, side: Colour | None = None) -> bytes:
    import font_source_sans_pro  # type: ignore[import-untyped]
    import resvg_py

    svg, folder = as_svg(explanation, figure=figure, side=side), Path(font_source_sans_pro.font_directory)
    fonts = [str(folder / f"SourceSansPro-{weight}.ttf") for weight in ("Regular", "Semibold")]
    # The user's own fonts are needed only for names in other scripts.
    return resvg_py.svg_to_bytes(svg, zoom=_PNG_ZOOM, font_files=fonts, skip_system_fonts=svg.isascii())


def _figure_panels(explanation: Explanation) -> list[tuple[str, Explanation]]:
    if explanation.method != FIGURE_METHOD:
        raise InputError(f"the three-panel figure shows the method {FIGURE_METHOD}, not {explanation.method}")
    occupied = {point for row in explanation.rows() for point, content in row if content != "."}
    # SARFA is the occupied half of the paper's map, which is scaled on its own.
    sarfa = replace(
        explanation,
        scores={point: score for point, score in explanation.scores.items() if point in occupied},
        untested={point: reason for point, reason in explanation.untested.items() if point in occupied},
    )
    bare = replace(explanation, scores={}, untested={})
    return [("(a) Position", bare), ("(b) SARFA", sarfa), ("(c) Whole-board map", explanation)]


class _Sheet:
    """Sets things one under another."""

    def __init__(self, left: float, width: float) -> None:
        self.left, self.width, self.y = left, width, float(_PADDING)
        self.parts: list[str] = []

    def paragraph(self, words: str, size: int, colour: str, weight: int = 400) -> None:
        for line in textwrap.wrap(words, int(self.width / (size * _LETTER))):
            self.parts.append(text(self.left, self.y + size, line, size, colour, weight=weight))
            self.y += size * 1.4

    def legend(self, keys: list[tuple[Drawing, str]]) -> None:
        x = 0.0
        for key, meaning in keys:
            key_width = key.width and key.width * _KEY_SCALE + 7
            needed = key_width + len(meaning) * 13 * _LETTER
            if x and x + needed > self.width:
                x, self.y = 0, self.y + 24
            self.parts += [
                key.placed(self.left + x, self.y, _KEY_SCALE),
                text(self.left + x + key_width, self.y + 12.5, meaning, 13, MUTED),
            ]
            x += needed + 14
        self.y += 26
