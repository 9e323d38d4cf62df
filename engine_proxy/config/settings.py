"""The settings, which are the same in a TOML file, on the command line and in Python."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

from explain.errors import InputError
from explain.methods import DEFAULT_METHOD, check_method


@dataclass(frozen=True, kw_only=True)
class Settings:
    engine: Sequence[str] = ()
    """The engine's command line: the program, then its arguments."""
    folder: str | None = None
    """Where the engine's relative paths start. By default the current folder, or else the engine's own."""
    model: str | None = None
    """A network file, if not the one in the engine's command line."""
    method: str = DEFAULT_METHOD
    importance: Literal["probability", "value"] = "probability"
    values: Literal["policy", "lookahead", "search"] = "policy"
    """What a network's action values are."""
    candidates: int = 8
    """How many of the leading moves a lookahead tries; 0 for all."""
    visits: int = 100
    """The size of each search by a Go engine, lc0 or the built-in agent."""
    symmetries: bool = False
    """Whether a Go network's answers are averaged over the board's eight symmetries."""
    profile: str | None = None
    """The player that a human-style network imitates, such as `rank_5k`, if not the one in the engine's config."""
    device: str = "auto"
    seconds: float | None = None
    """The time budget of one explanation; `inf` for none. By default only a proxy or a slow engine has one."""
    depth: int = 8
    """How deep a chess engine searches when it values every move."""
    processes: int | None = None
    """How many further engine processes are asked. By default one for each core, as memory allows."""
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


SETTING_NAMES = tuple(item.name for item in fields(Settings))


def load_settings(path: str | Path) -> Settings:
    """Reads a TOML file. Relative paths in it start from the file's folder."""
    from engine_proxy.config.toml_file import (
        read_toml,  # Without a file, the handshake need not wait for its libraries.
    )

    folder = Path(path).absolute().parent

    def anchored(values: dict[str, Any]) -> dict[str, Any]:
        paths = {name: value for name in ("folder", "model", "log") if isinstance(value := values.get(name), str)}
        # Unlike Path.expanduser, this leaves a name such as ~net.bin alone.
        full = {name: str(folder / os.path.expanduser(value)) for name, value in paths.items()}  # noqa: PTH111
        return {"folder": str(folder)} | values | full

    return read_toml(Path(path), Settings, anchored)
