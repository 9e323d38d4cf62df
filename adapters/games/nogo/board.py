"""Who may play where, and how each move would change that, in compiled code."""

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import BLACK, BOTH, EDGE, EMPTY, WHITE, Stones, count_beside, label_chains, load, walk
from adapters.support.compiled import Struct, helper, kernel


@helper
def players(board: Struct, point: int) -> int:
    """BLACK, WHITE, BOTH or neither: those who may play there."""
    if board.cells[point] != EMPTY:
        return 0
    breathing, barred = BOTH if count_beside(board, point, EMPTY) else 0, 0
    for side in range(4):
        other = board.neighbours[point, side]
        colour = board.cells[other]
        if colour != EMPTY and colour != EDGE:
            if walk(board, other, 2) == 2:
                breathing |= colour
            else:
                barred |= BOTH - colour
    return breathing & ~barred


@kernel
def mark_players(board: Struct, stones: Stones, found: Stones) -> None:
    for row in range(len(stones)):
        load(board, stones[row])
        for point in range(board.size):
            found[row, point] = players(board, point)


@helper
def _losses(board: Struct, point: int, colour: int, before: Stones, suspects: NDArray[np.int64]) -> tuple[int, int]:
    """How many other points a move costs its player and the opponent. Only last liberties and neighbours can change."""
    board.cells[point], count = colour, 0
    for side in range(5):
        other = point if side == 4 else board.neighbours[point, side]
        if board.cells[other] != EMPTY:
            if board.cells[other] == EDGE or walk(board, other, 2) == 2:
                continue
            other = board.liberties[0]
        suspects[count] = other
        count += 1
        for earlier in range(count - 1):
            if suspects[earlier] == other:
                count -= 1
                break
    own = enemy = 0
    for number in range(count):
        lost = before[suspects[number]] & (BOTH - players(board, suspects[number]))
        own += (lost & colour) != 0
        enemy += (lost & (BOTH - colour)) != 0
    board.cells[point] = EMPTY
    return own, enemy


@kernel
def fill_planes(
    board: Struct, stones: Stones, movers: Stones, allowed: Stones, planes: Stones, suspects: NDArray[np.int64]
) -> None:
    """A network's inputs. After the first plane, the mover has eleven and then the opponent."""
    for row in range(len(stones)):
        load(board, stones[row])
        label_chains(board)
        for point in range(board.size):
            planes[row, 0, point] = 1
            for colour in range(BLACK, WHITE + 1):
                first = 1 if colour == movers[row] else 12
                if board.cells[point] == colour:
                    planes[row, first, point] = 1
                    if board.liberty_count[point] <= 3:
                        planes[row, first + board.liberty_count[point], point] = 1
                elif allowed[row, point] & colour:
                    planes[row, first + 4, point] = 1
                    planes[row, first + 5, point] = allowed[row, point] == colour
                    own, enemy = _losses(board, point, colour, allowed[row], suspects)
                    for least in range(min(own, 2)):
                        planes[row, first + 6 + least, point] = 1
                    for least in range(min(enemy, 3)):
                        planes[row, first + 8 + least, point] = 1
