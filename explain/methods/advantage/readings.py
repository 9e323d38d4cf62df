"""Two searches of one position, for the move and for its rivals, and how an edit changes what they find."""

import math
from typing import NamedTuple

from explain.analysis import Option
from explain.position import MATE

_VALUE_SCALE = 4 / math.log(10)
"""Four logits, or pawns, make the odds of a game ten times better."""
_UNRIVALLED = 10.0
"""The margin of a move that has no alternative."""
_LEAST_STAKE = 0.3
"""Where another move is as good, a change in prospects is mostly material, and counts only this much."""
_DECIDED = 10.0
"""No greater lead counts for more."""
_SATURATION, _LINEAR_MATERIAL = 3.2, 1.8
_FULL_EFFECT, _OVERSHOOT = 1.2, 0.7
"""On the logarithmic scale of `_standing`: from level to about 4.6 pawns, and to about two."""
_SEEN_MATE, _MATE_LOST, _MATE_DELAYED = 4, 0.7, 0.4
"""A mate that a small search finds reliably, and the least effects of an edit that spoils it."""


class Reading(NamedTuple):
    """Either is None if it is illegal."""

    move: Option | None
    rival: Option | None


class Change(NamedTuple):
    worth: float
    """0..1: the move's prospects change, either way."""
    margin: float
    """0..1: the move is less preferred."""
    surplus: float
    """0..1: the move loses more than the edit's material, or gains less."""
    harm: float
    """Negative if the edit helps the move."""
    effect: float
    """-1..1: the move loses its advantage over the rival."""

    def beyond(self, other: "Change") -> "Change":
        worth, margin, surplus = (max(0, own - known) for own, known in zip(self[:3], other[:3], strict=True))
        effect = _agreed(self.effect, self.effect - other.effect)
        return Change(worth, margin, surplus, self.harm - other.harm, effect)


def change(before: Reading, after: Reading, material: float, temperature: float, *, versus: bool) -> Change:
    assert before.move
    if versus and not after.rival:
        return Change(1, 1, 0, -1, 0) if after.move else Change(0, 0, 0, 0, 0)
    if not after.move:
        return Change(1, 1, 0, 1, 0)
    (own, rival), (new_own, new_rival) = (
        (move.value / temperature, rival.value / temperature if rival else move.value / temperature - _UNRIVALLED)
        for move, rival in ((before.move, before.rival), (after.move, after.rival))
    )
    old, new = own - rival, new_own - new_rival
    loss = _prospects(own) - _prospects(new_own)
    preference, stretch = _logistic(old) - _logistic(new), _signed_log(old) - _signed_log(new)
    harm = preference + loss
    if versus or old < -1:
        # A poor move cannot be much less preferred: what matters is what would mend it.
        harm, preference = stretch, abs(preference)
    surplus = 0.0 if versus else (_clipped(own) - _clipped(new_own) - material) / _DECIDED
    if versus:  # Swapping the two moves only swaps the signs.
        loss = max(abs(loss), abs(_prospects(rival) - _prospects(new_rival)))
    effect = _effect((own, rival), (new_own, new_rival), material, versus=versus)
    if not versus and 0 < (mate := before.move.mate or 0) <= _SEEN_MATE:
        # That other moves lose their mate too does not make this one depend any less on the man.
        later = after.move.mate or 0
        effect = max(effect, _MATE_LOST if later <= 0 else _MATE_DELAYED) if not 0 < later <= mate else effect
    stake = min(1.0, _LEAST_STAKE + abs(old))
    return Change(stake * abs(loss), math.sqrt(max(0, preference)), max(0, min(1, surplus)), harm, effect)


def _effect(before: tuple[float, float], after: tuple[float, float], material: float, *, versus: bool) -> float:
    """What the man's mere material cannot account for, whether the engine counts it in full or ever less."""
    own, rival = (_standing(_less(value, material)) for value in before)
    new_own, new_rival = map(_standing, after)
    lead, new_lead = own - rival, new_own - new_rival
    drop = _agreed(lead - new_lead, _signed_log(before[0] - before[1]) - _signed_log(after[0] - after[1]))
    if not versus:
        # A move can lose only the advantage that it has. Beyond that, the edit has made something else urgent.
        drop = min(max(drop, min(lead, 0) - _OVERSHOOT), max(lead, 0) + _OVERSHOOT)
        drop = _agreed(drop, 2 * (own - new_own))  # That the edit only helps another move says little of this one.
    return max(-1, min(1, drop / _FULL_EFFECT))


def _less(value: float, material: float) -> float:
    """As Stockfish counts: about 4 pawns for one piece more, but only 7 for a queen."""
    if abs(value) >= MATE:
        return value
    return _SATURATION * math.asinh(math.sinh(value / _SATURATION) - material / _LINEAR_MATERIAL)


def _prospects(value: float) -> float:
    """0..1. An engine's own odds reach 100% so early that they hide most of what an edit does."""
    return _logistic(value / _VALUE_SCALE)


def _standing(value: float) -> float:
    """Unlike prospects, it still tells a mate from a won game."""
    return _signed_log(value / 2)


def _clipped(value: float) -> float:
    return max(-_DECIDED, min(_DECIDED, value))


def _agreed(first: float, second: float) -> float:
    return min(first, second, key=abs) if first * second > 0 else 0.0


def _logistic(x: float) -> float:
    return (1 + math.tanh(x / 2)) / 2


def _signed_log(x: float) -> float:
    return math.copysign(math.log1p(abs(x)), x)
