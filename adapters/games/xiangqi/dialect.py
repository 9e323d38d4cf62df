"""Xiangqi in UCI and UCCI."""

from collections.abc import Collection
from typing import Any

from adapters.games.dialect import Dialect
from adapters.games.xiangqi.history import XiangqiHistory

_RECALLED_PLIES = 60


class _XiangqiDialect(Dialect):
    def recent(self, history: Any, declared: Collection[str]) -> XiangqiHistory:
        """From the last capture on."""
        positions = list(history.positions())
        first = history.ply - min(positions[-1].quiet_plies, history.ply, _RECALLED_PLIES)
        return XiangqiHistory(positions[first].fen, history.moves[first:])


DIALECT = _XiangqiDialect(
    XiangqiHistory(), ("Xiangqi",), ("xiangqi",), "e0e1", greetings=("uci", "ucci"), shifts=(0, 1)
)
