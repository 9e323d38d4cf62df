"""Sets up a Go board."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from adapters.games.editor import Editor
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import Rules
from adapters.games.go.steps import Setup


class GoEditor(Editor):
    def men(self) -> dict[str, str]:
        return {"X": "black stone", "O": "white stone"}

    def history(self, position: Mapping[str, Any]) -> GoHistory:
        """The komi makes up for the prisoners and the handicap, which a bare board does not show."""
        history = replace(self.beginning(position), steps=(self.stones(position),), to_move=position["to_move"])
        return replace(history, komi=history.komi + position["bonus"] - history.position().terms.bonus)

    def stones(self, position: Mapping[str, Any]) -> Setup:
        cells = "".join(position["board"])
        return Setup(*(tuple(index for index, cell in enumerate(cells) if cell == man) for man in "XO"))

    def beginning(self, position: Mapping[str, Any]) -> GoHistory:
        rows, rules = position["board"], Rules(**position["rules"])
        usual = cast(GoHistory, self.start)
        return replace(usual, width=len(rows[0]), height=len(rows), komi=position["komi"], rules=rules)


EDITOR = GoEditor(GoHistory())
