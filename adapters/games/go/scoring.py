"""Finds the dead stones of a finished game of Go, and counts it."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from adapters.games.go.board import BLACK, EMPTY, WHITE, as_array
from adapters.games.go.coordinates import PASS, move_index
from adapters.games.go.position import GoPosition
from adapters.games.referee import Outcome, Sitting
from explain.errors import EvaluatorError, InputError


class Opinion(NamedTuple):
    dead: frozenset[int]
    seki: frozenset[int]


def conclude(table: Sitting) -> Outcome:
    position, ended = cast(GoPosition, table.position), table.ending is not None
    if ended and table.history.move_at(table.history.ply - 1) != PASS:
        return Outcome(None, "repetition", "a cycle of moves, which these rules leave without a result")
    opinions = _opinions(table)
    if table.has_scorer and not opinions:
        raise EvaluatorError("the scorer does not answer final_status_list with points of the board")
    if ended and _disagree(opinions):
        _play_out(table)
        final, opinions = cast(GoPosition, table.position), _opinions(table)
        if position.terms.rules.scoring == "area":
            position = final
        else:  # Under territory scoring the play-out only shows what was dead, since filling in costs points.
            captured = {
                point for point, stone in enumerate(position.stones) if stone not in (EMPTY, final.stones[point])
            }
            opinions = [each._replace(dead=each.dead | captured) for each in opinions]
    agreed = frozenset.intersection(*(each.dead for each in opinions)) if opinions else frozenset()
    dead = sorted(point for point in agreed if position.stones[point] != EMPTY)
    lead = count(position, dead, [point for each in opinions for point in each.seki])
    detail = f"dead stones: {' '.join(map(position.move_name, dead)) or 'none'}"
    if _disagree(opinions):
        detail += "; those that the players dispute count as alive"
    return Outcome(
        None if lead == 0 else "black" if lead > 0 else "white",
        "score" if ended else "move limit",
        detail if opinions else "neither player names dead stones, so all count as alive",
        abs(lead),
    )


def owners(position: GoPosition) -> NDArray[np.int8]:
    """For each point: 1 if it is Black's, -1 if White's, 0 if both or neither reach it. Every stone is alive."""
    width, height = position.terms.grid
    stones = as_array(position.stones).reshape(height, width)
    reached, empty = np.stack([stones == BLACK, stones == WHITE]), stones == EMPTY
    while True:
        beside = np.zeros_like(reached)
        beside[:, 1:] |= reached[:, :-1]
        beside[:, :-1] |= reached[:, 1:]
        beside[:, :, 1:] |= reached[:, :, :-1]
        beside[:, :, :-1] |= reached[:, :, 1:]
        if not (beside & empty & ~reached).any():
            black, white = reached.reshape(2, -1).astype(np.int8)
            return np.asarray(black - white)
        reached |= beside & empty


def black_lead(position: GoPosition) -> float:
    """Under territory scoring, the bonus takes off the stones that each side has played."""
    return int(owners(position).sum()) - position.terms.komi - position.terms.bonus


def count(position: GoPosition, dead: Collection[int], seki: Collection[int] = ()) -> float:
    """Black's lead after komi. Where the rules say so, the eyes of the stones in `seki` count for nobody."""
    cleared = position.edited(remove=dead)
    assert cleared
    lead = black_lead(cleared)
    if position.terms.rules.tax == "seki":
        owner = owners(cleared)
        lead -= sum(int(owner[point]) for point in _empty_regions_beside(cleared, seki))
    return lead


def _empty_regions_beside(position: GoPosition, stones: Collection[int]) -> set[int]:
    width, height = position.terms.grid
    reached: set[int] = set()
    edge = [point for point in stones if position.stones[point] != EMPTY]
    while edge:
        y, x = divmod(edge.pop(), width)
        for row, column in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            point = row * width + column
            if 0 <= row < height and 0 <= column < width and position.stones[point] == EMPTY and point not in reached:
                reached.add(point)
                edge.append(point)
    return reached


def _disagree(opinions: list[Opinion]) -> bool:
    return len({each.dead for each in opinions}) > 1


def _play_out(table: Sitting) -> None:
    passes = 0
    while passes < 2 and not table.at_limit:
        table.turn(cleanup=True)
        passes = passes + 1 if table.history.move_at(table.history.ply - 1) == PASS else 0


def _opinions(table: Sitting) -> list[Opinion]:
    position, opinions = cast(GoPosition, table.position), []
    chains = position.chains()
    for dead, *seki in table.opinions(["dead", "seki"] if position.terms.rules.tax == "seki" else ["dead"]):
        with suppress(InputError):
            named = [{move_index(name, *position.terms.grid) for name in names} for names in (dead, *(seki or [[]]))]
            # A chain lives or dies as a whole, and some engines name only one of its stones.
            whole = (frozenset(p for chain in chains if not each.isdisjoint(chain) for p in chain) for each in named)
            opinions.append(Opinion(*whole))
    return opinions
