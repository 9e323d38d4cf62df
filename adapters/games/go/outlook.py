"""Asks the agent how the board will turn out with a move, and without it."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np

from adapters.games.coach import Lesson
from adapters.games.go.position import GoPosition
from adapters.games.go.swing import Board, Region, Swing
from explain.errors import InputError
from explain.evaluation import Request, Result
from explain.position import Colour, opponent

_ANSWERS_TRIED = 3
_LEAST_SHARE = 0.05
"""Of the policy of the likeliest answer. Less likely ones are not tried."""
_TRUST = 0.5
"""The points that a move must gain to be preferred to one that is e times as likely."""
_PLIES_SEARCHED = 3
_LEADING_MOVES = 8
"""The policy is taken over this many, since an engine that values moves in points leaves the rest a long tail."""
_READING = (0.3, 0.5)
"""For each pair of moves that is read: the change of ownership that calls for it."""
_MOVES_READ = 2
_WEIGHT_OF_READING = 0.6
"""Against what was seen before. Alone it would favour the side that has moved last."""


class View(NamedTuple):
    """What the agent makes of one position."""

    position: GoPosition
    policy: Board
    result: Result

    def ownership(self, colour: Colour) -> Board | None:
        owned = self.result.ownership
        return None if owned is None else owned.astype(np.float64) * (1 if colour == self.position.mover else -1)

    def likeliest(self, zone: Region, count: int = 1) -> list[int]:
        chances = self.policy[:-1] * zone
        order = np.argsort(-chances, kind="stable")[:count].tolist()
        floor = self.policy[self.position.legal].min()  # An engine may give one value to all that it has no use for.
        return [move for move in order if chances[move] > max(floor, _LEAST_SHARE * chances.max())]

    def share(self, zone: Region) -> float:
        """How likely the next move is to lie there."""
        leading = np.argsort(-self.policy, kind="stable")[:_LEADING_MOVES]
        return float(self.policy[leading] @ np.append(zone, False)[leading] / self.policy[leading].sum())


class Choice(NamedTuple):
    """A move, and another way for its turn to go: a skipped turn, or a rival move."""

    position: GoPosition
    move: int
    instead: GoPosition
    around: int
    """The point whose surroundings are compared."""
    tries_answers: bool = True
    """Whether to look for the opponent's answer there, if the analysis has one elsewhere."""


_Fight = tuple[int, str]
"""The number of a swing, and which of its ownerships is being read."""


class _Try(NamedTuple):
    move: int
    policy: float
    position: GoPosition


class Outlook:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._views: dict[Hashable, View | None] = {}
        self._searched: dict[Hashable, int] = {}
        """The next move in the first positions of the analysis's lines."""
        for option in filter(None, (lesson.analysis.other, lesson.analysis.versus, lesson.analysis.move)):
            line = along(cast(GoPosition, lesson.position), option.line[:_PLIES_SEARCHED])
            self._searched |= {
                each.key: each.parse_move(name) for each, name in zip(line[:-1], option.line, strict=False)
            }

    def look(self, positions: Iterable[GoPosition]) -> None:
        """In one batch."""
        fresh = {position.key: position for position in positions if position.key not in self._views}
        results = self._lesson.evaluate([Request(position) for position in fresh.values()]) if fresh else []
        for (key, position), result in zip(fresh.items(), results, strict=True):
            self._views[key] = result and View(position, self._policy(result), result)

    def view(self, position: GoPosition) -> View | None:
        self.look([position])
        return self._views[position.key]

    def swings(self, choices: Sequence[Choice]) -> list[Swing | None]:
        """As the agent sees them at once. None without ownership."""
        self.look(each for choice in choices for each in (choice.position.play(choice.move), choice.instead))
        return list(map(self._at_first_sight, choices))

    def read_swings(self, choices: Sequence[Choice]) -> list[Swing | None]:
        """With the opponent's answer where the move is not played, and a few moves of reading where it is."""
        found = dict(enumerate(self.swings(choices)))
        swings = {index: swing for index, swing in found.items() if swing}
        tries = {index: self._answers(choices[index], swing) for index, swing in swings.items()}
        self.look(each.position for tried in tries.values() for each in tried)
        swings = {index: self._answered(swing, tries[index]) for index, swing in swings.items()}
        if self._lesson.can_search:
            self._read(swings, {index: choice.instead for index, choice in enumerate(choices)})
        return list((found | swings).values())

    def _read(self, swings: dict[int, Swing], insteads: dict[int, GoPosition]) -> None:
        """Corrects each doubtful ownership by that of the positions that are read."""
        starts = {(index, "gained"): swing.position.play(swing.move) for index, swing in swings.items()}
        for index, swing in swings.items():
            if swing.answer is not None and swing.is_answer_in_doubt:
                starts[index, "lost"] = insteads[index].play(swing.answer)
        for depth, least in enumerate(_READING, 1):
            fights = {
                (index, side): (swings[index], start)
                for (index, side), start in starts.items()
                if (swings[index].is_in_doubt(least) if side == "gained" else depth == 1)
            }
            starts = self._read_on(fights)
            for (index, side), end in starts.items():
                swing = swings[index]
                read = cast(Board, self.owned(end, swing.position.mover))
                mean = (1 - _WEIGHT_OF_READING) * getattr(swing, side) + _WEIGHT_OF_READING * read
                swings[index] = replace(swing, **{side: mean})

    def _at_first_sight(self, choice: Choice) -> Swing | None:
        position = choice.position
        ways = position.play(choice.move), choice.instead
        gained, lost = (self.owned(each, position.mover) for each in ways)
        if gained is None or lost is None:
            return None
        played, instead = (cast(View, self.view(each)).result.lead for each in ways)
        lead = None if played is None or instead is None else instead - played
        return Swing(position, choice.move, choice.around, gained, lost, gained - lost, lead)

    def _answers(self, choice: Choice, swing: Swing) -> list[_Try]:
        if searched := self._searched_try(choice.instead, swing):
            return searched
        count = _ANSWERS_TRIED if self._lesson.can_search else 1
        return self._tries(choice.instead, swing, count * choice.tries_answers)

    def _answered(self, swing: Swing, tries: list[_Try]) -> Swing:
        """An agent may expect the opponent to play elsewhere. What is at stake shows once the opponent plays here."""

        def after(tried: _Try | None) -> Swing:
            lost = self.owned(tried.position, swing.position.mover) if tried else None
            return swing if tried is None or lost is None else replace(swing, answer=tried.move, lost=lost)

        hardest = after(self._best(tries, swing, opponent(swing.position.mover)))
        return hardest if hardest.stakes or hardest.is_in_doubt(_READING[0]) or not tries else after(tries[0])

    def _read_on(self, fights: dict[_Fight, tuple[Swing, GoPosition]]) -> dict[_Fight, GoPosition]:
        """Where each fight stands after one more move by each side.

        A search would leave it for a larger move elsewhere. This one stays, and plays for the ownership there.
        """
        replies = {index: self._tries(start, swing, _MOVES_READ) for index, (swing, start) in fights.items()}
        self.look(reply.position for each in replies.values() for reply in each)
        sequels = {
            (index, reply): self._tries(reply.position, fights[index][0], _MOVES_READ)
            for index, each in replies.items()
            for reply in each
        }
        self.look(sequel.position for each in sequels.values() for sequel in each)
        ends = {}
        for index, (swing, start) in fights.items():
            bests = [
                (reply, self._best(sequels[index, reply], swing, opponent(start.mover))) for reply in replies[index]
            ]
            outcomes = [reply._replace(position=best.position) for reply, best in bests if best]
            if end := self._best(outcomes, swing, start.mover):
                ends[index] = end.position
        return ends

    def _tries(self, position: GoPosition, swing: Swing, count: int) -> list[_Try]:
        if not (view := self.view(position)):
            return []
        searched, moves = self._searched_try(position, swing), view.likeliest(swing.surroundings, count)
        others = [move for move in moves if not any(move == each.move for each in searched)]
        return searched + [_Try(move, view.policy[move], position.play(move)) for move in others]

    def _searched_try(self, position: GoPosition, swing: Swing) -> list[_Try]:
        move = self._searched.get(position.key, len(position.stones))
        return [_Try(move, 1.0, position.play(move))] if swing.surroundings[move : move + 1].any() else []

    def _best(self, tries: list[_Try], swing: Swing, side: Colour) -> _Try | None:
        worths = {
            tried: owned[swing.surroundings].sum() + _TRUST * np.log(tried.policy)
            for tried in tries
            if (owned := self.owned(tried.position, side)) is not None
        }
        return max(worths, key=worths.__getitem__, default=None)

    def owned(self, position: GoPosition, colour: Colour) -> Board | None:
        view = self.view(position)
        return view.ownership(colour) if view else None

    def _policy(self, result: Result) -> Board:
        logits = np.nan_to_num(result.values.astype(np.float64), nan=-np.inf)
        odds = np.exp((logits - logits.max()) / self._lesson.explanation.evaluator.temperature)
        chances: Board = odds / odds.sum()
        return chances


def along(position: GoPosition, line: Sequence[str]) -> list[GoPosition]:
    """This position and those of a line, as far as it is legal."""
    positions = [position]
    for name in line:
        try:
            positions.append(positions[-1].play(positions[-1].parse_move(name)))
        except InputError:
            break
    return positions
