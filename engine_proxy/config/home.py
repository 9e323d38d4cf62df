"""The user's own folder: a config for each engine that `setup` stored, their launchers, and the log of errors."""

import os
from dataclasses import asdict, field, make_dataclass
from pathlib import Path

from adapters.games.game import GAMES


def home_folder() -> Path:
    import platformdirs  # A proxy that is given its engine never asks.

    chosen = os.environ.get("ENGINE_PROXY_HOME")
    return Path(chosen or platformdirs.user_config_dir("engine-proxy", appauthor=False)).absolute()


def engine_config(name: str) -> Path:
    return home_folder() / "engines" / f"{name}.toml"


def stored_engines() -> list[str]:
    return sorted(path.stem for path in (home_folder() / "engines").glob("*.toml"))


def defaults_file() -> Path:
    return home_folder() / "defaults.toml"


def error_log() -> Path:
    return home_folder() / "errors.log"


def read_defaults() -> dict[str, str | None]:
    """The name of the stored engine that each game uses when none is given."""
    if not defaults_file().is_file():
        return dict.fromkeys(GAMES)
    from engine_proxy.config.toml_file import read_toml  # Without a file, the handshake need not wait for it.

    shape = make_dataclass("Defaults", [(game, str | None, field(default=None)) for game in GAMES])
    return asdict(read_toml(defaults_file(), shape, dict))


def default_config(game: str) -> Path | None:
    name = read_defaults()[game]
    return engine_config(name) if name else None
