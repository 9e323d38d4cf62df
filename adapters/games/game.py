"""The one table of games, and what a game is."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, cast

from adapters.games.wording import listed
from adapters.records.history import History
from explain.errors import InputError
from explain.position import Colour

if TYPE_CHECKING:
    from adapters.games.coach import Coach
    from adapters.games.dialect import Dialect
    from adapters.games.editor import Editor
    from adapters.games.look import Look
    from adapters.games.referee import Referee
    from adapters.games.schooling import Schooling
    from adapters.records.formats import Format

GAMES = (
    "go",
    "chess",
    "xiangqi",
    "nogo",
)
"""Each is a folder here, whose `game.py` holds its `GAME`. The first game of each protocol is that one's default."""

Arguments = list[str] | Callable[[Path], list[str] | None]
"""An engine's arguments; or a function that finds them from its program, and gives None if its files are missing."""


@dataclass(frozen=True)
class Game:
    """Holds what a handshake needs. Each heavier part is a module of the game's folder, imported when first used."""

    start: History
    """The usual one."""
    protocol: Literal["gtp", "uci"]
    first: Colour
    opening: str
    """A few moves from the start, for trying an engine."""
    engines: Mapping[str, Arguments]
    """The programs that `setup` looks for, the best first."""
    drill: str = ""
    """Moves from the start. Explaining the last by the built-in agent runs all of the game's compiled code."""
    advice: str = ""
    """Which engine to get, if no network is built in."""
    gui_steps: Mapping[str, str] | None = None
    """What `setup` says to enter in each GUI, if those of the protocol's usual game will not do."""
    white: str = "White"
    """What players call the side that records call `white`."""
    mates: bool = True
    """Whether a forced win is called a mate."""
    reads_networks: bool = False
    """Whether a network file that its engines load is one of this game, in a family that we know."""

    def side(self, colour: str) -> str:
        return self.white if colour == "white" else "Black"

    @property
    def name(self) -> str:
        return self.start.game

    @cached_property
    def referee(self) -> "Referee":
        return cast("Referee", self._part("referee"))

    @cached_property
    def formats(self) -> "Sequence[Format]":
        """Matches are written in the first."""
        return cast("Sequence[Format]", self._part("formats"))

    @cached_property
    def look(self) -> "Look":
        return cast("Look", self._part("look"))

    @cached_property
    def coach(self) -> "Coach":
        """A game needs none of its own."""
        from adapters.games.coach import Coach

        return cast(Coach, self._part("coach")) if find_spec(f"{__package__}.{self.name}.coach") else Coach()

    @cached_property
    def editor(self) -> "Editor":
        """A game whose positions are FENs needs none of its own."""
        from adapters.games.editor import Editor

        has_own = find_spec(f"{__package__}.{self.name}.editor")
        return cast(Editor, self._part("editor")) if has_own else Editor(self.start)

    @cached_property
    def dialect(self) -> "Dialect":
        """Only a game that is played over UCI has one."""
        return cast("Dialect", self._part("dialect"))

    @cached_property
    def schooling(self) -> "Schooling":
        """Only a game that can be trained has one."""
        return cast("Schooling", self._part("schooling"))

    def _part(self, part: str) -> object:
        module = f"{__package__}.{self.name}.{part}"
        if not find_spec(module):
            raise InputError(f"the game {self.name} has no {part}")
        return getattr(import_module(module), part.upper())


@cache
def game_named(name: str) -> Game:
    if name not in GAMES:
        raise InputError(f"unknown game {name!r}; the known ones are {', '.join(GAMES)}")
    return cast(Game, import_module(f"{__package__}.{name}.game").GAME)


def all_games() -> Iterator[Game]:
    return map(game_named, GAMES)


def game_over(protocol: str, variant: str | None = None) -> Game:
    """The game that an engine of this protocol is taken to play."""
    game = game_named(variant) if variant else next(game for game in all_games() if game.protocol == protocol)
    if game.protocol != protocol:
        raise InputError(f"{game.name} is not played over {protocol.upper()}")
    return game


def variant_of(name: str) -> str | None:
    """The `variant` setting that a game needs: none, if it is its protocol's default."""
    return None if game_over(game_named(name).protocol).name == name else name


def known_titles() -> str:
    """Of the games that are played over UCI."""
    return listed([title for game in all_games() if game.protocol == "uci" for title in game.dialect.titles])
