"""How the men move. A board is 90 letters, as in a FEN from the top left, with "." for an empty point."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

FILES = "abcdefghi"
POINTS = [f"{file}{rank}" for rank in range(9, -1, -1) for file in FILES]
INDEX = {name: point for point, name in enumerate(POINTS)}
KINDS = {"k": "general", "a": "advisor", "b": "elephant", "n": "horse", "r": "chariot", "c": "cannon", "p": "soldier"}
MOST = {"k": 1, "a": 2, "b": 2, "n": 2, "r": 2, "c": 2, "p": 5}
WORTH = {"k": 100.0, "a": 1.5, "b": 1.5, "n": 3.0, "r": 6.5, "c": 3.0, "p": 1.0, ".": 0.0}
"""Roughly as engines count."""

Cells = Sequence[str]
Move = tuple[int, int]

_STRAIGHT, _DIAGONAL = ((0, 1), (0, -1), (1, 0), (-1, 0)), ((1, 1), (1, -1), (-1, 1), (-1, -1))
_RED_HOMES: dict[str, Iterable[str]] = {
    "K": {f"{file}{rank}" for file in "def" for rank in range(3)},
    "A": {"d0", "f0", "e1", "d2", "f2"},
    "B": {"c0", "g0", "a2", "e2", "i2", "c4", "g4"},
    "P": {name for name in POINTS if name[1] > "4" or (name[1] > "2" and name[0] in "acegi")},
    **dict.fromkeys("NRC", POINTS),
}
HOMES: dict[str, frozenset[int]] = {man: frozenset(map(INDEX.__getitem__, each)) for man, each in _RED_HOMES.items()}
"""Where each man may stand."""
HOMES |= {man.lower(): frozenset(89 - point for point in points) for man, points in HOMES.items()}


def _at(point: int, right: int, down: int) -> int | None:
    y, x = divmod(point, 9)
    return point + 9 * down + right if 0 <= x + right < 9 and 0 <= y + down < 10 else None


def _steps(man: str, point: int) -> dict[int, int | None]:
    """Each goal of a man that does not slide, with the leg or the eye that must be empty."""
    forward, is_across = (-1, point < 45) if man.isupper() else (1, point >= 45)
    jumps: Sequence[tuple[Move, Move | None]] = {  # type: ignore[assignment]
        "k": [(step, None) for step in _STRAIGHT],
        "a": [(step, None) for step in _DIAGONAL],
        "b": [((2 * x, 2 * y), (x, y)) for x, y in _DIAGONAL],
        "n": [((2 * x + side * y, 2 * y + side * x), (x, y)) for x, y in _STRAIGHT for side in (1, -1)],
        "p": [(step, None) for step in [(0, forward), *[(1, 0), (-1, 0)] * is_across]],
    }[man.lower()]
    found = ((_at(point, *jump), leg and _at(point, *leg)) for jump, leg in jumps)
    return {goal: leg for goal, leg in found if goal is not None and goal in HOMES[man] and point in HOMES[man]}


RAYS = [
    [[to for n in range(1, 10) if (to := _at(p, n * x, n * y)) is not None] for x, y in _STRAIGHT] for p in range(90)
]
STEPS = {man: [_steps(man, point) for point in range(90)] for man in "KABNPkabnp"}
_COMING: dict[bool, list[list[tuple[str, int, int | None]]]] = {red: [[] for _ in POINTS] for red in (True, False)}
for _man, _table in STEPS.items():
    for _source, _goals in enumerate(_table):
        for _goal, _leg in _goals.items():
            _COMING[_man.isupper()][_goal].append((_man, _source, _leg))
_SENSITIVE = [
    {*(p for ray in RAYS[home] for p in ray), *(_at(home, *s) for s in _DIAGONAL), home} for home in range(90)
]
"""Only a move from or to these points can expose a general to check."""


def is_side(man: str, red: bool) -> bool:
    return man != "." and man.isupper() == red


def general(cells: Cells, red: bool) -> int:
    return cells.index("K" if red else "k")


def between(first: int, second: int) -> list[int]:
    return next((ray[: ray.index(second)] for ray in RAYS[first] if second in ray), [])


def path(cells: Cells, source: int, goal: int) -> list[int]:
    """What a man crosses: the points of a line, its leg or its eye."""
    leg = STEPS[cells[source]][source].get(goal) if cells[source] in STEPS else None
    return between(source, goal) if leg is None else [leg]


def changed(cells: str, changes: Mapping[int, str]) -> str:
    for point, man in changes.items():
        cells = cells[:point] + man + cells[point + 1 :]
    return cells


def moved(cells: str, move: Move) -> str:
    return changed(cells, {move[0]: ".", move[1]: cells[move[0]]})


def attackers(cells: Cells, point: int, red: bool) -> Iterator[int]:
    """The men of a side that could take on the point. A general can take the other along an open file."""
    chariot, cannon, own, other = "RCKk" if red else "rckK"
    for ray in RAYS[point]:
        is_screened = False
        for source in ray:
            if (man := cells[source]) != ".":
                if man == cannon if is_screened else man == chariot or (man == own and cells[point] == other):
                    yield source
                if is_screened:
                    break
                is_screened = True
    for man, source, leg in _COMING[red][point]:
        if cells[source] == man and (leg is None or cells[leg] == "."):
            yield source


def checkers(cells: Cells, red: bool) -> list[int]:
    """Of that side's general."""
    return list(attackers(cells, general(cells, red), not red))


def goals(cells: Cells, source: int) -> Iterator[int]:
    """Where a man could go, if its general did not matter."""
    man = cells[source]
    red = man.isupper()
    if man in STEPS:
        steps = STEPS[man][source].items()
        yield from (goal for goal, leg in steps if (leg is None or cells[leg] == ".") and not is_side(cells[goal], red))
        return
    for ray in RAYS[source]:
        screens = man in "Cc"
        is_free = True
        for goal in ray:
            if cells[goal] == ".":
                yield from [goal] * is_free
            elif screens:
                screens = is_free = False
            else:
                yield from [goal] * (cells[goal].isupper() != red)
                break


def legal_moves(cells: str, red: bool) -> Iterator[Move]:
    home, board = general(cells, red), list(cells)
    is_checked, sensitive = bool(checkers(cells, red)), _SENSITIVE[home]
    for source, man in enumerate(cells):
        for goal in goals(cells, source) if is_side(man, red) else ():
            if is_checked or source in sensitive or goal in sensitive:
                board[source], board[goal] = ".", man
                is_exposed = next(attackers(board, goal if source == home else home, not red), None) is not None
                board[source], board[goal] = man, cells[goal]
                if is_exposed:
                    continue
            yield source, goal


def fault(cells: str, red: bool) -> str | None:
    """Why no game can reach the board with that side to move. Pikafish exits on any of these."""
    for man in HOMES:
        if (count := cells.count(man)) > MOST[man.lower()] or (man in "Kk" and not count):
            return f"{side_name(man.isupper())} has {count or 'no'} {KINDS[man.lower()]}{'s' * bool(count)}"
    for point, man in enumerate(cells):
        if man != "." and point not in HOMES[man]:
            return f"a {man_name(man)} cannot stand on {POINTS[point]}"
    if found := checkers(cells, not red):
        faces = general(cells, red) in found
        return (
            "the generals face each other"
            if faces
            else f"{side_name(not red)} is in check with {side_name(red)} to move"
        )
    return None


def side_name(red: bool) -> str:
    return "Red" if red else "Black"


def man_name(man: str) -> str:
    return f"{side_name(man.isupper()).lower()} {KINDS[man.lower()]}"


def man_words(cells: Cells, point: int) -> str:
    """Such as "the red horse on g2"."""
    return f"the {man_name(cells[point])} on {POINTS[point]}"


def worth(cells: Cells, point: int) -> float:
    return WORTH[cells[point].lower()]
