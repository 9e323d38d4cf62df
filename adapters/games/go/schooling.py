"""Go, as training sees it."""

import numpy as np

from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import RULE_SETS
from adapters.games.go.steps import Setup
from adapters.games.schooling import Schooling

_RULES = {"tromp-taylor": 0.4, "chinese": 0.3, "japanese": 0.25, "aga": 0.05}
_HANDICAP_SHARE, _ODD_KOMI_SHARE = 0.1, 0.3


class GoSchooling(Schooling):
    encoding = "katago"
    result_pattern = r"\bRE\s*\[\s*(?:(?P<black>B\+)|(?P<white>W\+)|(?P<draw>0|Draw|Jigo))"
    decided = 0.003

    def start(self, side: int, komi: float) -> GoPosition:
        return GoHistory(side, side, komi).position()

    def varied_start(self, side: int, random: np.random.Generator) -> GoPosition:
        rules = RULE_SETS[random.choice(list(_RULES), p=list(_RULES.values()))]
        if side >= 7 and random.random() < _HANDICAP_SHARE:
            edge = 3 if side >= 13 else 2
            lines = edge, side // 2, side - 1 - edge
            stars = [row * side + column for row in lines for column in lines]
            stones = Setup(black=tuple(random.choice(stars, random.integers(2, side // 3 + 1), replace=False).tolist()))
            return GoHistory(side, side, 0.5, rules, (stones,), "white").position()
        spread = 7 if random.random() < _ODD_KOMI_SHARE else 0.7
        return GoHistory(side, side, round(2 * random.normal(7, spread)) / 2, rules).position()

    def shortest_game(self, position: GoPosition) -> int:
        """Otherwise both sides learn that a pass may end the game in their favour, and soon do nothing else."""
        return position.terms.grid.size

    def longest_game(self, position: GoPosition) -> int:
        return 2 * position.terms.grid.size


SCHOOLING = GoSchooling()
