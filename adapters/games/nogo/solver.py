"""Solves endgames exactly.

A point that is lost never comes back, so only the playable ones matter, one bit each. A chain is just the set of its
liberties. One that has a liberty on which nobody can play is safe for good, and is dropped. Points that touch nothing
else are only counted.
"""

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import EDGE, EMPTY, NOWHERE, Stones, as_array, label_chains, load, workspace
from adapters.games.go.stones import CODES
from adapters.games.nogo.position import NoGoPosition
from adapters.support.compiled import Scratch, Struct, helper, kernel

SOLVABLE = 14
"""A position with at most this many playable points is solved."""
_POINTS, _CHAINS, _SLOTS = 40, 200, 1 << 19
_MOST_STEPS = 30_000_000
_OWN, _STAR, _SPARE = 1 << 62, 1 << 61, 1 << 60
"""The mark of the mover's chains; and two moves, on a lone point that both may play and on one of the mover's."""
_LOSS, _WIN, _OPEN = range(3)

_SCRATCH = Scratch(
    np.dtype(
        [
            *((name, np.int64) for name in ("salt", "steps")),
            ("beside", np.int64, (_POINTS // 8, 256)),
            ("merit", np.int64, (2, _POINTS)),
            ("known", np.int64, _SLOTS),
            ("chains", np.int64, (_POINTS + 2, _CHAINS)),
            # For each depth. `own` and `enemy` hold the points that would join a safe chain of that side.
            *(
                (name, np.int64, _POINTS + 2)
                for name in (
                    "empty",
                    "own",
                    "enemy",
                    "count",
                    "spare",
                    "star",
                    "key",
                    "untried",
                    "shared",
                    "urgent",
                    "move",
                )
            ),
        ]
    )
)


def winning_moves(position: NoGoPosition) -> NDArray[np.bool_] | None:
    """One flag for each move. None if the position is too large."""
    points, wins = np.flatnonzero(position.players), np.zeros(len(position.legal), np.bool_)
    if len(points) > _POINTS:
        return None
    bits = np.zeros(NOWHERE + 1, np.int64)
    bits[points] = 1 << np.arange(len(points))
    board, stones, mover = workspace(*position.terms.grid), as_array(position.stones), CODES[position.mover]
    return wins if _solve_each(_SCRATCH.record, board, stones, mover, points, bits, position.legal, wins) else None


@helper
def _mixed(value: int) -> int:
    value = (value ^ (value >> 31)) * 0x2545F4914F6CDD1D
    return (value ^ (value >> 29)) * 0x5851F42D4C957F2D


@helper
def _size(points: int) -> int:
    count = 0
    while points:
        points, count = points & (points - 1), count + 1
    return count


@helper
def _around(game: Struct, points: int) -> int:
    found = 0
    for byte in range(_POINTS // 8):
        found |= game.beside[byte, (points >> 8 * byte) & 255]
    return found


@helper
def _play(game: Struct, depth: int, move: int) -> None:
    child, count = depth + 1, 0
    empty = game.empty[depth] & ~move
    joined = _around(game, move & game.empty[depth]) & empty
    for index in range(game.count[depth]):
        chain = game.chains[depth, index]
        if chain & _OWN and chain & move:
            joined |= chain & empty
        else:
            game.chains[child, count], count = (chain & ~move) ^ _OWN, count + 1
    game.own[child], game.enemy[child] = game.enemy[depth], game.own[depth]
    if game.own[depth] & game.empty[depth] & move:
        game.enemy[child] |= joined
    elif joined:
        game.chains[child, count], count = joined, count + 1
    game.empty[child], game.count[child] = empty, count
    game.spare[child], game.star[child] = (move == _SPARE) - game.spare[depth], game.star[depth] ^ (move == _STAR)


@helper
def _settle(game: Struct, depth: int) -> int:
    """Simplifies a new position. Gives its result if that is plain or known, and else lists its moves."""
    empty, own, enemy = game.empty[depth], game.own[depth], game.enemy[depth]
    crowded = _around(game, empty)
    mine, theirs, not_mine, not_theirs = crowded | own, crowded | enemy, 0, 0
    for index in range(game.count[depth]):
        chain = game.chains[depth, index]
        liberties = chain & empty
        if liberties & (liberties - 1):
            mine, theirs = (mine | liberties, theirs) if chain & _OWN else (mine, theirs | liberties)
        elif chain & _OWN:
            not_theirs |= liberties
        else:
            not_mine |= liberties
    mine, theirs = mine & ~not_mine & empty, theirs & ~not_theirs & empty
    dead = empty & ~(mine | theirs)
    sheltered, tied, urgent, count = _around(game, dead), _around(game, mine | theirs), 0, 0
    own, enemy = own | sheltered, enemy | sheltered
    for index in range(game.count[depth]):
        chain = game.chains[depth, index]
        liberties = chain & empty
        if liberties & dead:
            own, enemy = (own | liberties, enemy) if chain & _OWN else (own, enemy | liberties)
        else:
            game.chains[depth, count], count = chain, count + 1
            rest = liberties & (liberties - 1)
            if rest:
                tied |= liberties
                urgent |= 0 if rest & (rest - 1) else liberties
    lone = (mine | theirs) & ~tied
    spare = game.spare[depth] + _size(lone & mine & ~theirs) - _size(lone & theirs & ~mine)
    star = (game.star[depth] + _size(lone & mine & theirs)) & 1
    empty = (mine | theirs) & tied
    if spare > _size(theirs & empty) + star:
        return _WIN
    if -spare >= _size(mine & empty) + star:
        return _LOSS
    key = _mixed(_mixed(_mixed(game.salt + empty) + (own & empty)) + (enemy & empty)) + _mixed(2 * spare + star + 999)
    kept = 0
    for index in range(count):
        chain = game.chains[depth, index]
        if chain & empty:
            game.chains[depth, kept], kept, key = chain, kept + 1, key + _mixed(_mixed(chain))
    key = _mixed(key) & ~1
    if game.known[(key >> 40) & (_SLOTS - 1)] & ~1 == key:
        return int(game.known[(key >> 40) & (_SLOTS - 1)] & 1)
    game.empty[depth], game.own[depth], game.enemy[depth], game.count[depth] = empty, own, enemy, kept
    game.spare[depth], game.star[depth], game.key[depth] = spare, star, key
    game.shared[depth], game.urgent[depth] = (mine & theirs & empty) | _STAR, urgent | (crowded & ~(own & enemy))
    game.untried[depth] = (mine & empty) | _STAR * star | _SPARE * (spare > 0)
    return _OPEN


@helper
def _best(game: Struct, depth: int, moves: int) -> int:
    """The one that has won most so far."""
    best, most, points = moves & -moves, -1, moves & game.empty[depth]
    while points:
        move = points & -points
        if game.merit[depth & 1, _size(move - 1)] > most:
            best, most = move, game.merit[depth & 1, _size(move - 1)]
        points ^= move
    return best


@helper
def _solve(game: Struct) -> int:
    """The position at depth 1. Numba cannot cache a recursion."""
    depth, result = 1, _settle(game, 1)
    while game.steps < _MOST_STEPS:
        untried = game.untried[depth]
        if result == _OPEN and untried:
            shared = untried & game.shared[depth]
            move = game.move[depth] = _best(game, depth, (shared & game.urgent[depth]) or shared or untried)
            game.untried[depth] ^= move
            _play(game, depth, move)
            depth, game.steps = depth + 1, game.steps + 1
            result = _settle(game, depth)
            continue
        if result == _OPEN:
            result = _LOSS
            game.known[(game.key[depth] >> 40) & (_SLOTS - 1)] = game.key[depth]
        if depth == 1:
            return result
        depth, result = depth - 1, _WIN if result == _LOSS else _OPEN
        if result == _WIN:
            game.known[(game.key[depth] >> 40) & (_SLOTS - 1)] = game.key[depth] | 1
            if game.move[depth] < _SPARE:
                game.merit[depth & 1, _size(game.move[depth] - 1)] += 1 << _size(game.empty[depth])
    return _OPEN


def _each(
    game: Struct,
    board: Struct,
    stones: Stones,
    mover: int,
    points: NDArray[np.int64],
    bits: NDArray[np.int64],
    legal: NDArray[np.bool_],
    wins: NDArray[np.bool_],
) -> bool:
    load(board, stones)
    label_chains(board)
    liberties, safe = np.zeros(board.size, np.int64), np.zeros(board.size, np.bool_)
    game.salt = game.steps = game.own[0] = game.enemy[0] = game.count[0] = game.spare[0] = game.star[0] = 0
    game.merit[:] = 0
    game.empty[0], sheltered = (1 << len(points)) - 1, 0
    for point in range(board.size):
        beside = 0
        for other in board.neighbours[point] if stones[point] == EMPTY else board.neighbours[point, :0]:
            beside |= bits[other]
            if board.cells[other] != EMPTY and board.cells[other] != EDGE:
                liberties[board.chain[other]] |= bits[point]
                safe[board.chain[other]] |= not bits[point]
        if bits[point]:
            byte, bit = divmod(_size(bits[point] - 1), 8)
            for rest in range(1 << bit):
                game.beside[byte, 1 << bit | rest] = game.beside[byte, rest] | beside
            game.salt = _mixed(game.salt + beside + 1)
        else:
            sheltered |= beside
    for chain in range(board.size):
        if safe[chain]:
            (game.own if stones[chain] == mover else game.enemy)[0] |= liberties[chain]
        elif liberties[chain]:
            game.chains[0, game.count[0]] = liberties[chain] | _OWN * (stones[chain] == mover)
            game.count[0] += 1
    game.own[0], game.enemy[0] = game.own[0] | sheltered, game.enemy[0] | sheltered
    for point in points:
        if legal[point]:
            _play(game, 0, bits[point])
            result = _solve(game)
            if result == _OPEN:
                return False
            wins[point] = result == _LOSS
    return True


_solve_each = kernel(_each, interpretable=False)  # Its hashes rely on integers that wrap.
