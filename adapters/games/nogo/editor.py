"""Sets up a NoGo board."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from adapters.games.go.editor import GoEditor
from adapters.games.nogo.history import NoGoHistory


class NoGoEditor(GoEditor):
    def history(self, position: Mapping[str, Any]) -> NoGoHistory:
        return replace(self.beginning(position), steps=(self.stones(position),), to_move=position["to_move"])

    def beginning(self, position: Mapping[str, Any]) -> NoGoHistory:
        return NoGoHistory(len(position["board"][0]), len(position["board"]))


EDITOR = NoGoEditor(NoGoHistory())
