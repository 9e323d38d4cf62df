"""The players and the occasion that a human-style network is told to imitate."""

import math
import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from adapters.agents.networks.katago.model import METADATA
from adapters.agents.networks.layers import Floats
from explain.errors import EvaluatorError

_RANKS = {f"{10 - number}d" if number < 10 else f"{number - 9}k": number for number in range(1, 30)}
_PRO_YEARS = range(1800, 2024)
_KGS, _GOGOD, _GO4GO = 2, 5, 6
_UNKNOWN_CLOCK, _BYO_YOMI = 0, 4
_EXAMPLES = "rank_20k to rank_9d, rank_5k_2d, preaz_20k to preaz_9d, or proyear_1800 to proyear_2023"


class _Occasion(NamedTuple):
    black_rank: int
    white_rank: int
    day: date
    source: int
    unrated: float = 0
    clock: int = _UNKNOWN_CLOCK
    main_seconds: int = 0
    period_seconds: int = 0
    periods: int = 0


@lru_cache(maxsize=16)
def metadata(profile: str | None, mover: str, points: int) -> Floats:
    game = _occasion(profile)
    ranks = (game.black_rank, game.white_rank)[:: 1 if mover == "black" else -1]
    values = np.zeros(METADATA, np.float32)
    values[:2] = 1  # Both players are human.
    values[6 : 6 + ranks[0]] = values[40 : 40 + ranks[1]] = 1
    values[74] = game.unrated
    values[75 + game.clock] = values[151 + game.source] = 1
    values[82:87] = (
        0.4 * (math.log(game.main_seconds + 60) - 6.5),
        0.3 * (math.log(game.period_seconds + 1) - 3),
        0.5 * (math.log(game.periods + 2) - 1.5),
        0.25 * (math.log(2) - 1.5),
        0.5 * math.log(points / 361),
    )
    angles = 2 * math.pi * (game.day - date(1970, 1, 1)).days / (7 * 80000 ** (np.arange(32) / 31))
    values[87:151:2], values[88:151:2] = np.cos(angles), np.sin(angles)
    return values


def check_profile(profile: str | None) -> None:
    _occasion(profile)


def _occasion(profile: str | None) -> _Occasion:
    if profile is None:
        raise EvaluatorError(f"a human-style network needs a profile: {_EXAMPLES}")
    era, *ranks = profile.split("_")
    if era in ("rank", "preaz") and len(ranks) in (1, 2) and all(rank in _RANKS for rank in ranks):
        day = date(2020, 3, 1) if era == "rank" else date(2016, 9, 1)
        return _Occasion(_RANKS[ranks[0]], _RANKS[ranks[-1]], day, _KGS, 0.5, _BYO_YOMI, 1200, 30, 5)
    if (match := re.fullmatch(r"proyear_([0-9]{4})", profile)) and (year := int(match[1])) in _PRO_YEARS:
        return _Occasion(1, 1, date(year, 6, 1), _GOGOD if year <= 2020 else _GO4GO)
    raise EvaluatorError(f"unknown profile {profile[:40]!r}; the known ones are {_EXAMPLES}")
