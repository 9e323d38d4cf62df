"""The part that each man plays in a mate, or in any line of play."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from adapters.games.xiangqi import board
from adapters.games.xiangqi.board import INDEX, POINTS, STEPS, Move, attackers, general, is_side, man_words
from adapters.games.xiangqi.motifs import flights, man, pinners, screens
from adapters.games.xiangqi.state import State
from explain.position import Bearing, Edit, Lines, Mark

_PLIES = 9
_FACING = ", as the generals may not face each other"


class Part(NamedTuple):
    point: int
    name: str
    text: str
    """To follow the man's name."""


def check_parts(position: State) -> Iterator[Part]:
    """What keeps the mover's general in, and its men from helping. Not the checking men themselves."""
    cells, home = position.cells, general(position.cells, position.red)
    for checker in position.checkers:
        yield from (
            Part(p, "screen", f"is the screen for {man(cells, checker)}") for p in screens(cells, checker, home)
        )
    for flight, keepers in flights(cells, position.red).items():
        stepped = board.moved(cells, (home, flight))
        deed = f"keeps the general from {POINTS[flight]}" if cells[flight] == "." else f"guards {man(cells, flight)}"
        for keeper in (keeper for keeper in keepers if keeper not in position.checkers):
            found = screens(stepped, keeper, flight)
            how = "".join(f", with {man(cells, screen)} as its screen" for screen in found)
            is_general = cells[keeper] in "Kk"
            yield Part(keeper, "facing generals" if is_general else "guard", deed + how + _FACING * is_general)
            yield from (Part(p, "screen", f"is the screen for {man(cells, keeper)}") for p in found)
    aims = {p for checker in position.checkers for p in (checker, *board.path(cells, checker, home)) if p != home}
    for point in (point for point, piece in enumerate(cells) if is_side(piece, position.red) and point != home):
        if aims & {*board.goals(cells, point)}:
            for pinner in pinners(cells, point):
                why = _FACING * (cells[pinner] in "Kk")
                yield Part(pinner, "facing generals" if why else "pin", f"pins {man(cells, point)}{why}")
        for goal, leg in STEPS[cells[point]][point].items() if cells[point] in "NnBb" else ():
            is_useful = goal in aims and not is_side(cells[goal], position.red)
            if (
                leg is not None
                and cells[leg] != "."
                and is_useful
                and not board.checkers(board.moved(cells, (point, goal)), position.red)
            ):
                part = "leg" if cells[point] in "Nn" else "eye"
                yield Part(leg, f"blocked {part}", f"blocks the {part} of {man(cells, point)}")


def trace(start: State, line: Sequence[str]) -> Iterator[Mark]:
    homes = list(POINTS)  # Where the man on each point stood at the start.
    for ply, (before, (source, goal)) in enumerate(start.along(line)):
        after, crossed = before.after((source, goal)), board.path(before.cells, source, goal)
        cells, homes[goal] = after.cells, homes[source]
        allies, foes = list(attackers(cells, goal, before.red)), list(attackers(cells, goal, after.red))
        serving, touched = foes, [source, *crossed]
        if ply % 2 == 0:
            yield Mark(homes[goal], ply, "acts")
            forcing = [*after.checkers, *[goal] * bool(after.checkers or before.cells[goal] != ".")]
            yield from (Mark(homes[point], ply, "forces") for point in forcing)
            serving, touched = [*crossed, *allies], [*foes, *(p for p in board.goals(cells, goal) if cells[p] != ".")]
            if after.checkers or after.ending:
                home = general(cells, after.red)
                yield from (Mark(homes[part.point], ply, "covers") for part in check_parts(after))
                serving += [point for checker in after.checkers for point in board.path(cells, checker, home)]
                touched += [home, *STEPS[cells[home]][home]]
        yield from (Mark(POINTS[point], ply, "serves") for point in (goal, *serving))
        yield from (Mark(POINTS[point], ply, "touched") for point in touched)


def bearing(start: State, edit: Edit, lines: Lines) -> Bearing | None:
    """Only of a man that was simply taken off, and that stays where it is for as long as it matters."""
    point, steps = INDEX[edit.point], list(islice(start.along(lines.real), _PLIES))
    if not edit.is_removal or not steps or point in steps[0][1]:
        return None
    stays = next((ply for ply, (_, move) in enumerate(steps) if point in move), len(steps))
    words, last = man_words(start.cells, point), steps[-1][0].after(steps[-1][1])
    if last.ending and stays == len(steps):
        for part in check_parts(last):
            if part.point == point:
                return Bearing(
                    f"{words} {part.text}{' in the end' * (len(steps) > 1)}", sequel="there would be no such mate"
                )
    if lines.better:
        for position, move in steps[1:2]:
            if move == (point, steps[0][1][1]):
                return Bearing(f"{words} guards {POINTS[move[1]]}")
            if point in screens(position.cells, *move):
                return Bearing(f"{words} is the screen for the reply", sequel="that would not work")
        return None
    if lines.changed is None:
        return Bearing(words)
    pairs = zip(lines.real, lines.changed, strict=False)
    ply = next((ply for ply, (real, changed) in enumerate(pairs) if real != changed), len(steps))
    if ply % 2 and ply < min(stays + 1, len(lines.changed), 4):
        position, name = steps[ply - 1][0].after(steps[ply - 1][1]), lines.changed[ply]
        defence = INDEX[name[:2]], INDEX[name[2:]]
        if (position.checkers or defence[1] == steps[ply - 1][1][1]) and (text := _hindrance(position, point, defence)):
            return Bearing(f"{words} {text}", ply + 1)
    return None


def _hindrance(position: State, point: int, defence: Move) -> str | None:
    cells, (source, goal) = position.cells, defence
    if not is_side(cells[source], position.red):
        return None
    if point in board.path(cells, source, goal):
        part = {"n": "blocks the leg of", "b": "blocks the eye of"}.get(cells[source].lower(), "stands in the way of")
        return f"{part} {man_words(cells, source)}"
    if point == goal:
        return "hems in its own general" if cells[source] in "Kk" and is_side(cells[point], position.red) else None
    after = board.moved(cells, defence)
    for taker in attackers(after, goal, not position.red):
        if taker == point:
            return (
                f"keeps the general from {POINTS[goal]}"
                if cells[source] + cells[goal] in ("K.", "k.")
                else f"guards {POINTS[goal]}"
            )
        if point in screens(after, taker, goal):
            return f"is the screen over which {man_words(cells, taker)} covers {POINTS[goal]}"
    return (
        f"pins {man_words(cells, source)}"
        if point in pinners(cells, source) and defence not in position.moves
        else None
    )
