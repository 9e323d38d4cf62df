"""A game of Go as a list of moves and set-ups."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from adapters.games.go.coordinates import move_index, move_names
from adapters.games.go.rules import Rules
from adapters.games.go.steps import Move, Setup
from explain.position import Colour, opponent

if TYPE_CHECKING:
    from adapters.games.go.position import GoPosition


@dataclass(frozen=True)
class GoHistory:
    width: int = 19
    height: int = 19
    komi: float = 7.5
    rules: Rules = Rules()  # noqa: RUF009
    steps: tuple[Move | Setup, ...] = ()
    to_move: Colour = "black"
    game = "go"
    is_scored = True
    """Whether the komi and the rules matter."""

    @property
    def ply(self) -> int:
        return len(self._moves())

    def stored(self) -> dict[str, Any]:
        board = {"width": self.width, "height": self.height, "komi": self.komi, "rules": self.rules._asdict()}
        return board | {"steps": [step._asdict() for step in self.steps], "to_move": self.to_move}

    @classmethod
    def from_stored(cls, values: dict[str, Any]) -> Self:
        steps = (Move(**s) if "colour" in s else Setup(**{k: tuple(v) for k, v in s.items()}) for s in values["steps"])
        return replace(cls(**values), rules=Rules(**values["rules"]), steps=tuple(steps))

    def at(self, ply: int) -> Self:
        moves = self._moves()
        if ply == len(moves):
            return self
        step, move = moves[ply]
        return replace(self, steps=self.steps[:step], to_move=move.colour)

    def move_at(self, ply: int) -> str:
        return move_names(self.width, self.height)[self._moves()[ply][1].point]

    def then(self, move: str, colour: Colour | None = None) -> Self:
        played = Move(colour or self.to_move, move_index(move, self.width, self.height))
        return replace(self, steps=(*self.steps, played), to_move=opponent(played.colour))

    def same_board(self, other: Self) -> bool:
        return (self.width, self.height, self.steps) == (other.width, other.height, other.steps)

    def position(self) -> "GoPosition":
        return _replayed(self)

    def positions(self) -> Iterator["GoPosition"]:
        from adapters.games.go.position import GoPosition  # Numba takes half a second to import.

        return GoPosition.along(self.width, self.height, self.rules, self.komi, self.steps, self.to_move)

    def _moves(self) -> list[tuple[int, Move]]:
        return [(number, step) for number, step in enumerate(self.steps) if isinstance(step, Move)]


@lru_cache(maxsize=2)
def _replayed(history: GoHistory) -> "GoPosition":
    """One explanation asks for its position several times."""
    return deque(history.positions(), maxlen=1)[0]
