"""Rebuilds a Go position from a record's description of it."""

from adapters.games.go.board import NOWHERE
from adapters.games.go.coordinates import move_index
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import Rules
from adapters.games.go.state import Terms
from adapters.games.go.stones import Grid


def go_position(described):
    rows = described["board"]
    grid = Grid(len(rows[0]), len(rows))
    extras = described.get("bonus", 0.0), described.get("button", False)
    terms = Terms(grid, Rules(**described["rules"]), described["komi"], described["to_move"], *extras)
    ko = move_index(described["ko"], *grid) if described.get("ko") else NOWHERE
    bans = {ko, *(move_index(name, *grid) for name in described.get("superko", ()))} - {NOWHERE}
    return GoPosition(terms, bytes(map(".XO".index, "".join(rows))), ko, tuple(sorted(bans)))
