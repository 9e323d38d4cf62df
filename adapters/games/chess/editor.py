"""Sets up a chessboard."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import chess

from adapters.games.chess.history import ChessHistory
from adapters.games.chess.validity import side_name
from adapters.games.editor import Editor


class ChessEditor(Editor):
    def men(self) -> dict[str, str]:
        pieces = map(chess.Piece.from_symbol, "KQRBNPkqrbnp")
        return {
            each.symbol(): f"{side_name(each.color).lower()} {chess.piece_name(each.piece_type)}" for each in pieces
        }

    def history(self, position: Mapping[str, Any]) -> ChessHistory:
        """Rights to castle and to take en passant that the board does not bear out are dropped as it is read."""
        return replace(cast(ChessHistory, super().history(position)), chess960=position["chess960"])


EDITOR = ChessEditor(ChessHistory())
