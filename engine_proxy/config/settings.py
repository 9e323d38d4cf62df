"""The settings, which are the same in a TOML file, on the command line and in Python."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Literal

from adapters.agents.agent import AgentSettings
from adapters.games.game import game_named
from adapters.support.files import encoding_named
from explain.analysis import EFFORTS
from explain.errors import InputError
from explain.methods import DEFAULT_METHOD, check_method


@dataclass(frozen=True, kw_only=True)
class Settings(AgentSettings):
    engine: Sequence[str] = ()
    """The engine's command line: the program, then its arguments."""
    folder: str | None = None
    """Where the engine's relative paths start. By default the current folder, or else the engine's own."""
    model: str | None = None
    """A network file, if not the one in the engine's command line."""
    variant: str | None = None
    """The game, where neither the file nor the engine tells."""
    encoding: str | None = None
    """That of the game files, in place of a guess."""
    line: int | Literal["longest"] | None = None
    """Which way through an SGF game's branches is the game. By default the first."""
    method: str = DEFAULT_METHOD
    importance: Literal["probability", "value"] = "probability"
    seconds: float | None = None
    """The time budget of one explanation; `inf` for none. By default only a proxy or a slow engine has one."""
    log: str | None = None

    # Only a proxy uses the rest.
    temperature: float = 0.0
    """How the built-in agent picks its moves: 0 plays the most visited, and 1 draws in proportion to visits."""
    seed: int | None = None
    """Makes those draws repeatable."""
    every_move: bool = False
    """Whether each of the engine's decisions is explained without being asked for."""
    overlay: Literal["off", "next", "last"] = "off"
    """Whether the proxy starts as after `explain on` or `explain on last`."""
    gui: Literal["auto", "sabaki", "lizzie", "lizzieyzy", "xboard"] = "auto"
    """Whose form the maps take. By default it is told from the traffic."""
    view: bool = False
    """Whether the live page is served."""
    view_port: int = 0
    """0 for any free port."""
    browser: bool = True
    """Whether the live page is opened in the browser."""

    def __post_init__(self) -> None:
        check_method(self.method)
        if self.effort not in EFFORTS:
            raise InputError(f"effort must be one of {', '.join(EFFORTS)}, not {self.effort!r}")
        if self.variant is not None:
            game_named(self.variant)
        if self.encoding is not None:
            encoding_named(self.encoding)
        if self.line not in (None, "longest") and not (isinstance(self.line, int) and self.line > 0):
            raise InputError(f"line must be longest, or a number from 1, not {self.line!r}")
        if isinstance(self.engine, str):
            raise InputError('engine must be a list of words, such as ["stockfish"]')
        for name in ("seconds", "depth", "processes"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise InputError(f"{name} must be above 0, not {value}")
        for name in ("candidates", "visits", "temperature"):
            if not (value := getattr(self, name)) >= 0:
                raise InputError(f"{name} must be 0 or more, not {value}")
        if not 0 <= self.view_port <= 65535:
            raise InputError(f"view_port must be from 0 to 65535, not {self.view_port}")


_PATHS = ("folder", "model", "log")
SETTING_NAMES = tuple(item.name for item in fields(Settings))


def load_settings(path: str | Path) -> Settings:
    """Reads a TOML file. Relative paths in it start from the file's folder."""
    from engine_proxy.config.toml_file import anchored, read_toml  # Without a file, the handshake need not wait for it.

    folder = Path(path).absolute().parent
    return read_toml(Path(path), Settings, lambda values: anchored({"folder": "."} | values, folder, *_PATHS))
