"""Chess in UCI, where an option switches Chess960 on."""

from collections.abc import Collection, Mapping
from itertools import takewhile
from typing import Any

from adapters.games.chess.history import ChessHistory
from adapters.games.dialect import Dialect, FenPosition
from explain.errors import InputError

_SHUFFLED = ("fischerandom", "chess960")


class _ChessDialect(Dialect):
    def history(self, fen: str, moves: tuple[str, ...], options: Mapping[str, str]) -> ChessHistory:
        return ChessHistory(
            fen, moves, options.get("uci_chess960") == "true" or options.get("uci_variant") in _SHUFFLED
        )

    def recent(self, history: Any, declared: Collection[str]) -> ChessHistory | None:
        """From the last capture, pawn move or null move on. Engines differ on null moves."""
        if history.chess960 and "uci_chess960" not in declared:
            return None
        count = min(history.ply, history.position().board.halfmove_clock)
        count = len(list(takewhile(lambda move: move != "0000", history.moves[::-1][:count])))
        first = history.ply - count
        return ChessHistory(history.at(first).position().fen, history.moves[first:], history.chess960)

    def fitted(self, position: Any, declared: Collection[str]) -> FenPosition:
        board = position.board
        if board.chess960 and "uci_chess960" not in declared and not board.has_chess960_castling_rights():
            return ChessHistory(position.fen).position()
        return super().fitted(position, declared)

    def options(self, position: Any, declared: Collection[str]) -> dict[str, str]:
        if position.board.chess960 and "uci_chess960" not in declared:
            raise InputError("Chess960")
        return {"UCI_Chess960": str(position.board.chess960).lower()}


DIALECT = _ChessDialect(ChessHistory(), ("chess", "Chess960"), ("chess", "standard", "normal", *_SHUFFLED), "g1h3")
