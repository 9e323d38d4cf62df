"""The input planes that follow from the stones alone, in compiled code."""

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.area import find_owners
from adapters.games.go.board import BOTH, EMPTY, Stones, label_chains, load
from adapters.games.go.ladders import mark_ladders
from adapters.support.compiled import Struct, kernel

Flags = NDArray[np.uint8]

ON_BOARD, OWN_STONES, ENEMY_STONES, ONE_LIBERTY = range(4)
BANNED = 6
LAST_MOVE = 9
LADDERED = 14
LADDERING = 17
OWN_AREA, ENEMY_AREA = 18, 19

NO_AREA, PLAIN_AREA, TAXED_AREA = range(3)


@kernel
def fill_planes(
    board: Struct, search: Struct, area: Struct, stones: Stones, facts: NDArray[np.int64], planes: Flags
) -> None:
    """`planes` is [board, plane, point] and starts as zeros.

    A board's facts are its ko point, its mover, its kind of area, and whether that area allows for suicide.
    """
    for row in range(len(stones)):
        ko, mover, area_kind, suicide = facts[row, 0], facts[row, 1], facts[row, 2], facts[row, 3] != 0
        load(board, stones[row])
        label_chains(board)
        for point in range(board.size):
            planes[row, ON_BOARD, point] = 1
            if board.cells[point] != EMPTY:
                planes[row, OWN_STONES if board.cells[point] == mover else ENEMY_STONES, point] = 1
                if board.liberty_count[point] <= 3:
                    planes[row, ONE_LIBERTY + board.liberty_count[point] - 1, point] = 1
        mark_ladders(board, search, ko, mover, planes[row, LADDERED], planes[row, LADDERING])
        if area_kind != NO_AREA:
            find_owners(board, area, suicide, area_kind == TAXED_AREA)
            for point in range(board.size):
                planes[row, OWN_AREA, point] = area.owner[point] == mover
                planes[row, ENEMY_AREA, point] = area.owner[point] == BOTH - mover
