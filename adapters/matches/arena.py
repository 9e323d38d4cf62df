"""What matches and reviews must know about a game, beyond its positions."""

from importlib import import_module
from typing import NamedTuple, Protocol

from adapters.agents.agent import EngineCommand
from adapters.agents.contestant import Limits, Player
from adapters.records.history import History
from engine_proxy.runs.matches.table import Outcome, Table
from explain.errors import InputError
from explain.position import Colour


class Board(NamedTuple):
    """The terms of a game of Go. None leaves the choice to the opening, or to the default."""

    size: int | None = None
    komi: float | None = None
    rules: str | None = None


class Heading(NamedTuple):
    black: str | None
    white: str | None
    result: str | None


class Arena(Protocol):
    suffix: str
    first_colour: Colour
    needs_limit: bool
    """Whether an engine that is given no limit would search for ever."""

    def start(self, opening: History | None, board: Board) -> History: ...

    def open_player(self, engine: EngineCommand, limits: Limits) -> Player: ...

    def conclude(self, table: Table, scorer: EngineCommand | None) -> Outcome:
        """The result of a game that has ended on the board, or reached the move limit."""

    def result(self, outcome: Outcome) -> str:
        """As the game's records write it."""

    def write(self, history: History, heading: Heading, outcome: Outcome, number: int) -> str: ...

    def read(self, text: str) -> History: ...

    def heading(self, text: str) -> Heading: ...


_ARENAS = {"go": "adapters.games.go.sgf_writing", "chess": "adapters.games.chess.pgn_writing"}


def arena_for(game: str) -> Arena:
    """Imports only that game's rules."""
    if game not in _ARENAS:
        raise InputError(f"unknown game {game!r}; the known ones are {', '.join(_ARENAS)}")
    arena: Arena = import_module(_ARENAS[game]).ARENA
    return arena
