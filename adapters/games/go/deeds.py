"""What a move does: its tactics as far as the ownership bears them out, and what it wins."""

from collections.abc import Iterator

from adapters.games.go.gains import gains
from adapters.games.go.ladder_reading import turned_ladders
from adapters.games.go.motifs import TRAPS, tactics
from adapters.games.go.position import GoPosition
from adapters.games.go.shapes import GESTURES, shape
from adapters.games.go.swing import FEW_STONES, LIKELY, NOTABLE, SURE, Shift, Swing
from adapters.games.go.words import Deed

FATES = ("kill", "rescue", "capturing race")
_RACE_LIBERTIES = 5


def deeds(position: GoPosition, move: int, swing: Swing | None, *, counts: bool = False) -> list[Deed]:
    """At most two: how it is done, and what it achieves. With `counts`, the points are counted."""
    if move == position.terms.grid.size:
        return []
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
        means = [deed for deed in means if deed.name not in ("failed escape", "broken ladder")]
        return [*means[:1], *ends][:2] if traps or len(ends) == 1 else ends[:2]
    if any(deed.name in ("empty corner", "broken ladder", "failed escape") for deed in [*means, *name][:1]):
        return [*means, *name][:1]
    won = [] if fates else gains(swing, counts, is_placed=any(deed.name == "corner" for deed in name))
    told = [deed for deed in means[:1] if deed.name in (*TRAPS, "escape", "atari")]
    won = [deed for deed in won if not any(map(deed.concerns, told))]
    if name and name[0].name in GESTURES and (won[1:] or any(map(name[0].concerns, won))):
        name = []
    return [*means[:1], *name, *won][:2]


def confirmed_tactics(position: GoPosition, move: int, swing: Swing | None) -> list[Deed]:
    found = [deed for deed in tactics(position, move) if deed.name != "self-atari"]
    if swing is None:  # The rules try only the obvious ways out of a net.
        return [deed for deed in found if deed.name not in ("net", "protection")] + list(turned_ladders(position, move))
    from_afar = [deed for deed in turned_ladders(position, move) if _matters(deed, swing, 2 * NOTABLE)]
    return [deed for each in found if (deed := _borne_out(each, swing))] + from_afar


def _borne_out(deed: Deed, swing: Swing) -> Deed | None:
    first = swing.shift(deed.groups[0])
    if deed.name in ("ladder", "snapback") and not swing.is_own(first) and first.gained < 2 * NOTABLE:
        return Deed("atari", "puts {} in atari", deed.groups)
    if deed.name in ("broken ladder", "failed escape") and first.gained >= SURE:
        return Deed("atari", "puts {} in atari", deed.groups[:1]) if deed.name == "broken ladder" else None
    if deed.name == "escape" and first.gained <= -SURE:
        return deed._replace(text="gets {} out of atari, but not out of danger")
    holds = {"net": first.gained >= SURE, "connection": first.gained > -SURE}
    if deed.name == "protection":
        return deed if _matters(deed, swing) and first.gained > -NOTABLE else None
    return deed if deed.name not in holds or (holds[deed.name] and _matters(deed, swing)) else None


def _matters(deed: Deed, swing: Swing, least: float = NOTABLE) -> bool:
    return any(shift.gained - shift.lost >= least for shift in map(swing.shift, deed.groups))


def _covers(trap: Deed, fate: Deed) -> bool:
    """Whether the tactic already tells what becomes of most of those stones."""
    told, points = {point for group in trap.groups for point in group.points}, fate.groups[0].points
    return trap.concerns(fate) and len(set(points) - told) < max(FEW_STONES, len(points) / 3)


def _fates(swing: Swing) -> Iterator[Deed]:
    own, hostile = ([shift for shift in swing.stakes if swing.is_own(shift) == side] for side in (True, False))
    if own and hostile and _is_race(swing, own[0], hostile[0]):
        yield Deed("capturing race", "wins the capturing race: {} die, and {} live", (hostile[0].group, own[0].group))
        return
    largest = max((len(shift.group.points) for shift in swing.stakes), default=0)
    sides = [[shift for shift in side if 3 * len(shift.group.points) > largest] for side in (own, hostile)]
    for first, *others in sorted(filter(None, sides), key=lambda side: -len(side[0].group.points)):
        name, count = "rescue" if swing.is_own(first) else "kill", len(first.group.points)
        if first.gained >= SURE:
            groups = (first.group, *[shift.group for shift in others if shift.gained >= SURE][:1])
            verbs = {"rescue": "saves" if first.lost <= -LIKELY else "secures", "kill": "kills"}
            verb = "traps" if name == "kill" and count < FEW_STONES else verbs[name]
            yield Deed(name, f"{verb} {' and '.join(['{}'] * len(groups))}", groups)
        elif count == largest:
            text = "gives {} a good chance to live" if name == "rescue" else "puts {} in danger of dying"
            yield Deed(name, text, (first.group,), is_sure=False)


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
