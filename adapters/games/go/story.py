"""What the stories of all moves of Go share: the move, the agent's outlook, and the facts that have been told."""

from collections.abc import Iterable
from typing import cast

from adapters.games.coach import Lesson
from adapters.games.go.ladder_reading import shown_ladder
from adapters.games.go.outlook import Outlook, along
from adapters.games.go.position import GoPosition
from adapters.games.go.swing import SAME_FIGHT, Region, Shift, Swing
from adapters.games.go.words import Deed, Speaker
from explain.analysis import Option
from explain.evidence import Stake


class Story:
    def __init__(self, lesson: Lesson) -> None:
        self.lesson, self.outlook = lesson, Outlook(lesson)
        self.position = position = cast(GoPosition, lesson.position)
        self.line = along(position, lesson.analysis.move.line)
        """The positions of the main line, from the one that is explained."""
        self.move, self.after = self.first_move(lesson.analysis.move), self.line[1]
        self.reply = self.after.parse_move(lesson.analysis.move.line[1]) if self.line[2:] else None
        self.mover, self.opponent = position.mover.capitalize(), self.after.mover.capitalize()
        self.say, self.name = Speaker(position).say, position.move_name

        self.deeds: list[Deed] = []
        self.stakes: list[Stake] = []
        self.threats: list[int] = []
        self.compared_with = position.skipped()

    def first_move(self, option: Option) -> int:
        return self.position.parse_move(option.line[0])

    def is_pass(self, move: int) -> bool:
        return move == self.position.terms.grid.size

    def surroundings(self, swing: Swing | None) -> Region:
        return swing.surroundings if swing else self.position.terms.grid.distances([self.move]) <= SAME_FIGHT

    def is_answered_in(self, region: Region) -> bool:
        return self.reply is not None and not self.is_pass(self.reply) and bool(region[self.reply])

    def ladder(self) -> Deed | None:
        """The one that the map shows, unless a ladder has been told."""
        if any(deed.name in ("ladder", "broken ladder", "failed escape") for deed in self.deeds):
            return None
        mapped = self.lesson.explanation
        scores = {point: score for point, score in mapped.scores.items() if mapped.role(point) == "open"}
        found = None if self.is_pass(self.move) else shown_ladder(self.line[:5], self.move, scores)
        self.deeds += [found] if found else []
        return found

    def settle(self, shifts: Iterable[Shift], *, for_mover: bool) -> None:
        """Notes the fate of these stones after the move."""
        for group in (shift.group for shift in shifts):
            lives = (group.colour == self.position.mover) == for_mover
            told = {name for stake in self.stakes for name in stake["points"]}
            # A point may end up the mover's although the stone on it is given up on the way.
            kept = [p for p in group.points if not lives or all(each.stones[p] for each in self.line[:4])]
            if points := [name for name in map(self.name, sorted(kept)) if name not in told]:
                self.stakes.append(Stake(points=points, fate="lives" if lives else "dies"))
