"""A position of Xiangqi as the methods see it: with its edits and its tactics."""

from collections.abc import Iterable, Sequence

from adapters.games.xiangqi import edits, parts
from adapters.games.xiangqi.motifs import find_motifs
from adapters.games.xiangqi.state import MOVE_TABLE, State
from explain.position import Bearing, Edit, Lines, Mark, Motif


class XiangqiPosition(State):
    def edits(self, move: int) -> list[Edit]:
        return edits.Editor(self, [MOVE_TABLE[move]]).plain()

    def gentle_edits(self, move: int, versus: int | None = None) -> list[Edit]:
        return edits.Editor(self, [MOVE_TABLE[each] for each in (move, versus) if each is not None]).gentle()

    def group_edits(self, move: int) -> list[Edit]:
        return []

    def trace(self, line: Sequence[str]) -> Iterable[Mark]:
        return parts.trace(self, line)

    def motifs(self, move: int) -> list[Motif]:
        return find_motifs(self, MOVE_TABLE[move])

    def bearing(self, edit: Edit, lines: Lines) -> Bearing | None:
        return parts.bearing(self, edit, lines)
