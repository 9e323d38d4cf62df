"""A position as a user's Python code sees it."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from adapters.games.game import game_named
from explain.errors import InputError
from explain.explanation import point_names
from explain.position import Position


class Board:
    """It never changes: `after` and `edited` give new ones."""

    def __init__(self, position: Position) -> None:
        self.position = position
        """For this package's own use."""
        self.game = position.game
        self.to_move = position.mover

    @cached_property
    def moves(self) -> list[str]:
        """The legal moves, as the game's protocol writes them."""
        return list(map(self.position.move_name, np.flatnonzero(self.position.legal).tolist()))

    @cached_property
    def details(self) -> dict[str, Any]:
        """The `position` of a record: with `fen` in chess, and with the komi and rules in Go."""
        return self.position.describe()

    @property
    def rows(self) -> list[str]:
        """Top row first: `.` for an empty point, `X` and `O` for black and white stones, FEN's letters for pieces."""
        return list(self.details["board"])

    @cached_property
    def points(self) -> dict[str, str]:
        """What stands on each, in the order and the letters of `rows`."""
        return dict(zip(point_names(self.details), "".join(self.rows), strict=True))

    def after(self, move: str) -> "Board":
        return Board(self.position.play(self.position.parse_move(move)))

    def edited(self, changes: Mapping[str, str]) -> "Board":
        """With other contents on some points. Nothing is captured. Raises InputError if no agent could be asked."""
        editor, width = game_named(self.game).editor, len(self.details["columns"])
        for point, man in changes.items():
            if point not in self.points or (man != "." and man not in editor.men()):
                raise InputError(f"{man!r:.20} cannot be put on {point!r:.20} in this game")
        cells = "".join({**self.points, **changes}.values())
        rows = [cells[start : start + width] for start in range(0, len(cells), width)]
        return Board(editor.position(self.details | {"board": rows}))

    def without(self, *points: str) -> "Board":
        return self.edited(dict.fromkeys(points, "."))

    def __repr__(self) -> str:
        return "\n".join([f"<Board of {self.game}, {self.to_move} to move>", *self.rows])
