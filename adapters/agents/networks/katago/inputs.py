"""Positions to the inputs of a KataGo network."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from adapters.agents.networks.family import Compact
from adapters.agents.networks.katago import planes as plane
from adapters.agents.networks.katago.model import GLOBALS, PLANES
from adapters.agents.networks.layers import Floats
from adapters.games.go import area, board, ladders
from adapters.games.go.position import GoPosition
from adapters.games.go.state import Terms, repeats_pass
from adapters.games.go.stones import CODES

_SHOWN_MOVES = 5
_PASS_WOULD_END = 14


def encode(positions: Sequence[GoPosition], history: bool, suicide_pass_alive: bool) -> Compact:
    planes = _board_planes([(each.terms, each.stones, each.ko) for each in positions], suicide_pass_alive)
    planes[:, plane.LADDERED + 1 : plane.LADDERING] = planes[:, plane.LADDERED, None].copy()
    values = np.array([_globals(position.terms) for position in positions])
    for row, position in enumerate(positions):
        for point in position.bans:
            planes[row, plane.BANNED, point] = 1
        if history:
            _show_history(position, planes[row], values[row], suicide_pass_alive)
    width, height = positions[0].terms.grid
    return {"planes": planes.reshape(-1, PLANES, height, width), "globals": values}


def _board_planes(boards: Sequence[tuple[Terms, bytes, int]], suicide_pass_alive: bool) -> plane.Flags:
    grid = boards[0][0].grid
    stones = grid.stacked([stones for _, stones, _ in boards])
    facts = [
        (ko, CODES[terms.mover], _area_kind(terms), terms.rules.suicide or suicide_pass_alive)
        for terms, _, ko in boards
    ]
    planes = np.zeros((len(boards), PLANES, grid.size), np.uint8)
    scratch = board.workspace(*grid), ladders.SCRATCH.record, area.SCRATCH.record
    plane.fill_planes(*scratch, stones, np.array(facts, np.int64), planes)
    return planes


def _show_history(position: GoPosition, planes: plane.Flags, values: Floats, suicide_pass_alive: bool) -> None:
    terms, past = position.terms, position.past
    repeated = repeats_pass(terms, past, position.stones)
    friendly = terms.rules.friendly_pass and terms.rules.scoring == "area"
    if friendly and past.passes_in_a_row == 1 and not repeated:
        return  # The network is to play as if the opponent's pass could not end the game.
    values[_PASS_WOULD_END] = past.passes_in_a_row > 0 or repeated
    shown = past.recent[:_SHOWN_MOVES]
    for age, turn in enumerate(shown):
        if turn.move == terms.grid.size:
            values[age] = 1
        else:
            planes[plane.LAST_MOVE + age, turn.move] = 1
    if shown:
        earlier = _board_planes([(terms, turn.stones, turn.ko) for turn in shown[:2]], suicide_pass_alive)
        planes[plane.LADDERED + 1 : plane.LADDERING] = earlier[:, plane.LADDERED]


def _area_kind(terms: Terms) -> int:
    if terms.rules.scoring == "territory":
        return plane.NO_AREA
    return plane.PLAIN_AREA if terms.rules.tax == "none" else plane.TAXED_AREA


@lru_cache(maxsize=64)
def _globals(terms: Terms) -> Floats:
    """The global inputs, with no history."""
    rules, size = terms.rules, terms.grid.size
    komi = (terms.komi + terms.bonus) * (1 if terms.mover == "white" else -1)
    komi = max(-size - 20, min(size + 20, komi))
    values = np.zeros(GLOBALS, np.float32)
    values[5] = komi / 20
    values[6:8] = {"simple": (0, 0), "positional": (1, 0.5), "situational": (1, -0.5)}[rules.ko]
    values[8:12] = rules.suicide, rules.scoring == "territory", rules.tax != "none", rules.tax == "all"
    values[17] = terms.button
    if rules.scoring == "area":
        # A triangle wave that is zero at each whole komi, and rises where a draw is possible.
        values[18] = 0.5 - abs((komi - size + 0.5) % 2 - 1)
    return values
