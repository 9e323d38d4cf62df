"""Moves as people write them: in WXF, in Chinese, or by their points as in ICCS."""

import re
import unicodedata
from collections.abc import Iterable

from adapters.games.xiangqi.board import INDEX, Move

CHINESE_MEN = "帅帥将將仕士相象马馬傌车車俥炮砲包兵卒"
_NUMERALS = "一二三四五六七八九"
_TO_WXF = str.maketrans(f"{CHINESE_MEN}{_NUMERALS}进進退平前后後中.BN", "KKKKAAEEHHHRRRCCCPP123456789++-=+--==EH")
_BY_POINTS = re.compile(r"([A-I][0-9])-?([A-I][0-9])")
WXF = r"(?:[KAEHRCP][1-9]|[-+=1-5][HRCP]|[-+=1-5][1-9])[-+=][1-9]"


def wxf(cells: str, move: Move) -> str:
    return _names(cells, move)[0]


def matches(cells: str, text: str, legal: Iterable[Move]) -> list[Move] | None:
    """The legal moves that the text may mean. None if it is no move at all."""
    word = unicodedata.normalize("NFKC", text).strip().upper().rstrip("!?#+")
    if points := _BY_POINTS.fullmatch(word):
        return [move for move in legal if move == (INDEX[points[1].lower()], INDEX[points[2].lower()])]
    if not re.fullmatch(r"[-+=1-9KAEHRCP]{2,3}[-+=][1-9]", word := word.translate(_TO_WXF)):
        return None
    return [move for move in legal if word in _names(cells, move)]


def as_chinese(name: str, red: bool, *, traditional: bool) -> str:
    """From WXF. Red counts in numerals, and Black in wide digits."""
    men = ("帥仕相馬車炮兵", "將士象馬車炮卒") if traditional else ("帅仕相马车炮兵", "将士象马车炮卒")
    digits = _NUMERALS if red else "".join(chr(ord("\uff11") + number) for number in range(9))
    letters = dict(zip("KAEHRCP123456789", men[not red] + digits, strict=True))
    places = dict(zip("+=-12345", f"前中{'後' if traditional else '后'}{_NUMERALS[:5]}", strict=True))
    way = {"+": "進" if traditional else "进", "=": "平", "-": "退"}[name[2]]
    return f"{places.get(name[0]) or letters[name[0]]}{letters[name[1]]}{way}{letters[name[3]]}"


def _names(cells: str, move: Move) -> list[str]:
    """Every way to write it, the usual one first. Each side counts the files from its own right."""
    man = cells[move[0]]
    if man.islower():
        cells, move = cells[::-1], (89 - move[0], 89 - move[1])
    (row, column), (to_row, to_column) = divmod(move[0], 9), divmod(move[1], 9)
    letter, file = man.upper().translate(_TO_WXF), str(9 - column)
    way = "=" if row == to_row else "+" if to_row < row else "-"
    action = f"{way}{abs(row - to_row) if column == to_column else 9 - to_column}"
    plain, count = letter + file + action, cells[column::9].count(man)
    if count == 1:
        return [plain]
    order = cells[column::9][:row].count(man)
    marks = [*{2: "+-", 3: "+=-"}.get(count, "")[order : order + 1], str(order + 1), *"+" * (order == 0)]
    marked = [form + action for mark in marks for form in (mark + letter, mark + file, mark + letter + file)]
    marked += [letter + marks[0] + action] * (count < 4)
    if letter in "AE":  # The direction tells them apart.
        return [plain, *marked]
    is_one_of_two_files = sum(cells[other::9].count(man) > 1 for other in range(9)) > 1
    return [*marked[is_one_of_two_files:], *marked[:1], plain]
