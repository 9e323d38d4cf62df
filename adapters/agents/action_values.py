"""Turns what an agent says about some moves into a value for every legal move."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from explain.position import Position

Values = NDArray[np.float32]

CHOICE_LOGIT = 10.0
"""The lead of the one move that an agent names: enough to outweigh all the others on any board."""
_PRIOR_WEIGHT = 0.1
_LEAST_PRIOR = 1e-6


def legal_moves(position: Position) -> dict[str, int]:
    return {position.move_name(move): move for move in np.flatnonzero(position.legal).tolist()}


def with_floor(position: Position, listed: Mapping[int, float], floor: float) -> Values:
    values = np.full(len(position.legal), floor, np.float32)
    values[list(listed)] = list(listed.values())
    values[~position.legal] = np.nan
    return values


def from_choice(position: Position, move: int) -> Values:
    return with_floor(position, {move: CHOICE_LOGIT}, 0)


def from_visits(position: Position, visits: Mapping[int, float], priors: Mapping[int, float]) -> Values:
    """The log of each move's share of a search. A little of the prior ranks the moves that were never visited."""
    unlisted = max(1, int(position.legal.sum()) - len(priors))
    prior = with_floor(position, priors, (1 - sum(priors.values())) / unlisted)
    share = with_floor(position, visits, 0) / max(1, sum(visits.values()))
    return np.log(share + _PRIOR_WEIGHT * np.maximum(prior, _LEAST_PRIOR), dtype=np.float32)
