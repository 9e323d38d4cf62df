"""What a move does: its tactics as far as the ownership bears them out, and what it wins."""

from collections.abc import Iterator

import numpy as np

from adapters.games.go.board import EMPTY, as_array
from adapters.games.go.ladder_reading import turned_ladders
from adapters.games.go.motifs import tactics
from adapters.games.go.position import GoPosition
from adapters.games.go.shapes import shape
from adapters.games.go.swing import FEW_STONES, LIKELY, NOTABLE, SURE, Board, Shift, Swing
from adapters.games.go.words import Deed, Group, place, place_of
from explain.position import opponent

FATES = ("kill", "rescue", "capturing race")
TRAPS = ("capture", "ladder", "net", "snapback")
_RACE_LIBERTIES = 5
_FEWEST_POINTS = 1.5
_POINTS_OF_A_STONE = 2.5
"""With the room around it. This ranks pressure on stones against territory."""
_FARTHEST_PRESSURE = 4.2
_MOSTLY = 0.65


def deeds(position: GoPosition, move: int, swing: Swing | None, *, counts: bool = False) -> list[Deed]:
    """At most two: how it is done, and what it achieves. With `counts`, the points are counted."""
    means = confirmed_tactics(position, move, swing)
    name = [] if means else list(filter(None, [shape(position, move)]))
    if swing is None:
        return means[:2] or name
    traps = [deed for deed in means if deed.name in TRAPS]
    fates = list(_fates(swing))
    if ends := [deed for deed in fates if not any(_covers(trap, deed) for trap in traps)]:
        if ends[0].name == "capturing race":
            return ends
        means = [deed for deed in means if deed.name in (*TRAPS, "ko") or not any(map(deed.concerns, ends))]
        return [*means[:1], *ends][:2] if traps or len(ends) == 1 else ends[:2]
    gains = [] if fates else _gains(swing, counts)
    told = [deed for deed in means[:1] if deed.name in (*TRAPS, "escape", "atari")]
    return [*means[:1], *name, *(deed for deed in gains if not any(map(deed.concerns, told)))][:2]


def confirmed_tactics(position: GoPosition, move: int, swing: Swing | None) -> list[Deed]:
    found = [deed for deed in tactics(position, move) if deed.name != "self-atari"]
    if swing is None:  # The rules try only the obvious ways out of a net.
        return [deed for deed in found if deed.name != "net"] + list(turned_ladders(position, move))
    from_afar = [deed for deed in turned_ladders(position, move) if _matters(deed, swing)]
    return [deed for each in found if (deed := _borne_out(each, swing))] + from_afar


def futility(swing: Swing) -> Deed | None:
    """Why a move changes next to nothing, if it does."""
    position, move, grid = swing.position, swing.move, swing.position.terms.grid
    if move == grid.size or swing.change.sum() - swing.change[move] >= _FEWEST_POINTS:
        return None
    beside = grid.stones_beside(position.stones, [move])
    if swing.gained[move] <= -SURE:
        return Deed("futility", "only adds a stone that cannot be saved")
    if swing.lost[move] >= 0.8:
        return Deed("futility", f"is played where {position.mover.capitalize()} was already safe")
    if np.abs(swing.gained).mean() < _MOSTLY:
        return None
    if len({position.stones[point] for point in beside}) == 2 and swing.change.sum() == swing.change[move]:
        return Deed("futility", "fills a neutral point")
    return Deed("futility", f"is a small endgame move {place_of(grid, move)}")


def _borne_out(deed: Deed, swing: Swing) -> Deed | None:
    first = swing.shift(deed.groups[0])
    if deed.name in ("ladder", "snapback") and not swing.is_own(first) and first.gained < NOTABLE:
        return Deed("atari", "puts {} in atari", deed.groups)
    if deed.name == "escape" and first.gained <= -SURE:
        return deed._replace(text="gets {} out of atari, but not out of danger")
    holds = {
        "net": first.gained >= SURE,
        "cut": swing.gained[swing.move] > -NOTABLE,
        "connection": first.gained > -SURE,
    }
    return deed if deed.name not in holds or (holds[deed.name] and _matters(deed, swing)) else None


def _matters(deed: Deed, swing: Swing) -> bool:
    return any(shift.gained - shift.lost >= NOTABLE for shift in map(swing.shift, deed.groups))


def _covers(trap: Deed, fate: Deed) -> bool:
    """Whether the tactic already tells what becomes of most of those stones."""
    told, points = {point for group in trap.groups for point in group.points}, fate.groups[0].points
    return 3 * len(told.intersection(points)) > 2 * len(points)


def _fates(swing: Swing) -> Iterator[Deed]:
    own, hostile = ([shift for shift in swing.stakes if swing.is_own(shift) == side] for side in (True, False))
    if own and hostile and _is_race(swing, own[0], hostile[0]):
        yield Deed("capturing race", "wins the capturing race: {} die, and {} live", (hostile[0].group, own[0].group))
        return
    for shift in swing.stakes:
        count, hedge = len(shift.group.points), "" if shift.gained >= SURE else "probably "
        if shift is not swing.stakes[0] and (hedge or 3 * count <= len(swing.stakes[0].group.points)):
            continue
        if swing.is_own(shift):
            yield Deed("rescue", f"{hedge}{'saves' if shift.lost <= -LIKELY else 'secures'} {{}}", (shift.group,))
        else:
            yield Deed("kill", f"{hedge}{'kills' if count >= FEW_STONES else 'traps'} {{}}", (shift.group,))


def _is_race(swing: Swing, own: Shift, hostile: Shift) -> bool:
    """Two chains touch, both are short of liberties, and whoever plays first takes the other."""
    stones, grid = swing.position.stones, swing.position.terms.grid
    chains = [grid.chain_at(stones, shift.group.points[0]) for shift in (own, hostile)]
    ours, theirs = (len(grid.liberties(stones, chain)) for chain in chains)
    return (
        own.is_plain
        and hostile.is_plain
        and min(map(len, chains)) >= FEW_STONES
        and not grid.beside(chains[0]).isdisjoint(chains[1])
        and 2 <= theirs <= _RACE_LIBERTIES
        and abs(ours - theirs) <= 1
    )


def _gains(swing: Swing, counts: bool) -> list[Deed]:
    """The greatest pressure on stones, and the territory, by the points that each is worth."""
    distances = swing.position.terms.grid.distances([swing.move])
    found: list[tuple[float, Deed]] = []
    for shift in swing.pressures:
        worth = _POINTS_OF_A_STONE * len(shift.group.points) * (shift.gained - shift.lost)
        if distances[list(shift.group.points)].min() <= _FARTHEST_PRESSURE and (deed := _pressure(swing, shift)):
            found = [max([*found, (worth, deed)], key=lambda pair: pair[0])]
    change = swing.change * (as_array(swing.position.stones) == EMPTY)
    change[swing.move : swing.move + 1] = 0
    if change.sum() >= _FEWEST_POINTS:
        found.append((change.sum(), Deed("territory", _territory(swing, change, counts))))
    return [deed for _, deed in sorted(found, key=lambda pair: -pair[0])]


def _pressure(swing: Swing, shift: Shift) -> Deed | None:
    """Stones that are safe anyway are not attacked, nor strengthened; nor are those that are dead anyway."""
    groups: tuple[Group] = (shift.group,)
    if swing.is_own(shift):
        return Deed("defence", "strengthens {}", groups) if shift.lost < SURE and shift.gained > -NOTABLE else None
    if shift.gained <= -SURE or shift.lost >= NOTABLE:
        return None
    return Deed("attack", "attacks {}" if shift.gained > -LIKELY else "puts pressure on {}", groups)


def _territory(swing: Swing, change: Board, counts: bool) -> str:
    position, gained = swing.position, swing.gained
    made, points = np.minimum(change, gained.clip(0)), change.sum()
    where, about = place(position.terms.grid, change), f"about {points:.0f} points"
    if made.sum() >= _MOSTLY * points:
        if np.average(gained, weights=made) >= _MOSTLY:
            return f"secures {about if counts else 'territory'} {where}"
        return f"builds up {position.mover.capitalize()}'s position {where}"
    if made.sum() <= (1 - _MOSTLY) * points:
        what = "territory" if np.average(gained - change, weights=change - made) <= -_MOSTLY else "prospects"
        return f"reduces {opponent(position.mover).capitalize()}'s {what} {where}" + f" by {about}" * counts
    return f"gains {about if counts else 'ground'} {where}"
