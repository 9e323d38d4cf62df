"""Sets up a Go board."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, cast

from adapters.games.editor import Editor
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import Rules
from adapters.games.go.steps import Move, Setup
from explain.errors import InputError


class GoEditor(Editor):
    def men(self) -> dict[str, str]:
        return {"X": "black stone", "O": "white stone"}

    def history(self, position: Mapping[str, Any]) -> GoHistory:
        """The komi makes up for the prisoners and the handicap, which a bare board does not show."""
        history = replace(self.beginning(position), steps=(self.stones(position),), to_move=position["to_move"])
        return replace(history, komi=history.komi + position["bonus"] - history.position().terms.bonus)

    def replayed(self, position: Mapping[str, Any]) -> GoHistory:
        """A ko ban comes back by playing the capture that caused it, if its stones still stand."""
        plain = self.history(position)
        if not position.get("ko"):
            return plain
        now = plain.position()
        with suppress(InputError, ValueError):
            retaken = now.play(now.parse_move(position["ko"]))
            (capture,) = (point for point, stone in enumerate(now.stones) if stone and not retaken.stones[point])
            steps = self.stones(retaken.describe()), Move(retaken.mover, capture)
            if (built := replace(plain, steps=steps).position()).stones == now.stones:
                return replace(plain, steps=steps, komi=plain.komi + now.terms.bonus - built.terms.bonus)
        return plain

    def stones(self, position: Mapping[str, Any]) -> Setup:
        cells = "".join(position["board"])
        return Setup(*(tuple(index for index, cell in enumerate(cells) if cell == man) for man in "XO"))

    def beginning(self, position: Mapping[str, Any]) -> GoHistory:
        rows, rules = position["board"], Rules(**position["rules"])
        usual = cast(GoHistory, self.start)
        return replace(usual, width=len(rows[0]), height=len(rows), komi=position["komi"], rules=rules)


EDITOR = GoEditor(GoHistory())
