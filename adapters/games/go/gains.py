"""What a move wins short of life and death: pressure on stones, territory, or next to nothing."""

import numpy as np

from adapters.games.go.board import EMPTY, as_array
from adapters.games.go.motifs import TRAPS
from adapters.games.go.stones import CODES
from adapters.games.go.swing import LIKELY, NOTABLE, SAME_FIGHT, SURE, Board, Shift, Swing
from adapters.games.go.words import Deed, about_points, place, place_of
from explain.position import opponent

_FEWEST_POINTS = 1.5
_SMALL = 2.5
_POINTS_OF_A_STONE = 2.5
"""With the room around it. This ranks pressure on stones against territory."""
_FARTHEST_PRESSURE = 4.2
_MOSTLY = 0.65
_SETTLED = 0.75


def gains(swing: Swing, counts: bool, is_placed: bool) -> list[Deed]:
    """The greatest pressure on stones, and the territory, by the points that each is worth."""
    found: list[tuple[float, Deed]] = []
    for shift in swing.pressures:
        if deed := _pressure(swing, shift):
            found.append((_POINTS_OF_A_STONE * len(shift.group.points) * (shift.gained - shift.lost), deed))
    found = sorted(found, key=lambda pair: -pair[0])[:1]
    change = swing.change * (as_array(swing.position.stones) == EMPTY)
    if (points := float(change.sum())) >= max(_FEWEST_POINTS, swing.points / 3, (swing.lead or 0) / 5):
        where = "there" if is_placed else place(swing.position.terms.grid, change.clip(0))
        counts = counts and swing.is_countable and points >= swing.points / 2 and swing.points >= _FEWEST_POINTS
        found.append((points, Deed("territory", _territory(swing, change.clip(0), where, counts))))
    return [deed for _, deed in sorted(found, key=lambda pair: -pair[0])]


def _pressure(swing: Swing, shift: Shift) -> Deed | None:
    """Stones that are safe anyway are not attacked, nor strengthened; nor are those that are dead anyway."""
    grid, points, groups = swing.position.terms.grid, shift.group.points, (shift.group,)
    is_stray = len(points) == 1 and grid.line(points[0]) <= 2
    if is_stray or not swing.is_seen_at_once(shift) or grid.distances(points)[swing.around] > _FARTHEST_PRESSURE:
        return None
    if swing.is_own(shift):
        return Deed("defence", "strengthens {}", groups) if shift.lost < SURE and shift.gained > -NOTABLE else None
    if shift.gained <= -SURE or shift.lost >= NOTABLE:
        return None
    return Deed("attack", "attacks {}" if shift.gained > -LIKELY else "puts pressure on {}", groups)


def _territory(swing: Swing, change: Board, where: str, counts: bool) -> str:
    mover, rival = swing.position.mover.capitalize(), opponent(swing.position.mover).capitalize()
    made, about = np.minimum(change, swing.gained.clip(0)), about_points(swing.points)
    share = made.sum() / change.sum()
    if where != "there" and _is_invasion(swing):
        return f"invades {rival}'s position {where}" + f", which is worth {about}" * counts
    if counts and 1 - _MOSTLY < share < _MOSTLY:
        return f"gains {about} {where}"
    if share < 0.5:
        is_firm = np.average(swing.gained - change, weights=change - made) <= -_MOSTLY
        return f"reduces {rival}'s {'territory' if is_firm else 'prospects'} {where}" + f" by {about}" * counts
    if np.average(swing.gained, weights=made) >= _MOSTLY:
        return f"secures {about if counts else 'territory'} {where}"
    return f"builds up {mover}'s position {where}" + f" by {about}" * counts


def _is_invasion(swing: Swing) -> bool:
    """A stone that stands alone, low down where the opponent was to have the points, and can hold its own."""
    position, move, grid = swing.position, swing.move, swing.position.terms.grid
    friends = np.flatnonzero(as_array(position.stones) == CODES[position.mover]).tolist()
    is_alone = grid.line(move) in (3, 4) and grid.distances(friends)[move] > SAME_FIGHT and min(grid) > 9
    return bool(is_alone and swing.gained[move] - swing.glance[move] < -0.5 and swing.gained[move] > 0)


def futility(swing: Swing, *, is_fault: bool) -> Deed | None:
    """Why a move changes next to nothing, if it does."""
    position, move, grid = swing.position, swing.move, swing.position.terms.grid
    if move == grid.size or max(swing.points, (swing.lead or 0) / 2) >= _SMALL:
        return None
    if swing.gained[move] <= -_SETTLED and swing.points < _FEWEST_POINTS:
        return Deed("futility", "only adds a stone that cannot be saved") if is_fault else None
    if swing.gained[move] - swing.glance[move] >= _SETTLED and swing.points < _FEWEST_POINTS:
        return Deed("futility", f"is played where {position.mover.capitalize()} was already safe") if is_fault else None
    if np.abs(swing.gained).mean() < _MOSTLY:
        return None
    colours = {position.stones[point] for point in grid.stones_beside(position.stones, [move])}
    if len(colours) == 2 and swing.points < _FEWEST_POINTS / 3:
        return Deed("futility", "fills a neutral point")
    return Deed("futility", f"is a small endgame move {place_of(grid, move)}, worth a point or two")


def needless(deed: Deed, swing: Swing) -> Deed:
    """An attack on stones that are dead with or without it says so."""
    if deed.name not in (*TRAPS, "atari") or swing.is_own(shift := swing.shift(deed.groups[0])):
        return deed
    points = list(shift.group.points)
    if min(shift.lost, (swing.gained - swing.glance)[points].mean()) < _SETTLED:
        return deed
    return deed._replace(text=f"{deed.text}, although {'they are' if points[1:] else 'it is'} as good as dead already")
