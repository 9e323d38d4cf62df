"""Which chains are caught in a ladder, by the rules that KataGo's networks were trained with."""

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import ALL_LIBERTIES, BOTH, CELLS, EDGE, EMPTY, NOWHERE, count_beside, play, undo, walk
from adapters.support.compiled import Scratch, Struct, helper

_OPEN, _SAFE, _CAUGHT = range(3)
_MOVE_BUDGET = 25_000
_MAX_DEPTH = 2 * CELLS
_MAX_PENDING = 8 * CELLS
_WORTH_REMEMBERING = 60
"""Walks of a chain that take about as long as remembering a verdict."""

SCRATCH = Scratch(
    np.dtype(
        [
            # A stack of the moves still to try, and for each depth where its own begin and what to go back to.
            ("pending", np.int64),
            ("moves", np.int64, _MAX_PENDING + CELLS),
            ("first", np.int64, _MAX_DEPTH),
            ("changes", np.int64, _MAX_DEPTH),
            ("ko", np.int64, _MAX_DEPTH),
            ("chain", np.int64, CELLS),
            ("stamp", np.int64),
            ("examined", np.int64, CELLS),
            # For each chain, its latest verdict and what that rested on. Most edits leave a long ladder untouched.
            ("caught_by", np.uint16, (CELLS, 2)),
            ("setting", np.int64, CELLS),
            ("read_count", np.int64, CELLS),
            ("read_point", np.uint16, (CELLS, CELLS)),
            ("read_content", np.uint8, (CELLS, CELLS)),
        ],
        align=True,
    )
)


@helper
def _offer(search: Struct, first: int, move: int) -> None:
    for offered in range(first, search.pending):
        if search.moves[offered] == move:
            return
    search.moves[search.pending] = move
    search.pending += 1


@helper
def _offer_captures(board: Struct, search: Struct, first: int) -> None:
    """Offers the liberty of each chain in atari that touches the chain just walked, which it marks as examined."""
    count = board.stone_count
    attacker = BOTH - board.cells[board.stones[0]]
    search.stamp += 1
    for number in range(count):
        search.chain[number] = board.stones[number]
        search.examined[board.stones[number]] = search.stamp
    for number in range(count):
        for side in range(4):
            point = board.neighbours[search.chain[number], side]
            if board.cells[point] == attacker and search.examined[point] != search.stamp:
                search.examined[point] = search.stamp
                if count_beside(board, point, EMPTY) < 2 and walk(board, point, 2) == 1:
                    _offer(search, first, board.liberties[0])


@helper
def _defend(board: Struct, search: Struct, target: int) -> int:
    """Gives the verdict with the defender to move, or offers the moves that decide it."""
    if board.ko != NOWHERE or walk(board, target, 2) == 2:
        return _SAFE
    liberty, defender, first = board.liberties[0], board.cells[target], search.pending
    if count_beside(board, liberty, EMPTY) >= 3:
        return _SAFE
    _offer_captures(board, search, first)
    _offer(search, first, liberty)
    # KataGo takes the last move of this list for the liberty, even if the liberty came earlier as a capture.
    liberty = search.moves[search.pending - 1]
    search.moves[search.pending - 1], search.moves[first] = search.moves[first], liberty  # Captures are tried first.
    room = count_beside(board, liberty, EMPTY)
    captures, at_least, at_most = 0, room, room
    for side in range(4):
        point = board.neighbours[liberty, side]
        if board.cells[point] == BOTH - defender:
            captures += walk(board, point, 2) == 1
        elif board.cells[point] == defender and search.examined[point] != search.stamp:
            gained = walk(board, point, 4) - 1
            at_most += gained
            if gained > at_least:
                at_least = gained
    if captures + at_least >= 3:
        return _SAFE
    if captures == 0 and at_most <= 1 and search.pending == first + 1:
        return _CAUGHT
    return _OPEN


@helper
def _is_ko_mouth(board: Struct, liberty: int, defender: int) -> bool:
    """Whether the attacker could take a ko here, and the defender gains no third liberty by filling it."""
    if count_beside(board, liberty, defender) + count_beside(board, liberty, EDGE) < 4:
        return False
    capturable = 0
    for side in range(4):
        point = board.neighbours[liberty, side]
        if board.cells[point] == defender and walk(board, point, 2) == 1:
            capturable += board.stone_count
    if capturable != 1:
        return False
    board.cells[liberty] = defender
    liberties = walk(board, liberty, 3)
    board.cells[liberty] = EMPTY
    return liberties <= 2


@helper
def _attack(board: Struct, search: Struct, target: int) -> int:
    """Gives the verdict with the attacker to move, or offers the moves that decide it."""
    liberties = walk(board, target, 3)
    if liberties != 2:
        return _CAUGHT if liberties == 1 else _SAFE
    best, other, defender = board.liberties[0], board.liberties[1], board.cells[target]
    first = search.pending
    best_room, other_room = count_beside(board, best, EMPTY), count_beside(board, other, EMPTY)
    if other_room > best_room:
        best, other, best_room, other_room = other, best, other_room, best_room
    if best_room == 0 and _is_ko_mouth(board, best, defender) and _is_ko_mouth(board, other, defender):
        walk(board, target, ALL_LIBERTIES)
        _offer_captures(board, search, first)
        if search.pending == first:
            return _CAUGHT  # A double ko.
        search.pending = first
    apart = True
    for side in range(4):
        apart &= board.neighbours[best, side] != other
    if apart and other_room >= 3:
        return _SAFE
    if not apart or best_room < 3:
        _offer(search, first, other)
    _offer(search, first, best)
    return _OPEN


@helper
def _is_caught(board: Struct, search: Struct, target: int) -> bool:
    """Searches with the defender to move. Leaves the stones as they were, but not the ko point."""
    # A loop with its own stack, because Numba cannot cache recursive functions.
    board.ko = NOWHERE
    search.pending = 0
    defender, start = board.cells[target], board.changes
    depth, played, verdict, arrived = 0, 0, _OPEN, True
    while depth >= 0:
        defending = depth % 2 == 0
        if arrived:
            arrived = False
            search.first[depth], search.changes[depth], search.ko[depth] = search.pending, board.changes, board.ko
            if depth >= 3 * board.size // 2:
                verdict = _CAUGHT
            else:
                verdict = _defend(board, search, target) if defending else _attack(board, search, target)
        else:
            undo(board, search.changes[depth])
            board.ko = search.ko[depth]
            if verdict == (_CAUGHT if defending else _SAFE):
                verdict = _OPEN
        if verdict == _OPEN and search.pending == search.first[depth]:
            verdict = _CAUGHT if defending else _SAFE
        if verdict != _OPEN:
            search.pending = search.first[depth]
            depth -= 1
        elif played >= _MOVE_BUDGET or search.pending > _MAX_PENDING:
            undo(board, start)
            return False
        else:
            search.pending -= 1
            move = search.moves[search.pending]
            if move != board.ko and play(board, move, defender if defending else BOTH - defender) >= 0:
                depth, played, arrived = depth + 1, played + 1, True
    return verdict == _CAUGHT


@helper
def _judge(board: Struct, search: Struct, chain: int, ko: int) -> None:
    """Sets `caught_by` to those of the chain's liberties on which the attacker catches it."""
    setting = (ko * CELLS + board.width) * CELLS + board.size
    if search.setting[chain] == setting:
        unchanged = True
        for number in range(search.read_count[chain]):
            unchanged &= board.cells[search.read_point[chain, number]] == search.read_content[chain, number]
        if unchanged:
            return
    search.caught_by[chain, 0] = search.caught_by[chain, 1] = NOWHERE
    stamp, attacker = board.stamp, BOTH - board.cells[chain]
    in_atari = walk(board, chain, ALL_LIBERTIES) == 1
    first, second = board.liberties[0], board.liberties[1]
    for slot in range(1 if in_atari else 2):
        move = second if slot else first
        if (in_atari or (move != ko and play(board, move, attacker) >= 0)) and _is_caught(board, search, chain):
            search.caught_by[chain, slot] = move
        undo(board, 0)
    search.setting[chain] = 0
    if board.stamp - stamp >= _WORTH_REMEMBERING:
        search.setting[chain] = setting
        _note_reads(board, search, chain, stamp)


@helper
def _note_reads(board: Struct, search: Struct, chain: int, stamp: int) -> None:
    """A search looks no further than the neighbours of the points that its walks have met."""
    count = 0
    for point in range(board.size):
        read = board.seen[point] > stamp
        for side in range(4):
            other = board.neighbours[point, side]
            read |= other != NOWHERE and board.seen[other] > stamp
        if read:
            search.read_point[chain, count], search.read_content[chain, count] = point, board.cells[point]
            count += 1
    search.read_count[chain] = count


@helper
def mark_ladders(
    board: Struct, search: Struct, ko: int, mover: int, caught: NDArray[np.uint8], catching: NDArray[np.uint8]
) -> None:
    """Marks the stones that are caught, and the moves with which the mover catches a chain that has two liberties.

    The board's chains must be labelled.
    """
    for point in range(board.size):
        chain = board.chain[point]
        if chain == NOWHERE or board.liberty_count[point] > 2:
            continue
        if chain == point:
            _judge(board, search, point, ko)
        for slot in range(2):
            move = search.caught_by[chain, slot]
            if move != NOWHERE:
                caught[point] = 1
                if board.liberty_count[point] == 2 and board.cells[point] != mover:
                    catching[move] = 1
