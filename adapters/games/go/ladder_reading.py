"""Ladders that reach across the board: which stones break them, and which of them bear on a move."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from adapters.games.go import board, ladders
from adapters.games.go.board import EMPTY, Stones, as_array, label_chains, load
from adapters.games.go.goban import Goban
from adapters.games.go.ladders import mark_ladders
from adapters.games.go.stones import CODES
from adapters.games.go.words import Deed, chain_group
from adapters.support.compiled import Struct, kernel
from explain.position import opponent

_DISTANT = 3
"""A stone that breaks a ladder lies at least this far from its start. Nearer ones just shape the fight."""
_SHOWN = 0.08
_POINTS_OF_A_PATH = 6
"""The map shows a ladder if this many points that decide it have that score."""


def caught(position: Goban, stones: bytes | None = None) -> NDArray[np.bool_]:
    """The stones that a ladder catches, if they have two liberties and are attacked first, or one and run first."""
    marks, space = np.zeros((2, len(position.stones)), np.uint8), board.workspace(*position.terms.grid)
    cells = as_array(stones or position.stones)
    _mark_caught(space, ladders.SCRATCH.record, cells, position.ko, CODES[position.mover], marks)
    found: NDArray[np.bool_] = marks[0] > 0
    return found


@kernel
def _mark_caught(space: Struct, search: Struct, stones: Stones, ko: int, mover: int, marks: NDArray[np.uint8]) -> None:
    load(space, stones)
    label_chains(space)
    mark_ladders(space, search, ko, mover, marks[0], marks[1])


def breakers(position: Goban, chain: Sequence[int]) -> list[int]:
    """The distant stones of the chain's colour without any one of which it is caught, the farthest first."""
    grid = position.terms.grid
    distances = grid.distances(chain)
    allies = np.flatnonzero((as_array(position.stones) == position.stones[chain[0]]) & (distances >= _DISTANT))
    boards = zip(allies.tolist(), grid.play_each(position.stones, allies, position.mover).stones, strict=True)
    return sorted(
        (point for point, stones in boards if caught(position, stones)[chain[0]]), key=lambda p: -distances[p]
    )


def turned_ladders(before: Goban, move: int) -> Iterator[Deed]:
    """The ladders that a move breaks, or makes work, from afar."""
    after, distances = before.play(move), before.terms.grid.distances([move])
    was, now = caught(before.skipped()), caught(after)
    touched = before.terms.grid.stones_beside(before.stones, [move])
    fighting = before.terms.grid.beside(point for chain in before.chains() if touched & {*chain} for point in chain)
    for chain in before.chains():
        is_far = distances[list(chain)].min() > _DISTANT + 1 and not fighting & {*chain}
        if was[chain[0]] != now[chain[0]] and is_far and max(map(before.terms.grid.line, chain)) > 1:
            group = chain_group(before, chain, move)
            if group.colour == before.mover and was[chain[0]]:
                yield Deed("ladder", "breaks the ladder against {}", (group,))
            elif group.colour != before.mover and now[chain[0]]:
                yield Deed("ladder", "makes the ladder against {} work", (group,))


def shown_ladder(line: Sequence[Goban], move: int, scores: Mapping[str, float]) -> Deed | None:
    """The ladder whose path stands out on the map. `scores` are those of the points that must stay open."""
    root = line[0]
    grid = root.terms.grid
    far = np.flatnonzero(grid.distances([move]) >= _DISTANT).tolist()  # Nearer points light up for any move.
    lit = [point for point in far if scores.get(root.move_name(point), 0) >= _SHOWN]
    for position in line[1:]:
        path = [point for point in lit if position.stones[point] == root.stones[point] == EMPTY]
        if len(path) < _POINTS_OF_A_PATH:
            return None
        now = caught(position)
        edited = grid.play_each(position.stones, path, opponent(root.mover)).stones
        turns = np.array([caught(position, stones) != now for stones in edited])
        for chain in sorted(position.chains(), key=len, reverse=True):
            if (turns[:, chain[0]] & (grid.distances(chain)[path] >= _DISTANT)).sum() < _POINTS_OF_A_PATH:
                continue
            seen = [point for point in chain if root.stones[point] == position.stones[point]]
            group = chain_group(position, seen or chain)
            if now[chain[0]] and group.colour != root.mover:
                return Deed("ladder", "has a ladder in its favour, which works against {}", (group,))
            is_saved = not now[chain[0]] and group.colour == root.mover
            if is_saved and (found := [point for point in breakers(position, chain) if root.stones[point]]):
                text = "has a ladder in its favour: {} cannot be caught, thanks to {}"
                return Deed("ladder", text, (group, chain_group(position, found[:1])))
    return None
