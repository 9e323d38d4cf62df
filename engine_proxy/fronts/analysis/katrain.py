"""KaTrain's territory view. It shows the partial results of a continuous analysis, and keeps only the final one."""

import json

from engine_proxy.fronts.analysis.messages import Asking, Result, situation
from engine_proxy.fronts.automatic import TopMove
from engine_proxy.fronts.session import Session
from engine_proxy.render.selection import strength
from engine_proxy.service.jobs import Answer
from explain.evidence import NOTABLE
from explain.explanation import Explanation

_CONTINUOUS_VISITS = 10_000_000
_PLAYED_PRIORITIES = range(1000, 10_000)
_NOTHING = 0.001
"""KaTrain cannot draw a 0 under a black stone."""


def is_continuous(asking: Asking) -> bool:
    return asking.max_visits >= _CONTINUOUS_VISITS and len(asking.turns) == 1


def is_on_screen(asking: Asking) -> bool:
    """Stepping through a game sends nothing, but playing a move does."""
    return is_continuous(asking) or (asking.priority in _PLAYED_PRIORITIES and len(asking.turns) == 1)


def game_number(asking: Asking) -> int:
    """Every priority goes up by one with each game that is opened."""
    return asking.priority % 100


def is_counted(asking: Asking) -> bool:
    """After a pass, the ownership may become the game's result."""
    return any(point.lower() == "pass" for _, point in asking.moves[: asking.turns[0]][-1:])


class Overlay:
    """The map of one continuous analysis."""

    def __init__(self, session: Session, asking: Asking, point_of_view: str | None) -> None:
        self.asking, self._session, self._point_of_view = asking, session, point_of_view
        self._map: Explanation | None = None
        self._has_failed = False
        self._explained: str | None = None
        self._top = TopMove()

    def redrawn(self, result: Result, line: bytes) -> bytes:
        """Blank until the map comes, since real ownership would pass for one. If the map fails, it comes back."""
        self._follow(result)
        fields = json.loads(line)
        if self._has_failed or "ownership" not in fields:
            return line
        shades = _shades(self._map) if self._map else [_NOTHING] * len(fields["ownership"])
        return json.dumps(fields | {"ownership": shades}, separators=(",", ":")).encode() + b"\n"

    def _follow(self, result: Result) -> None:
        query, move = self._session.overlay, result.top_move
        has_settled = self._top.has_settled_on(move) and self._map
        if query and move not in (None, self._explained) and (has_settled or not self._explained):
            self._explained, asked = move, situation(self.asking, result, self._point_of_view)
            task = self._session.task(query, asked, game_number(self.asking), drawn=True)
            task.on_map, task.on_end = self._on_map, self._on_end
            self._session.automatic.want(task)

    def _on_map(self, answer: Answer) -> None:
        self._map = answer.explanation

    def _on_end(self, failure: str | None) -> None:
        if failure:
            self._has_failed = True
            self._session.outlets.warn(f"error: {failure}")  # KaTrain shows a line with that word.


def _shades(explanation: Explanation) -> list[float]:
    """A stone is marked only by the other colour's sign. Empty points are dark if they must stay so, else light."""
    shades = []
    for point, content in (cell for row in explanation.rows() for cell in row):
        if strength(explanation, point) >= NOTABLE:
            is_light = content == "X" or explanation.role(point) == "threat"
            shades.append(strength(explanation, point) * (-1 if is_light else 1))
        else:
            shades.append(-_NOTHING if content == "O" else _NOTHING)
    return shades
