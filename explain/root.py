"""The analysis of one move. It starts small, and searches further only while the verdict is in doubt."""

import time
from collections.abc import Callable, Sequence

import numpy as np

from explain.analysis import Analysis, Option, Scale
from explain.evaluation import Request
from explain.method import Question
from explain.position import Position

Search = Callable[[Sequence[Request]], list[Option | None]]
"""For each request, the best of its moves. None where the search failed or was stopped."""

FIRST_EFFORT = 3.0
_GROWTH, _STAGES = 4, 3
_HARMLESS = {False: 0.1, True: 0.5}
"""A move of a lower severity needs no second look. Where points are counted, small differences are mostly noise."""
_PLAIN = 5.0
"""Above this severity, two looks that agree are enough."""
_PLAIN_MATE = 3
_LONGEST_STAGE_SECONDS = 8.0
"""A large network on a CPU stops short of a stage that would take longer, at the normal effort."""


def others(position: Position, move: int | None) -> tuple[int, ...]:
    return tuple(other for other in np.flatnonzero(position.legal).tolist() if other != move)


class Root:
    def __init__(self, search: Search, scale: Scale, question: Question, *, is_brief: bool = False) -> None:
        self.search, self.scale, self._question = search, scale, question
        self.found = question.analysis
        if self.found and question.versus is not None and not self.found.versus:
            # A review knows only the best of the other moves.
            other = self.found.other
            is_known = other and other.line[0] == question.position.move_name(question.versus)
            self.found = self.found._replace(versus=other) if is_known else None
        efforts = [FIRST_EFFORT * question.effort * _GROWTH**stage for stage in range(_STAGES - is_brief)]
        self._efforts = [] if self.found else efforts

    @property
    def is_settled(self) -> bool:
        return not self._efforts

    def begin(self) -> Analysis | None:
        if self._efforts and not self.found:
            self._deepen()
        return self.found

    def settle(self) -> Analysis | None:
        while self._efforts:
            self._deepen()
        return self.found

    def _deepen(self) -> None:
        started, earlier = time.perf_counter(), self.found
        found = self._analyse(self._efforts.pop(0))
        self.found = found or earlier
        is_slow = (time.perf_counter() - started) * _GROWTH > _LONGEST_STAGE_SECONDS * self._question.effort
        if not found or is_slow or _is_settled(found, earlier):
            self._efforts.clear()

    def _analyse(self, effort: float) -> Analysis | None:
        question, worth = self._question, self.scale.worth
        position, move, versus = question.position, question.move, question.versus
        heard = [each.option for each in question.heard if min(each.effort, question.heard[0].effort) >= effort]
        choices = {"move": (move,), "other": others(position, move), "versus": () if versus is None else (versus,)}
        found: dict[str, Option] = {}
        for part, moves in choices.items():
            names = set(map(position.move_name, moves)) if heard else ()
            if known := [option for option in heard if option.line[0] in names]:
                found[part] = self.scale.at_most(known[0], heard[0])
        wanted = [part for part, moves in choices.items() if moves and part not in found]
        answers = self.search([Request(position, choices[part], 1, effort, question.history) for part in wanted])
        for part, option in zip(wanted, answers, strict=True):
            if option is None:
                return None
            if heard and heard[0].lead is None:  # Leela Zero's dialect gives none, and all must be comparable.
                option = option._replace(lead=None)
            found[part] = self.scale.at_most(option, heard[0] if heard else option)
        other, named = found.get("other"), found.get("versus")
        if other and named and (other.line[0] == named.line[0] or worth(named) > worth(other)):
            other = named  # One move has one value.
        return Analysis(found["move"], other, self.scale, effort, named, bool(heard))


def _is_settled(found: Analysis, earlier: Analysis | None) -> bool:
    if found.severity < _HARMLESS[found.scale.counts_lead]:
        if (
            earlier is None and found.other and not 0 < (found.move.mate or 0) <= _PLAIN_MATE
        ):  # A small search often misses the one rival that is as good.
            return not 1 <= found.scale.severity(found.other, found.move) < _PLAIN
        return earlier is None or earlier.severity < 2
    return earlier is not None and min(found.severity, earlier.severity) >= _PLAIN
