"""Go, as training sees it."""

from typing import TYPE_CHECKING, Any

import numpy as np

from adapters.agents.networks.family import BoardSize, Tensors
from adapters.agents.networks.katago import planes as plane
from adapters.agents.networks.symmetries import symmetries
from adapters.games.go.history import GoHistory, Setup
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import RULE_SETS
from adapters.games.schooling import Symmetries
from explain.evaluation import Result
from explain.explanation import EvaluatorInfo

if TYPE_CHECKING:
    from engine_proxy.builtin.training.student import Student

_PLANES = [*range(plane.BANNED + 1), plane.LADDERED, plane.LADDERING, plane.OWN_AREA, plane.ENEMY_AREA]
_GLOBALS = [*range(5, 12), 18]
"""The komi, the rules, and the komi's parity."""
_RULES = {"tromp-taylor": 0.4, "chinese": 0.3, "japanese": 0.25, "aga": 0.05}
_HANDICAP_SHARE, _ODD_KOMI_SHARE = 0.1, 0.3


class GoSubject:
    encoding = "katago"
    result_pattern = r"\bRE\s*\[\s*(?:(?P<black>B\+)|(?P<white>W\+)|(?P<draw>0|Draw|Jigo))"
    decided = 0.003

    def network(self, blocks: int, channels: int) -> "Student":
        from engine_proxy.builtin.training.convolutional import GoNetwork

        return GoNetwork(self, len(_PLANES), len(_GLOBALS), blocks, channels)

    def shown(self, inputs: Tensors) -> tuple[Any, Any]:
        return inputs["planes"][:, _PLANES], inputs["globals"][:, _GLOBALS]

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

    def lesson(self, result: Result, teacher: EvaluatorInfo) -> Result:
        return result._replace(values=result.values / np.float32(teacher.temperature))

    def symmetries(self, size: BoardSize) -> Symmetries:
        width, height = size
        points = np.array([turn(np.arange(width * height).reshape(height, width)).ravel() for turn in symmetries(size)])
        return Symmetries(points, np.pad(points, ((0, 0), (0, 1)), constant_values=width * height))

    def is_symmetric(self, position: GoPosition) -> bool:
        return True


SUBJECT = GoSubject()
