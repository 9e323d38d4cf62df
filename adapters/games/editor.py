"""Sets up any board: one that a record describes, or one that a player has changed at will."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from adapters.games.dialect import FenHistory
from adapters.records.history import History
from explain.errors import InputError
from explain.position import Position


class Editor:
    """The defaults suit a game whose positions are FENs. Positions come as `Position.describe` gives them."""

    kings = "Kk"
    """The men that never leave the board."""

    def __init__(self, start: History) -> None:
        self.start = start

    def men(self) -> dict[str, str]:
        """All that can stand on a point, with its name."""
        symbols = sorted({*"".join(self.start.position().describe()["board"])} - {"."})
        return {symbol: f"{'white' if symbol.isupper() else 'black'} {symbol.upper()}" for symbol in symbols}

    def history(self, position: Mapping[str, Any]) -> History:
        """A game that starts from `board` and `to_move`. It keeps whatever else of the position still can hold."""
        if not isinstance(self.start, FenHistory):
            raise InputError(f"a board of {self.start.game} cannot be set up")
        board = re.sub(r"\.+", lambda gap: str(len(gap[0])), "/".join(position["board"]))
        rest = position.get("fen", self.start.fen).split()[2:]
        return replace(self.start, fen=" ".join([board, position["to_move"][0], *rest]))

    def replayed(self, position: Mapping[str, Any]) -> History:
        """As `history`, with whatever move it takes to bring back a ban that the position has."""
        return self.history(position)

    def position(self, position: Mapping[str, Any]) -> Position:
        return self.replayed(position).position()

    def beginning(self, position: Mapping[str, Any]) -> History:
        """The usual start of a game in which the position may have come up."""
        return self.start
