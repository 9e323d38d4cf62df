"""The one drawing of a board and its map, for pictures and pages alike."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from adapters.games.game import game_named
from adapters.support.svg import CELL, FONT, INK, MUTED, Spot, text, unreached
from engine_proxy.render.colours import (
    REFUTATION,
    ROLE_COLOURS,
    TACTIC,
    fate_mark,
    heat,
    line_mark,
    point_colour,
    required_mark,
)
from engine_proxy.render.selection import in_role, notable_things, strength, things
from engine_proxy.render.sentences import moves_named
from engine_proxy.render.text import describe_point, percent, plain, role_name
from explain.analysis import FAULTS
from explain.evidence import Role, Tactic
from explain.explanation import NOT_REACHED, SKIPPED, Explanation
from explain.position import Colour

_RAMP = (0.1, 0.4, 0.7, 1.0)
_LAYERS: dict[Role, Callable[[Spot], str]] = {"required": required_mark, "line": line_mark}
_BADGE = 12
"""How far the mark of a stone's fate lies from its centre."""


class Drawing(NamedTuple):
    """SVG elements that fill a box from (0, 0). They need their game's `Look.definitions`."""

    body: str
    width: float
    height: float

    def placed(self, x: float, y: float, scale: float) -> str:
        return f'<g transform="translate({x:g} {y:g}) scale({scale:g})">{self.body}</g>'

    def inline(self) -> str:
        return f'<svg viewBox="0 0 {self.width:g} {self.height:g}" font-family="{FONT}">{self.body}</svg>'


class _Move(NamedTuple):
    name: str
    meaning: str
    dashed: bool = False
    colour: str = INK


class Layout:
    """Where the points of a position lie. `side` sits at the bottom, if the game's board has sides."""

    def __init__(self, game: str, position: Mapping[str, Any], side: Colour | None = None) -> None:
        self._look = look = game_named(game).look
        first, step = position.get("first_row", 1), -1 if side and look.bottom not in (None, side) else 1
        self._columns, self._rows = position["columns"][::step], range(first, first + len(position["board"]))[::-step]
        self.edge = look.label_size * 8 // 5
        """The room for coordinates, on each side of the cells."""
        self.spots = {
            f"{column}{row}": (CELL * x + CELL // 2, CELL * y + CELL // 2)
            for y, row in enumerate(self._rows)
            for x, column in enumerate(self._columns)
        }

    def ground(self) -> str:
        """The empty board, with its coordinates."""
        size, height = self._look.label_size, len(self._rows)
        labels = [(CELL * (x + 0.5), CELL * height + size * 1.2, name) for x, name in enumerate(self._columns)]
        labels += [(-self.edge / 2, CELL * (y + 0.5) + size / 3, str(row)) for y, row in enumerate(self._rows)]
        surface = self._look.surface(len(self._columns), height)
        return surface + "".join(text(x, y, name, size, MUTED, "middle") for x, y, name in labels)

    def move(self, move: str, *, dashed: bool = False, colour: str = INK) -> str:
        return self._look.move(move, self.spots, dashed=dashed, colour=colour)


def draw_board(explanation: Explanation, side: Colour | None = None, *, whole: bool = False) -> Drawing:
    """A page stacks the same layers. `whole` tints every point that has a score."""
    look, layout, rows = (
        game_named(explanation.game).look,
        Layout(explanation.game, explanation.position, side),
        explanation.rows(),
    )
    under, over = draw_map(explanation, layout, whole=whole)
    men = "".join(look.man(layout.spots[point], content) for row in rows for point, content in row if content != ".")
    layers = f'{layout.ground()}<g class="map">{under}</g>{men}<g class="map">{over}</g>'
    body = f'<g transform="translate({layout.edge} 2)">{layers}</g>'
    return Drawing(body, CELL * len(rows[0]) + 2 * layout.edge, CELL * len(rows) + layout.edge + 2)


def draw_map(explanation: Explanation, layout: Layout, *, whole: bool = False) -> tuple[str, str]:
    """What lies under the men, and what lies over them."""
    look, spots, parts = game_named(explanation.game).look, layout.spots, []
    contents = {point: content for row in explanation.rows() for point, content in row}
    for thing in _tinted(explanation, whole):
        parts.append(
            heat([spots[point] for point in thing], explanation.role(thing[0]), strength(explanation, thing[0]))
        )
    parts += [mark(spots[point]) for role, mark in _LAYERS.items() for point in in_role(explanation, role)]
    parts += [unreached(spots[point]) for point in _left_out(explanation)]
    under, parts = "".join(parts), []
    if tactic := _tactic(explanation):
        parts += [look.link(spots[tactic["points"][0]], spots[point], TACTIC) for point in _targets(tactic)]
    parts += [layout.move(move.name, dashed=move.dashed, colour=move.colour) for move in _moves(explanation)]
    for point, *_ in notable_things(explanation):
        on_dark = explanation.role(point) == "threat" and strength(explanation, point) > 0.6
        score, ground = percent(explanation, point), point_colour(explanation, point)
        parts.append(look.number(spots[point], contents[point], score, ground, on_dark=on_dark))
    for stake in explanation.assessment.get("stakes", ()):
        parts += [fate_mark((spots[p][0] + _BADGE, spots[p][1] - _BADGE), stake["fate"]) for p in stake["points"]]
    return under, "".join(parts)


def draw_legend(explanation: Explanation, *, whole: bool = False) -> list[tuple[Drawing, str]]:
    """A key and its meaning for each kind of mark that is on the board."""
    look, centre = game_named(explanation.game).look, (CELL // 2, CELL // 2)
    present = {explanation.role(thing[0]) for thing in _tinted(explanation, whole)}
    keys = [(_ramp(role), role_name(explanation, role)) for role in ROLE_COLOURS if role in present]
    if present:
        keys.append((Drawing("", 0, CELL), "pale to full: measured effect, 0 to 100"))
    cell = f'<rect x="1" y="1" width="38" height="38" fill="none" stroke="{MUTED}"/>'
    marks = [
        (cell + mark(centre), role_name(explanation, role))
        for role, mark in _LAYERS.items()
        if in_role(explanation, role)
    ]
    for move in _moves(explanation):
        if move.name != "pass":
            marks.append((look.move_key(centre, dashed=move.dashed, colour=move.colour), plain(move.meaning)))
    if (tactic := _tactic(explanation)) and (link := look.link((-10, centre[1]), (48, centre[1]), TACTIC)):
        marks.append((link, plain(f"the {tactic['name']}")))
    for fate in dict.fromkeys(stake["fate"] for stake in explanation.assessment.get("stakes", ())):
        marks.append((fate_mark(centre, fate, 2.2), f"{fate} after the move"))
    if _left_out(explanation):
        marks.append((unreached(centre), "not tested"))
    return keys + [(Drawing(mark, CELL, CELL), meaning) for mark, meaning in marks]


def evidence(explanation: Explanation) -> list[list[str]]:
    """What hovering says of each point, top row first."""

    def told(point: str) -> str:
        if point in explanation.scores:
            return describe_point(explanation, point)
        return plain(f"Point {point} is untested: {explanation.untested.get(point, NOT_REACHED)}.")

    return [[told(point) for point, _ in row] for row in explanation.rows()]


def _ramp(role: Role) -> Drawing:
    centres = [(CELL * i + CELL // 2, CELL // 2) for i in range(len(_RAMP))]
    steps = "".join(heat([centre], role, score) for centre, score in zip(centres, _RAMP, strict=True))
    return Drawing(steps, CELL * len(_RAMP), CELL)


def _tinted(explanation: Explanation, whole: bool) -> list[list[str]]:
    return things(explanation) if whole or game_named(explanation.game).look.is_dense else notable_things(explanation)


def _left_out(explanation: Explanation) -> list[str]:
    return [point for point, reason in explanation.untested.items() if reason in (NOT_REACHED, SKIPPED)]


def _moves(explanation: Explanation) -> Iterator[_Move]:
    move, versus, line = explanation.move, explanation.versus, _refuted(explanation)
    yield _Move(move, f"{moves_named(explanation, move)}, the move")
    if versus:
        yield _Move(versus, f"{moves_named(explanation, versus)}, compared with it", dashed=True)
    if line:
        yield _Move(line[1], f"{moves_named(explanation, *line, start=1)}, the best reply", colour=REFUTATION)


def _refuted(explanation: Explanation) -> list[str]:
    """A fault and the reply to it."""
    assessment = explanation.assessment
    line = assessment["move"]["line"][:2] if assessment.get("grade") in FAULTS else []
    return line if len(line) == 2 else []


def _tactic(explanation: Explanation) -> Tactic | None:
    """The first that arises from a move that is drawn. A later one would point at men that are not there yet."""
    drawn = list(enumerate(_refuted(explanation) or [explanation.move]))
    motifs = explanation.assessment.get("motifs", ())
    return next((motif for motif in motifs if (motif["ply"], motif["move"]) in drawn and _targets(motif)), None)


def _targets(tactic: Tactic) -> list[str]:
    """Apart from any that the move's own arrow reaches."""
    first, *rest = tactic["points"] or [""]
    return [point for point in rest if point != first and not tactic["move"].startswith(first + point)]
