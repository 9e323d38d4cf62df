"""The tactics that one move makes on the board, as far as the rules confirm them."""

from collections.abc import Iterator

from adapters.games.wording import listed
from adapters.games.xiangqi import board
from adapters.games.xiangqi.board import KINDS, POINTS, STEPS, Move, attackers, general, is_side, worth
from adapters.games.xiangqi.state import State
from explain.position import Motif


def man(cells: str, point: int) -> str:
    """Such as "the horse on g2". A general needs no point."""
    return "the general" if cells[point] in "Kk" else f"the {KINDS[cells[point].lower()]} on {POINTS[point]}"


def screens(cells: str, source: int, goal: int) -> list[int]:
    return [point for point in board.between(source, goal) if cells[point] != "."]


def check_words(cells: str, checker: int) -> str:
    """Such as "the cannon on e4, with the advisor on e8 as its screen"."""
    found = screens(cells, checker, general(cells, cells[checker].islower()))
    return man(cells, checker) + "".join(f", with {man(cells, screen)} as its screen" for screen in found)


def risk(cells: str, point: int) -> float:
    """What the opponent of the man on a point would win by starting the captures there."""
    red = cells[point].islower()
    for source in sorted(attackers(cells, point, red), key=lambda source: worth(cells, source)):
        if not board.checkers(after := board.moved(cells, (source, point)), red) and cells[point] not in "Kk":
            return max(0.0, worth(cells, point) - risk(after, point))
    return 0.0


def find_motifs(before: State, move: Move) -> list[Motif]:
    after = before.after(move)
    found = list(_checks(before, move, after))
    if risk(after.cells, move[1]) <= worth(before.cells, move[1]):
        known = {motif.points[:2] for motif in _pins(before.cells, before.red)}
        pins = [motif for motif in _pins(after.cells, before.red) if motif.points[:2] not in known]
        found += [
            *_forks(before, move, after),
            *pins[:1],
            *_blocks(before, move, after),
            *_openings(before, move, after),
        ]
    return found


def _motif(name: str, points: list[int], text: str) -> Motif:
    return Motif(name, tuple(POINTS[point] for point in points), text)


def _checks(before: State, move: Move, after: State) -> Iterator[Motif]:
    cells, home, checkers = after.cells, general(after.cells, after.red), after.checkers
    if checkers[1:]:
        text = f"gives double check, from {listed([man(cells, each) for each in checkers])}"
        yield _motif("double check", [home, *checkers], text)
    for checker in checkers:
        for screen in screens(cells, checker, home):
            text = f"gives check with {check_words(cells, checker)}"
            if screen == move[1]:
                text = f"gives check by becoming the screen for {man(cells, checker)}"
            yield _motif("screen", [checker, home, screen], text)
        if checker != move[1] and move[0] in board.path(cells, checker, home):
            how = "frees the leg of" if cells[checker] in "Nn" else "opens the line of"
            yield _motif("discovered check", [checker, home], f"{how} {man(cells, checker)}, which gives check")


def _prey(cells: str, hunter: int) -> list[int]:
    """The dearest first."""
    attacked = [point for point in board.goals(cells, hunter) if cells[point] != "."]
    return sorted((p for p in attacked if cells[p] in "Kk" or risk(cells, p) > 1), key=lambda p: -worth(cells, p))


def _forks(before: State, move: Move, after: State) -> Iterator[Motif]:
    prey = [point for point in _prey(after.cells, move[1]) if point not in _prey(before.cells, move[0])]
    if prey[1:]:
        yield _motif("fork", [move[1], *prey[:2]], f"forks {man(after.cells, prey[0])} and {man(after.cells, prey[1])}")


def pinners(cells: str, point: int) -> list[int]:
    """The men that would give check if this one left."""
    red = cells[point].isupper()
    now = board.checkers(cells, red)
    return (
        []
        if cells[point] in "Kk"
        else [p for p in board.checkers(board.changed(cells, {point: "."}), red) if p not in now]
    )


def _pins(cells: str, red: bool) -> Iterator[Motif]:
    home = general(cells, not red)
    for point in sorted((p for p in range(90) if is_side(cells[p], not red)), key=lambda p: -worth(cells, p)):
        for pinner in pinners(cells, point):
            name, text = "pin", f"pins {man(cells, point)} to the general"
            if cells[pinner] in "Kk":
                name, text = (
                    "facing generals",
                    f"pins {man(cells, point)}: if it left the file, the generals would face each other",
                )
            elif cells[pinner] in "Cc":
                text = f"pins {man(cells, point)}: if it left, {man(cells, pinner)} would check over one screen"
            elif cells[pinner] in "Nn":
                text = f"pins {man(cells, point)}, which has to block the leg of {man(cells, pinner)}"
            yield _motif(name, [pinner, point, home], text)


def _blocks(before: State, move: Move, after: State) -> Iterator[Motif]:
    """Of a leg or an eye, where that stops a capture or a defence."""
    cells = after.cells
    for point, piece in enumerate(cells):
        if piece in "NnBb" and is_side(piece, after.red) and before.cells[move[1]] == ".":
            cut = [goal for goal, leg in STEPS[piece][point].items() if leg == move[1] and cells[goal] != "."]
            for goal in cut[:1]:
                part, is_own = "leg" if piece in "Nn" else "eye", is_side(cells[goal], after.red)
                if not is_own or any(True for _ in attackers(cells, goal, before.red)):
                    text = (
                        f"blocks the {part} of {man(cells, point)}, which no longer {'guards' if is_own else 'attacks'}"
                    )
                    yield _motif(f"blocked {part}", [move[1], point], f"{text} {man(cells, goal)}")


def _openings(before: State, move: Move, after: State) -> Iterator[Motif]:
    """New attacks by a cannon, and a file that the other general may no longer enter."""
    cells = after.cells
    for cannon in (point for point, piece in enumerate(cells) if piece in "Cc" and is_side(piece, before.red)):
        known = _prey(before.cells, move[0] if cannon == move[1] else cannon)
        for goal in (point for point in _prey(cells, cannon) if point not in known and cells[point] not in "Kk"):
            (screen,) = screens(cells, cannon, goal)
            text = f"attacks {man(cells, goal)} with {man(cells, screen)} as its screen"
            if cannon != move[1]:
                text = f"lets {man(cells, cannon)} attack {man(cells, goal)}, with {man(cells, screen)} as its screen"
            yield _motif("screen", [cannon, goal, screen], text)
    for flight in faced(cells, after.red):
        if flight not in faced(before.cells, after.red):
            text = f"keeps the general from {POINTS[flight]}, where the generals would face each other"
            yield _motif("facing generals", [general(cells, before.red), flight], text)


def flights(cells: str, red: bool) -> dict[int, list[int]]:
    """For each point that a general could step to, the men that would then give check."""
    home = general(cells, red)
    return {goal: board.checkers(board.moved(cells, (home, goal)), red) for goal in board.goals(cells, home)}


def faced(cells: str, red: bool) -> list[int]:
    """The steps that only the other general forbids."""
    return [goal for goal, keepers in flights(cells, red).items() if keepers == [general(cells, not red)]]
