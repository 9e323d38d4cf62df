"""Who owns each point if play stops now, with Benson's test for chains that cannot be killed."""

import numpy as np

from adapters.games.go.board import BLACK, CELLS, EDGE, EMPTY, NOWHERE, WHITE
from adapters.support.compiled import Scratch, Struct, helper

SCRATCH = Scratch(
    np.dtype(
        [
            ("owner", np.uint8, CELLS),
            ("queue", np.uint16, CELLS),
            # For each point, its region: a connected set of points without stones of the colour under test.
            ("region", np.uint16, CELLS),
            # For each region.
            ("vital_to", np.uint16, (CELLS, 4)),
            ("inner_points", np.int64, CELLS),
            ("invaded", np.uint8, CELLS),
            ("secure", np.uint8, CELLS),
            # For each chain.
            ("eyes", np.int64, CELLS),
        ],
        align=True,
    )
)


@helper
def _flood_region(board: Struct, area: Struct, start: int, region: int, colour: int, suicide: bool) -> None:
    """Labels a region, and finds the chains that touch all its points where the enemy could ever have to play."""
    area.region[start] = region
    area.queue[0] = start
    done, size, inner, vital, invaded = 0, 1, 0, -1, False
    while done < size:
        point = area.queue[done]
        done += 1
        touches = False
        for side in range(4):
            other = board.neighbours[point, side]
            if board.cells[other] == colour:
                touches = True
            elif area.region[other] == NOWHERE:
                area.region[other] = region
                area.queue[size] = other
                size += 1
        inner += not touches
        invaded |= board.cells[point] != EMPTY
        if vital != 0 and (suicide or board.cells[point] == EMPTY):
            vital = _keep_touching(board, area, point, region, colour, vital)
    for slot in range(vital if vital > 0 else 0, 4):
        area.vital_to[region, slot] = NOWHERE
    area.inner_points[region], area.invaded[region], area.secure[region] = inner, invaded, True


@helper
def _keep_touching(board: Struct, area: Struct, point: int, region: int, colour: int, count: int) -> int:
    """Keeps those of a region's `count` chains that touch the point; -1 stands for all chains. Returns how many."""
    kept = 0
    for side in range(4):
        other = board.neighbours[point, side]
        if board.cells[other] != colour:
            continue
        chain, slot = board.chain[other], 0
        while slot < (kept if count < 0 else count) and area.vital_to[region, slot] != chain:
            slot += 1
        if kept <= slot and (count < 0 or slot < count):
            area.vital_to[region, slot] = area.vital_to[region, kept]
            area.vital_to[region, kept] = chain
            kept += 1
    return kept


@helper
def _discard_mortal_chains(board: Struct, area: Struct, regions: int, colour: int) -> None:
    """Leaves two or more `eyes` only to pass-alive chains, and `secure` only the regions that they alone border."""
    changed = True
    while changed:
        for point in range(board.size):
            area.eyes[point] = 0
        vital = 0
        for region in range(regions):
            if area.secure[region]:
                for slot in range(4):
                    area.eyes[area.vital_to[region, slot]] += 1
                vital += area.vital_to[region, 0] != NOWHERE
        if vital < 2:
            for region in range(regions):
                area.secure[region] = False
            return
        changed = False
        for point in range(board.size):
            if board.cells[point] == colour and area.eyes[board.chain[point]] < 2:
                for side in range(4):
                    other = board.neighbours[point, side]
                    if other != NOWHERE and board.cells[other] != colour:
                        changed |= area.secure[area.region[other]] != 0
                        area.secure[area.region[other]] = False


@helper
def _claim(board: Struct, area: Struct, colour: int, suicide: bool) -> None:
    stones = 0
    for point in range(board.size):
        area.region[point] = NOWHERE
        stones += board.cells[point] == colour
    if stones == 0:
        return
    regions = 0
    for point in range(board.size):
        if board.cells[point] != colour and area.region[point] == NOWHERE:
            _flood_region(board, area, point, regions, colour, suicide)
            regions += 1
    _discard_mortal_chains(board, area, regions, colour)
    for point in range(board.size):
        region = area.region[point]
        if region == NOWHERE:
            certain, likely = area.eyes[board.chain[point]] >= 2, True
        else:
            likely = not area.invaded[region]
            certain = area.secure[region] != 0 and (likely or area.inner_points[region] <= 1)
        if certain or (likely and area.owner[point] == EMPTY):
            area.owner[point] = colour


@helper
def _drop_unsettled(board: Struct, area: Struct) -> None:
    """Takes the territory from each zone of one owner that has a stone in atari or touches a neutral point."""
    size = 0
    for point in range(board.size):
        owner = area.owner[point]
        unsettled = owner != EMPTY and board.cells[point] == owner and board.liberty_count[point] == 1
        for side in range(4):
            unsettled |= owner != EMPTY and area.owner[board.neighbours[point, side]] == EMPTY
        area.region[point] = unsettled
        if unsettled:
            area.queue[size] = point
            size += 1
    done = 0
    while done < size:
        point = area.queue[done]
        done += 1
        for side in range(4):
            other = board.neighbours[point, side]
            if area.owner[other] == area.owner[point] and not area.region[other]:
                area.region[other] = True
                area.queue[size] = other
                size += 1
        if board.cells[point] != area.owner[point]:
            area.owner[point] = EMPTY


@helper
def find_owners(board: Struct, area: Struct, suicide: bool, taxed: bool) -> None:
    """Fills `area.owner`. The board's chains must be labelled."""
    for point in range(board.size):
        area.owner[point] = EMPTY
    area.owner[NOWHERE] = EDGE
    area.region[NOWHERE] = 0  # No flood leaves the board.
    for colour in range(BLACK, WHITE + 1):
        _claim(board, area, colour, suicide)
    if taxed:
        _drop_unsettled(board, area)
