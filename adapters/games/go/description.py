"""A position as JSON values."""

from typing import Any

import msgspec

from adapters.games.go.board import BLACK, EMPTY, NOWHERE, WHITE
from adapters.games.go.coordinates import COLUMNS, move_index, move_names
from adapters.games.go.history import Colour
from adapters.games.go.rules import Rules
from adapters.games.go.state import Terms
from adapters.games.go.stones import Grid
from explain.errors import InputError

_SYMBOLS = {EMPTY: ".", BLACK: "X", WHITE: "O"}
_CONTENTS = {symbol: content for content, symbol in _SYMBOLS.items()}


class _Description(msgspec.Struct):
    board: list[str]
    to_move: Colour
    komi: float
    rules: dict[str, Any]
    columns: list[str] = []
    bonus: float = 0.0
    button: bool = False
    ko: str | None = None
    superko: list[str] = []


def write(terms: Terms, stones: bytes, ko: int, bans: tuple[int, ...]) -> dict[str, Any]:
    width, names = terms.grid.width, move_names(*terms.grid)
    symbols = stones.decode().translate(_SYMBOLS)
    described = _Description(
        board=[symbols[start : start + width] for start in range(0, len(symbols), width)],
        to_move=terms.mover,
        komi=terms.komi,
        rules=terms.rules._asdict(),
        columns=list(COLUMNS[:width]),
        bonus=terms.bonus,
        button=terms.button,
        ko=None if ko == NOWHERE else names[ko],
        superko=[names[ban] for ban in bans if ban != ko],
    )
    return msgspec.structs.asdict(described)


def read(values: dict[str, Any]) -> tuple[Terms, bytes, int, tuple[int, ...]]:
    """The inverse of `write`."""
    try:
        described = msgspec.convert(values, _Description)
        rules = msgspec.convert(list(Rules(**described.rules)), Rules)
    except (msgspec.ValidationError, TypeError) as error:
        raise InputError(f"the Go position is damaged: {error}") from error
    symbols = "".join(described.board)
    if len({len(row) for row in described.board}) != 1 or not set(symbols) <= set(_CONTENTS):
        raise InputError("the Go position is damaged: its board must be equally long rows of 'X', 'O' and '.'")
    grid = Grid(len(described.board[0]), len(described.board))
    stones = bytes(_CONTENTS[symbol] for symbol in symbols)

    def banned_point(name: str) -> int:
        point = move_index(name, *grid)
        if point == grid.size or stones[point] != EMPTY:
            raise InputError(f"the Go position is damaged: a ko bans {name}, which is not an empty point")
        return point

    ko = NOWHERE if described.ko is None else banned_point(described.ko)
    bans = tuple(sorted({ko, *map(banned_point, described.superko)} - {NOWHERE}))
    return Terms(grid, rules, described.komi, described.to_move, described.bonus, described.button), stones, ko, bans
