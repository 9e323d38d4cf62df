"""Finds the one man that a verdict rests on, and confirms it by a search of the size that gave the verdict."""

from collections.abc import Iterable
from itertools import islice

from explain.analysis import Analysis, Option
from explain.evaluation import Request
from explain.evidence import Check, Outcome
from explain.method import Question
from explain.position import Bearing, Edit, Lines, Position
from explain.root import FIRST_EFFORT, Root, others

_SEARCHED = 2
"""Edits. Only one of them is searched any deeper than a root's first stage."""
_DEEPEST_RIVAL = 12.0
_CLEAR_LEADS, _CLEAR_CHANCE = {"points": 5.0, "pawns": 1.5}, 0.15
_DECIDED_LEADS = 10
"""Times a clear one."""
_LEFT_OVER = 0.4
"""The share of the move's advantage, or of its cost, that may outlast the edit."""


class Grounds:
    def __init__(self, question: Question, root: Root, glance: float, glances: int) -> None:
        """`glance` is the effort that shows roughly how play would go on. Up to `glances` edits get one."""
        assert root.found
        self._question, self._root, self._glance, self._effort = question, root, glance, root.found.effort
        self._glances = glances
        self._before, self._sign, self._move = root.found, 1, question.move
        versus, scale = root.found.versus, root.scale
        if versus and question.versus is not None and scale.severity(versus, root.found.move) >= 1:
            # A move is better than the one named because that one fails.
            self._before = root.found._replace(move=versus, other=root.found.best)
            self._sign, self._move = -1, question.versus
        self._is_fault = self._before.severity > 0 if root.found.move.win is None else self._before.severity >= 1

    def find(self, effects: Iterable[tuple[Edit, float]]) -> dict[str, Check]:
        """Takes removals with their measured effects. A move that is one good one among several rests on none."""
        before = self._before
        if not before.other:
            return {}
        sign = -self._sign if self._is_fault else self._sign
        leading = [edit for edit, effect in sorted(effects, key=lambda pair: -abs(pair[1])) if effect * sign > 0]
        if before.move.win is None:
            return self._choice(leading[0]) if leading and self._sign > 0 else {}
        if abs(self._advantage(before)) < 1:
            return {}
        hopeful = islice((edit for edit in leading if self._bearing(edit, None)), self._glances)
        first = min(self._effort, FIRST_EFFORT * self._question.effort)
        for edit in islice(filter(self._is_promising, hopeful), _SEARCHED):
            if check := self._check(edit, first):
                check = self._check(edit, self._effort) if self._effort > first else check
                return {edit.point: check} if check else {}
        return {}

    def _choice(self, edit: Edit) -> dict[str, Check]:
        """An agent that gives no chances can only show that it would choose otherwise."""
        after = self._analysed(edit, self._effort)
        if not after or bool(after.severity) == bool(self._before.severity):
            return {}
        return {edit.point: _record(edit, after, "dropped" if after.severity else "chosen", Bearing(""))}

    def _is_promising(self, edit: Edit) -> bool:
        (found,) = self._root.search([Request(_edited(edit), (self._move,), 1, self._glance)])
        return bool(found and self._has_moved(edit, found) and self._bearing(edit, found))

    def _check(self, edit: Edit, effort: float) -> Check | None:
        after = self._analysed(edit, effort)
        if not after or not self._has_moved(edit, after.move) or not (bearing := self._bearing(edit, after.move)):
            return None
        if self._advantage(after) / self._advantage(self._before) > _LEFT_OVER:
            return None
        if self._is_fault:
            return _record(edit, after, "mended" if after.severity < 1 else "eased", bearing)
        is_lost = self._worth(after.move) <= -2 and self._worth(self._before.move) >= 0
        return _record(
            edit, after, "fails" if self._advantage(after) <= (0 if is_lost else -1) else "answered", bearing
        )

    def _analysed(self, edit: Edit, effort: float) -> Analysis | None:
        position = _edited(edit)
        if not (rivals := others(position, self._move)):
            return None
        searches = ((self._move,), effort), (rivals, min(effort, _DEEPEST_RIVAL * self._question.effort))
        move, other = self._root.search([Request(position, moves, 1, size) for moves, size in searches])
        return Analysis(move, other, self._root.scale, effort) if move and other else None

    def _bearing(self, edit: Edit, changed: Option | None) -> Bearing | None:
        before = self._before
        if not _edited(edit).legal[self._move]:
            return None
        better = before.best.line if self._is_fault else ()
        return self._question.position.bearing(edit, Lines(before.move.line, better, changed and changed.line))

    def _has_moved(self, edit: Edit, after: Option) -> bool:
        """Whether the move's own worth has changed, by more than the man that was taken off."""
        before = self._before.move
        sign = -1 if self._is_fault else 1
        if (before.mate or 0) * sign > 0:
            return (after.mate or 0) * sign <= 0
        material = 0 if after.lead is None else edit.material / self._clear_lead
        loss = self._worth(before) - self._worth(after)
        return min(loss * sign, (loss - material) * sign) >= 0.5

    def _advantage(self, analysis: Analysis) -> float:
        assert analysis.other
        return self._worth(analysis.move) - self._worth(analysis.other)

    def _worth(self, option: Option) -> float:
        """In steps that no search's noise amounts to."""
        if option.mate:
            return _DECIDED_LEADS if option.mate > 0 else -_DECIDED_LEADS
        if option.lead is None:
            return ((0.5 if option.win is None else option.win) - 0.5) / _CLEAR_CHANCE
        return option.lead / self._clear_lead

    @property
    def _clear_lead(self) -> float:
        return _CLEAR_LEADS.get(self._root.scale.lead_unit, _CLEAR_LEADS["pawns"])


def _edited(edit: Edit) -> Position:
    assert edit.position
    return edit.position


def _record(edit: Edit, after: Analysis, outcome: Outcome, bearing: Bearing) -> Check:
    assert after.other
    return Check(
        outcome=outcome,
        condition=edit.condition,
        points=list(edit.changed),
        text=bearing.text,
        plies=bearing.plies,
        sequel=bearing.sequel,
        effort=after.effort,
        position=_edited(edit).describe(),
        move=after.move.as_record(),
        rival=after.other.as_record(),
    )
