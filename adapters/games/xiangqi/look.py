"""The Xiangqi board, with its river and palaces, and its men."""

from collections.abc import Mapping, Sequence
from typing import Any

from adapters.games.look import Look, SlidingLook
from adapters.games.xiangqi.glyphs import GLYPHS, RIVER
from adapters.support.svg import BOARD, INK, Spot
from explain.position import Colour

_RED, _LINES = "#b3261e", "#857c6b"
_PEN = 'fill="none" stroke-width="8" stroke-linecap="round" stroke-linejoin="round"'


class XiangqiLook(SlidingLook):
    def caption(self, position: Mapping[str, Any], moves: Sequence[str], ply: int) -> str:
        names = [self.line(position, [move]).rpartition(".") for move in moves]
        return f"{names[0][0]}. {' vs '.join(name for _, _, name in names)}"

    def line(self, position: Mapping[str, Any], moves: Sequence[str], start: int = 0) -> str:
        from adapters.games.xiangqi.state import State

        state = State.from_fen(position["fen"])
        for before, move in list(state.along(moves[:start])):
            state = before.after(move)
        return state.line_words(moves[start:])

    def glyph(self, content: str) -> tuple[str, Colour]:
        return content.upper().translate(str.maketrans("NB", "HE")), super().glyph(content)[1]

    def definitions(self) -> str:
        return "".join(
            f'<g id="xiangqi-{ord(man)}" stroke="{_RED if man.isupper() else INK}">'
            f'<circle r="15.5" fill="#fffaf0" stroke-width="1.3"/>'
            f'<g transform="scale(.2) translate(-50 -50)" {_PEN}>{strokes}</g></g>'
            for man, strokes in GLYPHS.items()
        )

    def surface(self, width: int, height: int) -> str:
        lines = [f"M20 {y}h320" for y in range(20, 400, 40)] + [f"M{x} 20v160m0 40v160" for x in range(20, 360, 40)]
        lines += [f"M140 {y}l80 80m0-80l-80 80" for y in (20, 300)]
        river = "".join(
            f'<g transform="translate({x} 189) scale(.22)">{strokes}</g>'
            for x, strokes in zip((69, 109, 229, 269), RIVER, strict=True)
        )
        return (
            f'<rect width="360" height="400" rx="4" fill="{BOARD}"/><g stroke="{_LINES}" fill="none">'
            f'<path d="{"".join(lines)}" stroke-width=".8"/>'
            '<rect x="20" y="20" width="320" height="360" stroke-width="1.6"/>'
            f"<g {_PEN}>{river}</g></g>"
        )

    def man(self, spot: Spot, content: str) -> str:
        return f'<use xlink:href="#xiangqi-{ord(content)}" x="{spot[0]}" y="{spot[1]}"/>'


LOOK: Look = XiangqiLook()
