"""Sets up a Xiangqi board."""

from adapters.games.editor import Editor
from adapters.games.xiangqi.board import man_name
from adapters.games.xiangqi.history import XiangqiHistory


class XiangqiEditor(Editor):
    def men(self) -> dict[str, str]:
        return {man: man_name(man) for man in "KABNRCPkabnrcp"}


EDITOR = XiangqiEditor(XiangqiHistory())
