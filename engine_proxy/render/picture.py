"""A board with its title, legend and reasons, as SVG or PNG."""

import textwrap
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from html import escape
from pathlib import Path

from adapters.games.game import game_named
from adapters.support.svg import FONT, INK, MUTED, text
from engine_proxy.render.board import Drawing, Layout, draw_board, draw_legend
from engine_proxy.render.text import headline, plain, reasons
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
    sheet, (title, *notes) = _Sheet(explanation, boards), headline(explanation)
    sheet.paragraph(title, 18, INK, 600)
    for note in notes:
        sheet.paragraph(note, 13, MUTED)
    sheet.boards([caption for caption, _ in panels])
    sheet.legend(draw_legend(explanation, whole=figure))
    for reason in [] if figure else reasons(explanation):
        sheet.y += 5
        sheet.paragraph(reason, 14, INK)
    return sheet.svg(title)


def comparison_svg(explanations: Sequence[Explanation]) -> str:
    """One position, as several agents or methods see it."""
    if len(explanations) < 2 or len({(*each.position["board"], each.position["to_move"]) for each in explanations}) > 1:
        raise InputError("a comparison needs two or more explanations of the same position")
    first = explanations[0]
    sheet = _Sheet(first, [draw_board(each, first.position["to_move"]) for each in explanations])
    sheet.boards([""] * len(explanations))
    sheet.legend(
        list({meaning: (key, meaning) for each in explanations for key, meaning in draw_legend(each)}.values())
    )
    top, bottom = sheet.y, sheet.y
    for number, each in enumerate(explanations):
        (title, *notes), column = headline(each), sheet.column(number, top)
        column.paragraph(plain(f"{each.evaluator.name}, {each.method}"), 16, INK, 600)
        for note in (title, *notes[each.evaluator.kind != "surrogate" :]):
            column.paragraph(note, 12, MUTED)
        for reason in reasons(each):
            column.y += 4
            column.paragraph(reason, 13, INK)
        bottom = max(bottom, column.y)
    sheet.y = bottom
    return sheet.svg(plain(" beside ".join(each.evaluator.name for each in explanations)))


def as_png(explanation: Explanation, *, figure: bool = False, side: Colour | None = None) -> bytes:
    return rasterised(as_svg(explanation, figure=figure, side=side))


def rasterised(svg: str) -> bytes:
    import font_source_sans_pro  # type: ignore[import-untyped]
    import resvg_py

    folder = Path(font_source_sans_pro.font_directory)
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

    def __init__(self, explanation: Explanation, boards: list[Drawing]) -> None:
        self._look, self._boards = game_named(explanation.game).look, boards
        self._scale = (_FIGURE_PANEL if boards[1:] else _PANEL) / max(boards[0].width, boards[0].height)
        edge, self._step = (
            Layout(explanation.game, explanation.position).edge * self._scale,
            boards[0].width * self._scale,
        )
        self.left, self.width, self.y = (
            _PADDING + edge,
            max(self._step * len(boards), _PANEL) - 2 * edge,
            float(_PADDING),
        )
        self.parts: list[str] = []

    def boards(self, captions: list[str]) -> None:
        start, height = self.left + (self.width - self._step * len(captions)) / 2, self._boards[0].height * self._scale
        self.y += 14
        for number, (caption, board) in enumerate(zip(captions, self._boards, strict=True)):
            self.parts.append(board.placed(start + self._step * number, self.y, self._scale))
            if caption:
                self.parts.append(
                    text(start + self._step * (number + 0.5), self.y + height + 18, caption, 16, INK, "middle")
                )
        self.y += height + (40 if any(captions) else 12)

    def column(self, number: int, y: float) -> "_Sheet":
        """What is set in it goes under one of the boards."""
        column = copy(self)
        column.left, column.width, column.y = self.left + self._step * number, self._step - 2 * _PADDING, y
        return column

    def svg(self, title: str) -> str:
        self.y += 6
        self.paragraph(self._look.credit, 9, MUTED)
        width, height = round(2 * self.left + self.width), round(self.y + _PADDING)
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" role="img" '
            f'width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="{FONT}">'
            f"<title>{escape(title)}</title><defs>{self._look.definitions()}</defs>"
            f'<rect width="{width}" height="{height}" fill="#fff"/>{"".join(self.parts)}</svg>\n'
        )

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
