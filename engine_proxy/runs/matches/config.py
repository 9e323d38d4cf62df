"""The terms of a match, which are the same in a TOML file and in Python."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path

from adapters.agents.agent import AgentSettings
from adapters.agents.contestant import Limits
from adapters.agents.python_agents import PythonAgent
from adapters.games.game import game_named
from adapters.support.files import errors_about
from engine_proxy.config.settings import Settings
from engine_proxy.config.toml_file import Values, anchored, convert_table, read_toml
from engine_proxy.own_method import method_name
from explain.errors import InputError
from explain.methods import DEFAULT_METHOD, check_method

MAX_GAMES = 1_000_000
_MAX_MOVES = 2000
_MAX_CONCURRENCY = 1024
_MAX_AMOUNT = 1e12
_EXPLAIN_SETTINGS = ("model", "importance", "seconds", *(item.name for item in fields(AgentSettings)))


@dataclass(frozen=True, kw_only=True)
class Player:
    name: str
    engine: Sequence[str] = ()
    """Its command line. Without one it is the engine that `setup` stored, or else the built-in agent."""
    folder: str | None = None
    model: str | None = None
    """The network that the built-in agent plays with."""
    options: Mapping[str, str | int | float | bool] = field(default_factory=dict)
    """UCI options; or GTP commands, each with its arguments."""
    clock: float | None = None
    """Seconds for the whole game."""
    increment: float = 0.0
    move_time: float | None = None
    visits: int | None = None
    """For each move; in UCI, nodes."""
    depth: int | None = None
    explain: Settings = field(default_factory=Settings)
    """How its moves are explained."""

    def __post_init__(self) -> None:
        if not self.name.strip() or re.search("[\0-\x1f]", self.name):
            raise InputError("a player's name must be one line of text, and not empty")
        _check_range(self, 0, _MAX_AMOUNT, "increment", "visits")
        _check_range(self, 0.001, _MAX_AMOUNT, "clock", "move_time", "depth")
        if (self.clock and self.move_time) or (self.increment and not self.clock):
            raise InputError("give either a clock, with or without an increment, or a move_time")
        if self.explain.engine:
            raise InputError("a move is explained by the agent that made it, so `explain` takes no engine")

    @property
    def limits(self) -> Limits:
        return Limits(self.clock, self.increment, self.move_time, self.visits, self.depth)


@dataclass(frozen=True, kw_only=True)
class PythonPlayer(Player):
    agent: PythonAgent
    """A `ModelAgent`, a `FunctionAgent` or a bare function. It searches only if it has visits or time."""
    temperature: float = 0.0
    """0 plays the best move; 1 draws from the policy, or from the visits of the search."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.engine or self.model or self.explain.model or self.options or self.depth:
            raise InputError("an agent in Python takes no engine, model, options or depth")


@dataclass(frozen=True, kw_only=True)
class Match:
    """Moves are counted as plies."""

    game: str
    players: Sequence[Player]
    games: int = 2
    concurrency: int = 1
    seed: int = 0
    methods: Sequence[str] = (DEFAULT_METHOD,)
    openings: str | None = None
    """An SGF, PGN or EPD file. Each opening is played twice, with the colours swapped."""
    opening_moves: int | None = None
    """How many moves of each opening are used; by default all."""
    random_moves: int = 0
    """How many moves drawn at random follow the opening."""
    max_moves: int = 1000
    resign_below: float = 0.0
    resign_after: int = 3
    """A player resigns when it has put its own chance below `resign_below` for this many of its moves in a row."""
    time_margin: float = 0.1
    patience: float = 600.0
    """The seconds after which a player without a time limit is taken to hang."""
    size: int | None = None
    komi: float | None = None
    rules: str | None = None
    scorer: Sequence[str] = ()
    """A GTP engine that names the dead stones, in place of the players."""

    def __post_init__(self) -> None:
        game_named(self.game)
        if len(self.players) != 2 or self.players[0].name == self.players[1].name:
            raise InputError("a match needs two players, with different names")
        if not all(isinstance(method, str) for method in self.methods):  # A script may give functions.
            object.__setattr__(self, "methods", tuple(map(method_name, self.methods)))
        for method in self.methods:
            check_method(method)
        _check_range(self, 1, MAX_GAMES, "games")
        _check_range(self, 1, _MAX_CONCURRENCY, "concurrency")
        _check_range(self, 1, _MAX_MOVES, "max_moves", "resign_after")
        _check_range(self, 0, _MAX_MOVES, "opening_moves", "random_moves")
        _check_range(self, 0, 0.5, "resign_below")
        _check_range(self, 0, _MAX_AMOUNT, "time_margin", "patience")


def _check_range(values: object, low: float, high: float, *names: str) -> None:
    for name in names:
        if (value := getattr(values, name)) is not None and not low <= value <= high:
            raise InputError(f"{name} must be between {low:,} and {high:,}, not {value}")


def load_match(path: str | Path) -> Match:
    """Reads a TOML file. Relative paths in it start from the file's folder."""
    folder = Path(path).absolute().parent

    def player(values: Values, number: int) -> Values:
        with errors_about(f"player {number}"):
            values = anchored({"folder": "."} | values, folder, "folder", "model")
            if isinstance(explain := values.get("explain"), dict):
                if strays := [name for name in explain if name not in _EXPLAIN_SETTINGS]:
                    raise InputError(f"explain has no setting {strays[0]!r}; it takes {', '.join(_EXPLAIN_SETTINGS)}")
                values["explain"] = anchored(explain, folder, "model")
            convert_table(values, Player)  # A nested table's unknown keys would otherwise pass.
            return values

    def prepare(values: Values) -> Values:
        if isinstance(players := values.get("players"), list):
            values["players"] = [player(p, n) if isinstance(p, dict) else p for n, p in enumerate(players, 1)]
        return anchored(values, folder, "openings")

    return read_toml(Path(path), Match, prepare)
