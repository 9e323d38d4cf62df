"""Writes the user's configs and launchers."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from distlib.scripts import ScriptMaker

from adapters.agents.networks.command_line import is_program
from adapters.games.game import game_named
from adapters.support.files import is_file, write_atomically
from adapters.support.processes import EngineCommand
from engine_proxy.config.home import defaults_file, engine_config, home_folder
from engine_proxy.config.settings import load_settings
from explain.errors import InputError

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")
_IN_CELLAR = re.compile(r"(?P<flag>(?:-[\w-]+=)?)(?P<prefix>/.*)/Cellar/(?P<name>[^/]+)/[^/]+(?P<rest>(?:/.*)?)")
_FROM_HOMEBREW = re.compile(r"/Cellar/|/share/[^/]+/")
_LAUNCHER = """import sys

from engine_proxy.cli import main

if __name__ == "__main__":
    main([*{words}, *sys.argv[1:]])
"""


def check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InputError(f"the name {name!r} must be up to 64 letters, digits, hyphens and underscores")


def free_name(words: tuple[str, ...], variant: str | None = None) -> str:
    """The program's name, numbered if another command is stored under it."""
    stem = re.sub(r"[^a-z0-9]+", "-", Path(words[0]).stem.lower()).strip("-")[:50] or "engine"
    stem += f"-{variant}" if variant else ""
    name, number, spellings = stem, 1, (words, tuple(_lasting(words)))
    while engine_config(name).exists() and tuple(load_settings(engine_config(name)).engine) not in spellings:
        number += 1
        name = f"{stem}-{number}"
    return name


def store_engine(name: str, values: Mapping[str, Any]) -> None:
    values = {key: _lasting(value) for key, value in values.items()}
    _update(engine_config(name), values, "Any setting of engine-proxy may be added here.")


def is_outdated(name: str) -> bool:
    """Whether its command names a file of Homebrew's that an upgrade has removed."""
    with suppress(InputError):
        words = load_settings(engine_config(name)).engine
        return any(_FROM_HOMEBREW.search(word) and Path(word).is_absolute() and not is_file(word) for word in words)
    return False


def _lasting(value: Any) -> Any:
    """Homebrew keeps each version in a folder of its own, which it deletes at the next. Its links stay."""
    if isinstance(value, list | tuple):
        return list(map(_lasting, value))
    if not (isinstance(value, str) and (keg := _IN_CELLAR.fullmatch(value))):
        return value
    links = (f"{keg['prefix']}/opt/{keg['name']}{keg['rest']}", f"{keg['prefix']}{keg['rest']}")
    real = os.path.realpath(value.removeprefix(keg["flag"]))
    return next((keg["flag"] + link for link in links if os.path.realpath(link) == real), value)


def store_default(game: str, name: str) -> None:
    _update(defaults_file(), {game: name}, "The engine that each game uses when none is given.")


def write_launcher(name: str, game: str) -> Path:
    """A program that needs no arguments."""
    return _write_launcher(name, [game_named(game).protocol, "--config", str(engine_config(name))])


def write_katrain_launcher(name: str) -> Path | None:
    """For a stored KataGo. KaTrain adds the rest of the command, with its own network and config."""
    words = load_settings(engine_config(name)).engine
    if not words or not is_program(EngineCommand(tuple(words), Path()), "katago"):
        return None
    return _write_launcher(f"{name}-katrain", ["analysis", "--overlay", "--view", "--", words[0]])


def _write_launcher(name: str, words: list[str]) -> Path:
    """An `.exe` on Windows, and elsewhere a script."""
    maker = ScriptMaker(None, str(home_folder() / "launchers"))
    maker.clobber, maker.set_mode, maker.variants = True, True, {""}
    maker.script_template = _LAUNCHER.format(words=ascii(words)).replace("%", "%%")
    try:
        return Path(maker.make(f"explain-{name} = engine_proxy.cli:main")[0])
    except OSError as error:
        raise InputError(f"cannot write a launcher in {maker.target_dir}: {error.strerror}") from error


def _update(path: Path, values: Mapping[str, Any], comment: str) -> None:
    """Keeps the user's other settings and comments. A value of None removes its key."""
    try:
        document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else f"# {comment}\n")
        for key, value in values.items():
            if value is None:
                document.pop(key, None)
            else:
                document[key] = value
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, [tomlkit.dumps(document).replace("\n", os.linesep).encode()])
    except (OSError, ValueError) as error:
        raise InputError(f"cannot update {path}: {error}") from error
