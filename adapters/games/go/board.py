"""Stones, chains and captures, in compiled code. Points are numbered as in `coordinates`."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.coordinates import MAX_SIZE
from adapters.support.compiled import Scratch, Struct, helper, kernel

EMPTY, BLACK, WHITE, EDGE = range(4)
BOTH = BLACK + WHITE
"""A colour's opponent is `BOTH - colour`."""
NOWHERE = MAX_SIZE * MAX_SIZE
"""The neighbour of every point on the edge, and the ko point when there is none."""
CELLS = NOWHERE + 1
ALL_LIBERTIES = CELLS

Stones = NDArray[np.uint8]

_LAYOUT = np.dtype(
    [
        ("width", np.int64),
        ("size", np.int64),
        ("ko", np.int64),
        ("neighbours", np.uint16, (CELLS, 4)),
        ("cells", np.uint8, CELLS),
        # What the latest `walk` found. A point was met by it if `seen` holds its `stamp`.
        ("stamp", np.int64),
        ("seen", np.int64, CELLS),
        ("stones", np.int64, CELLS),
        ("stone_count", np.int64),
        ("liberties", np.int64, CELLS),
        # What `undo` restores. The longest ladder places 1.5 stones a point, and each is captured at most once.
        ("changes", np.int64),
        ("changed_point", np.int64, 6 * CELLS),
        ("changed_from", np.uint8, 6 * CELLS),
        # What `label_chains` found for each stone. A chain is named by its first point.
        ("chain", np.uint16, CELLS),
        ("liberty_count", np.uint16, CELLS),
    ],
    align=True,
)
_SCRATCH = Scratch(_LAYOUT)


@cache
def neighbours(width: int, height: int) -> NDArray[np.uint16]:
    """The four neighbours of each point."""
    grid = np.pad(np.arange(width * height, dtype=np.uint16).reshape(height, width), 1, constant_values=NOWHERE)
    return np.stack([grid[:-2, 1:-1], grid[1:-1, :-2], grid[1:-1, 2:], grid[2:, 1:-1]], axis=-1).reshape(-1, 4)


def workspace(width: int, height: int) -> Struct:
    """This thread's board, set to the given size."""
    board = _SCRATCH.record
    if board["width"] != width or board["size"] != width * height:
        board["width"], board["size"] = width, width * height
        board["neighbours"][: width * height] = neighbours(width, height)
        board["cells"][NOWHERE] = EDGE
    return board


def as_array(stones: bytes) -> Stones:
    return np.frombuffer(stones, np.uint8)


@helper
def load(board: Struct, stones: Stones) -> None:
    for point in range(board.size):
        board.cells[point] = stones[point]
    board.changes = 0
    board.ko = NOWHERE


@helper
def walk(board: Struct, start: int, enough: int) -> int:
    """Lists a chain's stones and liberties and counts the latter, stopping once it has found `enough` of them."""
    board.stamp += 1
    stamp, colour = board.stamp, board.cells[start]
    board.seen[start] = stamp
    board.stones[0] = start
    done, stones, liberties = 0, 1, 0
    while done < stones:
        stone = board.stones[done]
        done += 1
        for side in range(4):
            point = board.neighbours[stone, side]
            if board.seen[point] != stamp:
                board.seen[point] = stamp
                if board.cells[point] == colour:
                    board.stones[stones] = point
                    stones += 1
                elif board.cells[point] == EMPTY:
                    board.liberties[liberties] = point
                    liberties += 1
                    if liberties == enough:
                        return liberties
    board.stone_count = stones
    return liberties


@helper
def count_beside(board: Struct, point: int, content: int) -> int:
    count = 0
    for side in range(4):
        count += board.cells[board.neighbours[point, side]] == content
    return count


@helper
def _put(board: Struct, point: int, content: int) -> None:
    board.changed_point[board.changes] = point
    board.changed_from[board.changes] = board.cells[point]
    board.changes += 1
    board.cells[point] = content


@helper
def _capture(board: Struct, point: int) -> int:
    """Removes the chain if it has no liberty, and returns how many stones went."""
    if walk(board, point, 1):
        return 0
    for number in range(board.stone_count):
        _put(board, board.stones[number], EMPTY)
    return int(board.stone_count)


@helper
def play(board: Struct, point: int, colour: int) -> int:
    """Plays on an empty point. Returns the number of stones captured, or minus the number lost by suicide."""
    _put(board, point, colour)
    board.ko = NOWHERE
    captured, last = 0, NOWHERE
    for side in range(4):
        other = board.neighbours[point, side]
        if board.cells[other] == BOTH - colour:
            count = _capture(board, other)
            if count:
                captured, last = captured + count, other
    if captured == 0:
        return -_capture(board, point)
    if captured == 1 and count_beside(board, point, colour) == 0 and count_beside(board, point, EMPTY) == 1:
        board.ko = last
    return captured


@helper
def undo(board: Struct, changes: int) -> None:
    """Restores the stones to when `board.changes` had this value."""
    while board.changes > changes:
        board.changes -= 1
        board.cells[board.changed_point[board.changes]] = board.changed_from[board.changes]


@helper
def label_chains(board: Struct) -> None:
    for point in range(board.size):
        board.chain[point] = NOWHERE
    for point in range(board.size):
        if board.cells[point] != EMPTY and board.chain[point] == NOWHERE:
            liberties = walk(board, point, ALL_LIBERTIES)
            for number in range(board.stone_count):
                board.chain[board.stones[number]] = point
                board.liberty_count[board.stones[number]] = liberties


@kernel
def play_each(
    board: Struct, stones: Stones, points: NDArray[np.int64], colour: int, results: Stones, captures: NDArray[np.int64]
) -> int:
    """For each point on its own: plays there, or removes the stone that is there. Returns the last ko point."""
    load(board, stones)
    for row in range(len(points)):
        point = points[row]
        captures[row] = 0
        if board.cells[point] == EMPTY:
            captures[row] = play(board, point, colour)
        else:
            _put(board, point, EMPTY)
        for other in range(board.size):
            results[row, other] = board.cells[other]
        undo(board, 0)
    return int(board.ko)


@kernel
def mark_playable(board: Struct, stones: Stones, colour: int, suicide: bool, playable: NDArray[np.bool_]) -> None:
    """For each row of stones, marks the points on which the colour may play, ko aside."""
    for row in range(len(stones)):
        load(board, stones[row])
        for point in range(board.size):
            playable[row, point] = board.cells[point] == EMPTY
            if playable[row, point] & (count_beside(board, point, EMPTY) == 0):
                captured = play(board, point, colour)
                playable[row, point] = captured >= 0 or (suicide and captured < -1)
                undo(board, 0)


@kernel
def find_chains(board: Struct, stones: Stones) -> None:
    load(board, stones)
    label_chains(board)
