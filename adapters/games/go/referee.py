"""The end of a game of Go, and the count."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import BLACK, EMPTY, WHITE, as_array
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from adapters.games.referee import Verdict


def owners(position: GoPosition) -> NDArray[np.int8]:
    """For each point: 1 if it is Black's, -1 if White's, 0 if both or neither reach it. Every stone is alive."""
    width, height = position.terms.grid
    stones = as_array(position.stones).reshape(height, width)
    reached, empty = np.stack([stones == BLACK, stones == WHITE]), stones == EMPTY
    while True:
        beside = np.zeros_like(reached)
        beside[:, 1:] |= reached[:, :-1]
        beside[:, :-1] |= reached[:, 1:]
        beside[:, :, 1:] |= reached[:, :, :-1]
        beside[:, :, :-1] |= reached[:, :, 1:]
        if not (beside & empty & ~reached).any():
            black, white = reached.reshape(2, -1).astype(np.int8)
            return np.asarray(black - white)
        reached |= beside & empty


def black_lead(position: GoPosition) -> float:
    """Under territory scoring, the bonus takes off the stones that each side has played."""
    return int(owners(position).sum()) - position.terms.komi - position.terms.bonus


class GoReferee:
    def usual_start(self) -> GoPosition:
        return GoHistory().position()

    def replay(self, history: GoHistory) -> list[GoPosition]:
        return [history.position()]

    def signature(self, position: GoPosition) -> Hashable:
        return None  # A position knows its own superko bans.

    def verdict(self, position: GoPosition, repetitions: int) -> Verdict | None:
        return self.count(position) if position.past.finished else None

    def count(self, position: GoPosition) -> Verdict:
        lead, rules = black_lead(position) * (1 if position.mover == "black" else -1), position.terms.rules
        return Verdict(0.5 + float(np.sign(lead)) / 2, lead, rules.scoring == "area" and not rules.friendly_pass)

    def closing_move(self, position: GoPosition) -> int | None:
        return position.terms.grid.size if position.past.passes_in_a_row else None

    def large_lead(self, position: GoPosition) -> float:
        return 2 * math.sqrt(position.terms.grid.size)

    def moves_left(self, position: GoPosition) -> int:
        return max(15, position.stones.count(EMPTY) // 3)


REFEREE = GoReferee()
