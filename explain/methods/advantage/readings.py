"""Two searches of one position, for the move and for its rivals, and how an edit changes what they find."""

import math
from typing import NamedTuple

from explain.analysis import Option

_VALUE_SCALE = 4 / math.log(10)
"""Four logits, or pawns, make the odds of a game ten times better."""
_UNRIVALLED = 10.0
"""The margin of a move that has no alternative."""
_LEAST_STAKE = 0.3
"""Where another move is as good, a change in prospects is mostly material, and counts only this much."""
_CLEAR_MARGIN, _CLEAR_EDGE, _CLEAR_STRETCH = 1.0, 0.12, 2.0
"""In logits; in prospects; and in the margin's logarithm, which still moves when both moves win or lose."""


class Reading(NamedTuple):
    """Either is None if it is illegal."""

    move: Option | None
    rival: Option | None


class Change(NamedTuple):
    worth: float
    """0..1: the move's prospects change, either way."""
    margin: float
    """0..1: the move is less preferred."""
    harm: float
    """Negative if the edit helps the move."""
    is_telling: bool = False
    """Whether the edit clearly turns the choice between the move and its rival."""

    def beyond(self, other: "Change") -> "Change":
        worth, margin = max(0, self.worth - other.worth), max(0, self.margin - other.margin)
        return Change(worth, margin, self.harm - other.harm, self.is_telling and not other.is_telling)


def prospects(choice: Option, temperature: float) -> float:
    """0..1. An engine's own odds reach 100% so early that they hide most of what an edit does."""
    return _logistic(choice.value / temperature / _VALUE_SCALE)


def change(before: Reading, after: Reading, temperature: float, *, versus: bool) -> Change:
    assert before.move
    if versus and not after.rival:
        return Change(1, 1, -1) if after.move else Change(0, 0, 0)
    if not after.move:
        return Change(1, 1, 1)
    old, new = (
        (move.value - rival.value) / temperature if rival else _UNRIVALLED
        for move, rival in ((before.move, before.rival), (after.move, after.rival))
    )
    loss = prospects(before.move, temperature) - prospects(after.move, temperature)
    preference, stretch = _logistic(old) - _logistic(new), _signed_log(old) - _signed_log(new)
    harm = preference + loss
    if versus or old < -1:
        # A poor move cannot be much less preferred: what matters is what would mend it.
        harm, preference = stretch, abs(preference)
    if versus and before.rival and after.rival:  # Swapping the two moves only swaps the signs.
        loss = max(abs(loss), abs(prospects(before.rival, temperature) - prospects(after.rival, temperature)))
    is_telling = _is_telling(before, after, (old, new), temperature, versus=versus)
    stake = min(1.0, _LEAST_STAKE + abs(old))
    return Change(stake * abs(loss), math.sqrt(max(0, preference)), harm, is_telling)


def _is_telling(
    before: Reading, after: Reading, margins: tuple[float, float], temperature: float, *, versus: bool
) -> bool:
    old, new = ((margin >= _CLEAR_MARGIN) - (margin <= -_CLEAR_MARGIN) for margin in margins)
    loss, rival_loss = (
        (prospects(first, temperature) if first else 0) - (prospects(second, temperature) if second else 0)
        for first, second in zip(before, after, strict=True)
    )
    is_far = abs(_signed_log(margins[0]) - _signed_log(margins[1])) >= _CLEAR_STRETCH
    if old == new or not (is_far or abs(loss - rival_loss) >= _CLEAR_EDGE):
        return False
    if versus or old < 0:
        return True
    if old == 0:  # One good move among several: that an edit offers some unrelated tactic is no reason for it.
        return new < 0 and loss >= _CLEAR_EDGE and rival_loss > -_CLEAR_EDGE
    # A move that is still chosen, only with less material, has not been touched.
    return margins[1] < 0 or loss < _CLEAR_EDGE or is_far


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2


def _signed_log(x: float) -> float:
    return math.copysign(math.log1p(abs(x)), x)
