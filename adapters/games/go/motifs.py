"""The tactics in one move of Go, as far as the rules alone confirm them."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from adapters.games.go import board, ladders
from adapters.games.go.board import EMPTY, NOWHERE, Stones, as_array, label_chains, load
from adapters.games.go.goban import Goban
from adapters.games.go.ladders import mark_ladders
from adapters.games.go.stones import CODES, differences
from adapters.support.compiled import Struct, kernel
from explain.errors import InputError
from explain.position import Mark, Motif

Chain = Sequence[int]
_LADDER_LENGTH = 3
"""A stone that breaks a ladder lies at least this many lines from its start. Nearer ones just shape the fight."""


def chain_words(position: Goban, chain: Chain) -> str:
    colour = "black" if position.stones[chain[0]] == CODES["black"] else "white"
    name = position.move_name(chain[0])
    return f"the {colour} stone on {name}" if len(chain) == 1 else f"the {len(chain)} {colour} stones at {name}"


def trace(position: Goban, line: Sequence[str]) -> Iterator[Mark]:
    for ply, name in enumerate(line):
        try:
            move = position.parse_move(name)
        except InputError:
            return
        after = position.play(move)
        if move < len(position.stones):
            yield Mark(name, ply, "serves" if ply % 2 else "acts")
            beside = position.terms.grid.stones_beside(position.stones, [move])
            for point in sorted(beside.union(differences(position.stones, after.stones)) - {move}):
                yield Mark(position.move_name(point), ply, "touched")
        position = after


def find_motifs(before: Goban, move: int) -> list[Motif]:
    after, grid = before.play(move), before.terms.grid
    if move == grid.size or after.stones[move] == EMPTY:
        return []

    def motif(name: str, points: Chain, text: str) -> Motif:
        return Motif(name, tuple(map(before.move_name, points)), text)

    beside, own = grid.stones_beside(before.stones, [move]), after.stones[move]
    chains = sorted(grid.chains(before.stones), key=lambda chain: -len(chain[0]))
    neighbours = [
        (sorted(chain, key=lambda point: point not in beside), liberties)
        for chain, liberties in chains
        if beside.intersection(chain)
    ]
    liberties_after = {point: liberties for chain, liberties in grid.chains(after.stones) for point in chain}
    found = []
    for chain, liberties in neighbours:
        words, is_own, left = chain_words(before, chain), before.stones[chain[0]] == own, liberties_after.get(chain[0])
        if not is_own and left is None:
            found.append(motif("capture", chain, f"captures {words}"))
        elif not is_own and left == 1 and _is_caught(after, after.stones, chain[0]) and _can_run(after, chain):
            found.append(motif("ladder", chain, f"catches {words} in a ladder"))
        elif not is_own and left == 1:
            found.append(motif("atari", chain, f"puts {words} in atari"))
        elif is_own and liberties == 1 and left == 2 and _is_caught(after, after.stones, move):
            text = f"runs with {words}, but the ladder still catches {'them' if len(chain) > 1 else 'it'}"
            found.append(motif("ladder", chain, text))
        elif is_own and liberties == 1 and left == 2 and (breakers := _breakers(after, move)):
            text = f"escapes a ladder thanks to {chain_words(before, breakers[:1])}"
            found.append(motif("ladder", [*breakers, *chain], text))
        elif is_own and liberties == 1 and left != 1:
            found.append(motif("atari", chain, f"gets {words} out of atari"))
    if liberties_after[move] == 1 and after.ko == NOWHERE:
        found.append(motif("atari", [move], "is itself in atari"))
    return sorted(found, key=lambda motif: motif.name != "ladder")


def _can_run(position: Goban, chain: Chain) -> bool:
    """Whether a chain in atari gains a liberty by extending. If not, it is simply dead, and no ladder follows."""
    grid = position.terms.grid
    around = board.neighbours(*grid)[list(chain)].ravel().tolist()
    liberty = next(point for point in around if point != NOWHERE and position.stones[point] == EMPTY)
    return any(liberty in points and liberties == 2 for points, liberties in grid.chains(position.play(liberty).stones))


def _breakers(after: Goban, move: int) -> list[int]:
    """The mover's distant stones without any one of which the chain is caught."""
    grid = after.terms.grid
    allies = np.flatnonzero(as_array(after.stones) == after.stones[move])
    lines = np.maximum(abs(allies // grid.width - move // grid.width), abs(allies % grid.width - move % grid.width))
    joined = next(chain for chain in after.chains() if move in chain)
    distant = [point for point in allies[lines >= _LADDER_LENGTH].tolist() if point not in joined]
    boards = grid.play_each(after.stones, distant, after.mover).stones
    breakers = [point for point, stones in zip(distant, boards, strict=True) if _is_caught(after, stones, move)]
    return sorted(breakers, key=lambda point: -lines[allies == point][0])


def _is_caught(position: Goban, stones: bytes, point: int) -> bool:
    """Whether a ladder catches the stone, if these stones stood on the position's board."""
    marks, space = np.zeros((2, len(stones)), np.uint8), board.workspace(*position.terms.grid)
    _mark_caught(space, ladders.SCRATCH.record, as_array(stones), position.ko, CODES[position.mover], marks)
    return bool(marks[0, point])


@kernel
def _mark_caught(space: Struct, search: Struct, stones: Stones, ko: int, mover: int, marks: NDArray[np.uint8]) -> None:
    load(space, stones)
    label_chains(space)
    mark_ladders(space, search, ko, mover, marks[0], marks[1])
