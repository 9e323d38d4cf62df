"""GTP's names for the points of a board. A point's index runs row by row from the top left; pass comes last."""

import re
from functools import cache

from explain.errors import InputError

COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
MAX_SIZE = len(COLUMNS)
PASS = "pass"


@cache
def move_names(width: int, height: int) -> tuple[str, ...]:
    return (*(f"{COLUMNS[x]}{height - y}" for y in range(height) for x in range(width)), PASS)


def move_index(text: str, width: int, height: int) -> int:
    if text.lower() == PASS:
        return width * height
    if match := re.fullmatch(r"([A-HJ-Z])([0-9]{1,3})", text.upper()):
        x, y = COLUMNS.index(match[1]), height - int(match[2])
        if x < width and 0 <= y < height:
            return y * width + x
    raise InputError(f"{text!r} is not a point of the {width}x{height} board")
