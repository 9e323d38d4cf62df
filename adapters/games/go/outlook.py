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
from explain.position import Colour

_ANSWERS_TRIED = 3
_LEAST_SHARE = 0.05
"""Of the policy of the likeliest answer. Less likely ones are not tried."""
_TRUST = 2.0
"""The points that an answer must gain to be preferred to one that is e times as likely."""
_LEADING_MOVES = 8
"""The policy is taken over this many, since an engine that values moves in points leaves the rest a long tail."""
_READING_EFFORT = 3.0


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
        return [move for move in order if chances[move] > _LEAST_SHARE * chances.max()]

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
    reply: int | None = None
    """The opponent's next move that other way, if a search has found it."""
    tries_answers: bool = True
    """Whether to look for the opponent's answer there, if `reply` lies elsewhere."""


class Outlook:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._views: dict[Hashable, View | None] = {}

    def look(self, positions: Iterable[GoPosition]) -> None:
        """In one batch."""
        fresh = {position.key: position for position in positions if position.key not in self._views}
        results = self._lesson.evaluate([Request(position) for position in fresh.values()]) if fresh else []
        for (key, position), result in zip(fresh.items(), results, strict=True):
            self._views[key] = result and View(position, self._policy(result), result)

    def view(self, position: GoPosition) -> View | None:
        self.look([position])
        return self._views[position.key]

    def swings(self, choices: Sequence[Choice], *, careful: bool = True) -> list[Swing | None]:
        """None without ownership. Unless `careful`, the opponent's answers are not tried."""
        self.look(each for choice in choices for each in (choice.position.play(choice.move), choice.instead))
        found = [self._at_first_sight(choice) for choice in choices]
        if not careful:
            return found
        tries = [self._answers(choice, swing) if swing else {} for choice, swing in zip(choices, found, strict=True)]
        self.look(position for each in tries for position in each.values())
        found = [
            swing and self._answered(choice, swing, each)
            for choice, swing, each in zip(choices, found, tries, strict=True)
        ]
        return self._read_out(choices, found) if self._lesson.can_search else found

    def _at_first_sight(self, choice: Choice) -> Swing | None:
        position = choice.position
        gained, lost = (self.owned(each, position.mover) for each in (position.play(choice.move), choice.instead))
        if gained is None or lost is None:
            return None
        return Swing(position, choice.move, choice.around, gained, lost, lost)

    def _answers(self, choice: Choice, swing: Swing) -> dict[int, GoPosition]:
        if choice.reply is not None and np.append(swing.surroundings, False)[choice.reply]:
            moves = [choice.reply]
        else:
            count = (_ANSWERS_TRIED if self._lesson.can_search else 1) * choice.tries_answers
            moves = cast(View, self.view(choice.instead)).likeliest(swing.surroundings, count)
        return {move: choice.instead.play(move) for move in moves}

    def _answered(self, choice: Choice, swing: Swing, tries: dict[int, GoPosition]) -> Swing:
        """An agent may expect the opponent to play elsewhere. What is at stake shows once the opponent plays here."""
        owned = {move: self.owned(position, swing.position.mover) for move, position in tries.items()}
        known = {move: each for move, each in owned.items() if each is not None}
        if not known:
            return swing
        policy = cast(View, self.view(choice.instead)).policy + 1e-9
        answer = min(known, key=lambda move: known[move][swing.surroundings].sum() - _TRUST * np.log(policy[move]))
        return replace(swing, answer=answer, lost=known[answer])

    def _read_out(self, choices: Sequence[Choice], swings: list[Swing | None]) -> list[Swing | None]:
        """Where lives are at stake, both sides fight on for a move each, and the ownership there counts as well."""
        requests: dict[tuple[int, bool], Request] = {}
        for index, (choice, swing) in enumerate(zip(choices, swings, strict=True)):
            if swing and swing.answer is not None and swing.is_in_doubt:
                after = choice.position.play(choice.move)
                if tries := tuple(np.flatnonzero(swing.surroundings & after.legal[:-1]).tolist()):
                    requests[index, True] = Request(after, tries, 1, _READING_EFFORT)
                requests[index, False] = Request(choice.instead, (swing.answer,), 1, _READING_EFFORT)
        options = self._lesson.search(list(requests.values())) if requests else []
        ends = {
            key: along(cast(GoPosition, request.position), option.line[: 2 if key[1] else 3])[-1]
            for (key, request), option in zip(requests.items(), options, strict=True)
            if option
        }
        self.look(ends.values())
        for (index, is_played), end in ends.items():
            swing = cast(Swing, swings[index])
            if (owned := self.owned(end, swing.position.mover)) is None:
                continue
            gained, lost = (swing.gained + owned) / 2, (swing.lost + owned) / 2
            swings[index] = replace(swing, gained=gained) if is_played else replace(swing, lost=lost)
        return swings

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
