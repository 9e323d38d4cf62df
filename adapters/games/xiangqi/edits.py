"""Changes to a Xiangqi board that test what a move depends on. Each is a position that Pikafish accepts."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import cast

from adapters.games.xiangqi import board
from adapters.games.xiangqi.board import HOMES, KINDS, MOST, POINTS, Move, man_name, man_words
from adapters.games.xiangqi.state import State
from explain.position import Edit, Position

_GENERAL_STEPS = 2
_HUMBLEST_FIRST = "pncr"


class Editor:
    def __init__(self, position: State, moves: Sequence[Move]) -> None:
        self._position, self._cells, self._moves = position, position.cells, moves
        self._ends = {end for move in moves for end in move}
        self._paths = self._ends.union(*(board.path(position.cells, *move) for move in moves))

    def plain(self) -> list[Edit]:
        """Each man removed, and a man of the opponent put on each empty point."""
        edits = []
        for point in self._by_relevance():
            if (man := self._cells[point]) == ".":
                edit = next(self._arrivals(point, not self._position.red, gently=False), None)
                edits.append(edit or Edit(POINTS[point], False, None, "no man of the opponent can be put there"))
            elif man in "Kk":
                edits.append(Edit(POINTS[point], True, None, "a general cannot be removed"))
            else:
                edits.append(self._edit({point: "."}, f"remove the {man_name(man)}", ""))
        return edits

    def gentle(self) -> list[Edit]:
        """None gives check, and they reach the generals and the men that shield them."""
        edits: dict[tuple[str, ...], Edit] = {}
        for point in self._by_relevance():
            if (man := self._cells[point]) == ".":
                attempts, count, obstacle = self._blockers(point), 1, "no man can be put there"
            elif man in "Kk":
                attempts, count, obstacle = self._steps(man.isupper()), _GENERAL_STEPS, "the general has nowhere to go"
            else:
                attempts, count, obstacle = self._removals(point), 1, "no edit there leaves a game to play"
            for edit in list(islice(attempts, count)) or [Edit(POINTS[point], man != ".", None, obstacle)]:
                control = edit.control and edits.setdefault(edit.control.changed, edit.control)
                edits.setdefault(edit.changed or (edit.point,), edit._replace(control=control))
        return list(edits.values())

    def _blockers(self, point: int) -> Iterator[Edit]:
        """On the move's goal an enemy would not block it, but be taken. Off its path, none may forbid it."""
        first = self._position.red == any(point == goal for _, goal in self._moves)
        for red in (first, not first):
            for edit in self._arrivals(point, red, gently=True):
                if point in self._paths or all(move in cast(State, edit.position).moves for move in self._moves):
                    yield edit

    def _arrivals(self, point: int, red: bool, *, gently: bool) -> Iterator[Edit]:
        """A new man or, where the side can have no more, the one that is furthest from the move."""
        for man in _HUMBLEST_FIRST.upper() if red else _HUMBLEST_FIRST:
            changes, note, condition = (
                {point: man},
                f"add a {man_name(man)}",
                f"With a {man_name(man)} on {POINTS[point]}",
            )
            if self._cells.count(man) == MOST[man.lower()]:
                spare = (other for other, each in enumerate(self._cells) if each == man and other not in self._paths)
                if (source := max(spare, key=self._distance, default=None)) is None:
                    continue
                changes[source], note = ".", f"move the {man_name(man)} here from {POINTS[source]}"
                condition += f" instead of {POINTS[source]}"
            if point in HOMES[man]:
                yield from self._usable(changes, note, condition, gently=gently)

    def _removals(self, point: int) -> Iterator[Edit]:
        """A man that keeps a general out of check cannot simply go: the general steps aside, or a humbler one comes."""
        man, words = self._cells[point], man_words(self._cells, point)
        material = board.worth(self._cells, point) * (1 if man.isupper() == self._position.red else -1)
        for edit in self._usable({point: "."}, f"remove the {man_name(man)}", f"Without {words}"):
            yield edit._replace(is_removal=True, material=material)
        for kind in "pabn":
            if board.WORTH[kind] < board.worth(self._cells, point):
                stand_in, name = (
                    kind.upper() if man.isupper() else kind,
                    f"{'an' if kind in 'ab' else 'a'} {KINDS[kind]}",
                )
                yield from self._usable(
                    {point: stand_in}, f"turn the {man_name(man)} into {name}", f"With {name} in place of {words}"
                )
        bare = board.changed(self._cells, {point: "."})
        for red in (man.isupper(), man.islower()):
            for step in self._steps(red) if board.checkers(bare, red) else ():
                home, refuge = (board.INDEX[name] for name in step.changed)
                aside = f"{board.side_name(red)}'s general on {POINTS[refuge]}"
                changes = {point: ".", home: ".", refuge: self._cells[home]}
                note, condition = f"remove the {man_name(man)} and put {aside}", f"Without {words} and with {aside}"
                yield from (edit._replace(control=step) for edit in self._usable(changes, note, condition))

    def _steps(self, red: bool) -> Iterator[Edit]:
        """The general goes to the free points of its palace, the nearest first."""
        home = board.general(self._cells, red)
        man = self._cells[home]
        for point in sorted(HOMES[man], key=lambda point: (_apart(point, home), point)):
            if self._cells[point] == "." and point not in self._paths:
                condition = f"With the {man_name(man)} on {POINTS[point]} instead of {POINTS[home]}"
                yield from self._usable(
                    {home: ".", point: man}, f"move the {man_name(man)} to {POINTS[point]}", condition
                )

    def _usable(self, changes: Mapping[int, str], note: str, condition: str, *, gently: bool = True) -> Iterator[Edit]:
        edit = self._edit(changes, note, condition)
        if edit.position and not (gently and {*cast(State, edit.position).checkers} - {*self._position.checkers}):
            yield edit

    def _edit(self, changes: Mapping[int, str], note: str, condition: str) -> Edit:
        names, is_occupied = tuple(POINTS[point] for point in changes), self._cells[next(iter(changes))] != "."
        edited = type(self._position)(board.changed(self._cells, changes), self._position.red, self._position.number)
        if reason := board.fault(edited.cells, edited.red) or (edited.ending and edited.ending.reason):
            return Edit(names[0], is_occupied, None, reason)
        return Edit(names[0], is_occupied, cast(Position, edited), note, names, condition)

    def _distance(self, point: int) -> int:
        return min(_apart(point, end) for end in self._ends)

    def _by_relevance(self) -> list[int]:
        return sorted(range(90), key=lambda p: (p not in self._paths, self._cells[p] == ".", self._distance(p)))


def _apart(first: int, second: int) -> int:
    return abs(first // 9 - second // 9) + abs(first % 9 - second % 9)
