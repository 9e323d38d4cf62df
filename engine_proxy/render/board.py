"""The one drawing of a board and its map, for pictures and pages alike."""

from typing import NamedTuple

from adapters.games.game import game_named
from adapters.support.svg import CELL, FONT, MUTED, text, unreached
from engine_proxy.render.colours import heat, point_colour
from engine_proxy.render.selection import notable_points
from engine_proxy.render.text import ROLE_NAMES, describe_point, percent, plain
from explain.evidence import Role
from explain.explanation import NOT_REACHED, Explanation

_VISIBLE_SCORE = 0.02
_RAMP = (0.1, 0.4, 0.7, 1.0)


class Drawing(NamedTuple):
    """SVG elements that fill a box from (0, 0). They need their game's `Look.definitions`."""

    body: str
    width: float
    height: float

    def placed(self, x: float, y: float, scale: float) -> str:
        return f'<g transform="translate({x:g} {y:g}) scale({scale:g})">{self.body}</g>'

    def inline(self) -> str:
        return f'<svg viewBox="0 0 {self.width:g} {self.height:g}" font-family="{FONT}">{self.body}</svg>'


def margin(explanation: Explanation) -> int:
    """The room for coordinates, on each side of the cells."""
    return game_named(explanation.game).look.label_size * 8 // 5


def draw_board(explanation: Explanation) -> Drawing:
    look, rows, edge = game_named(explanation.game).look, explanation.rows(), margin(explanation)
    width, height, size = len(rows[0]), len(rows), look.label_size
    contents = {point: content for row in rows for point, content in row}
    spots = {
        point: (CELL * x + CELL // 2, CELL * y + CELL // 2)
        for y, row in enumerate(rows)
        for x, (point, _) in enumerate(row)
    }
    parts = [look.surface(width, height)]
    for x, column in enumerate(explanation.position["columns"]):
        parts.append(text(CELL * (x + 0.5), CELL * height + size * 1.2, column, size, MUTED, "middle"))
    parts += [
        text(-edge / 2, CELL * (y + 0.5) + size / 3, str(number), size, MUTED, "middle")
        for y, number in enumerate(explanation.row_numbers())
    ]
    parts.append('<g class="map">')
    parts += [heat(spots[point], explanation.role(point), explanation.scores[point]) for point in _visible(explanation)]
    parts += [unreached(spots[point]) for point, reason in explanation.untested.items() if reason == NOT_REACHED]
    parts.append("</g>")
    parts += [look.man(spots[point], content) for point, content in contents.items() if content != "."]
    parts.append('<g class="map">')
    parts += [look.move(move, spots, dashed=dashed) for move, dashed in _moves(explanation)]
    for point in notable_points(explanation):
        on_dark = explanation.role(point) == "threat" and explanation.scores[point] > 0.6
        score, ground = percent(explanation, point), point_colour(explanation, point)
        parts.append(look.number(spots[point], contents[point], score, ground, on_dark=on_dark))
    body = f'<g transform="translate({edge} 2)">{"".join(parts)}</g></g>'
    return Drawing(body, CELL * width + 2 * edge, CELL * height + edge + 2)


def draw_legend(explanation: Explanation) -> list[tuple[Drawing, str]]:
    """A key and its meaning for each kind of mark that is on the board."""
    look, present = game_named(explanation.game).look, {explanation.role(point) for point in _visible(explanation)}
    centre, keys = (CELL // 2, CELL // 2), []
    for role, meaning in ROLE_NAMES.items():
        if role in present:
            keys.append((_ramp(role), meaning))
    if present:
        keys.append((Drawing("", 0, CELL), "pale to full: score 0 to 100"))
    for move, dashed in _moves(explanation):
        if move != "pass":
            meaning = f"{move}, compared with it" if dashed else f"{move}, the move"
            keys.append((Drawing(look.move_key(centre, dashed=dashed), CELL, CELL), plain(meaning)))
    if NOT_REACHED in explanation.untested.values():
        keys.append((Drawing(unreached(centre), CELL, CELL), NOT_REACHED))
    return keys


def evidence(explanation: Explanation) -> list[list[str]]:
    """What hovering says of each point, top row first."""

    def told(point: str) -> str:
        if point in explanation.scores:
            return describe_point(explanation, point)
        return plain(f"Point {point} is untested: {explanation.untested.get(point, NOT_REACHED)}.")

    return [[told(point) for point, _ in row] for row in explanation.rows()]


def _ramp(role: Role) -> Drawing:
    centres = [(CELL * i + CELL // 2, CELL // 2) for i in range(len(_RAMP))]
    steps = "".join(heat(centre, role, score) for centre, score in zip(centres, _RAMP, strict=True))
    return Drawing(steps, CELL * len(_RAMP), CELL)


def _visible(explanation: Explanation) -> list[str]:
    return [point for point, score in explanation.scores.items() if score >= _VISIBLE_SCORE]


def _moves(explanation: Explanation) -> list[tuple[str, bool]]:
    return [(explanation.move, False), *([(explanation.versus, True)] if explanation.versus else [])]
