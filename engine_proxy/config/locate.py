"""Turns settings into an agent: finds the engine's program, and the folder in which its command works."""

import os
import shutil
import sys
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path

from adapters.agents.agent import Agent, AgentSettings, nothing_to_ask
from adapters.support.files import is_file
from adapters.support.processes import EngineCommand
from engine_proxy.config.builtin_agent import (
    builtin_engine,
    builtin_network,
    builtin_notice,
    is_builtin_engine,
    is_builtin_network,
)
from engine_proxy.config.home import default_config
from engine_proxy.config.settings import Settings, load_settings
from explain.errors import InputError

# Debian and Homebrew put engines where the PATH of a GUI often does not reach.
ENGINE_FOLDERS = ("/usr/games", "/usr/local/games", "/opt/homebrew/bin", "/usr/local/bin")


def choose_engine(settings: Settings, game: str) -> Settings:
    """The engine is the one that the command line or the config gave, else the one that `setup` stored."""
    if settings.engine:
        return settings
    if path := default_config(game):
        stored = load_settings(path)
        return replace(settings, engine=stored.engine, folder=stored.folder, model=settings.model or stored.model)
    return settings


def locate_agent(settings: Settings, game: str) -> Agent:
    settings = choose_engine(settings, game)
    engine = locate_engine(settings.engine, settings.folder) if settings.engine else None
    model = None
    if settings.model is not None:
        folders = [Path.cwd(), *(_own_folders(Path(engine.words[0])) if engine else [])]
        model = next((folder / settings.model for folder in folders if is_file(folder / settings.model)), None)
        if model is None:
            raise InputError(f"the model {settings.model} does not exist")
    builtin = engine is None or is_builtin_engine(engine)
    if engine and builtin:
        from adapters.agents.networks.discovery import find_network  # Other engines' handshakes need not wait for it.

        own = find_network(engine) or builtin_network(game)
        builtin, model = model is None or model.resolve() == own.resolve(), model or own
    elif builtin:
        model = model or builtin_network(game)
    shared = {item.name: getattr(settings, item.name) for item in fields(AgentSettings)}
    notice = builtin_notice(game) if builtin and model and is_builtin_network(model) else None
    return Agent(game, engine, model, builtin, notice, **shared)


def locate_player(settings: Settings, game: str) -> Agent:
    """An agent that has an engine to play its moves: the built-in one, if there is no other."""
    agent = locate_agent(settings, game)
    if agent.is_shipped and not builtin_network(game).exists():
        raise nothing_to_ask(game)
    return replace(agent, engine=agent.engine or builtin_engine(game, replace(settings, model=str(agent.model))))


def locate_engine(words: Sequence[str], folder: str | None = None) -> EngineCommand:
    """Sabaki starts an engine in the engine's own folder, so a command that worked there must work here too."""
    here = Path(folder or ".").absolute()
    program, arguments = find_program(words[0], here), words[1:]
    # A GUI that meant to start the engine in its own folder has started us in ours.
    started_at_home = folder is None and here == Path(sys.argv[0]).absolute().parent
    missing = [word for word in arguments if not is_file(here / word)]
    homes = _own_folders(program)
    home = next((home for home in homes if any(_names_a_file(word, home) for word in missing)), None)
    if home is None and not (started_at_home and os.access(homes[0], os.W_OK)):
        return EngineCommand((str(program), *arguments), here)
    kept = (str(here / word) if _names_a_file(word, here) else word for word in arguments)
    return EngineCommand((str(program), *kept), home or homes[0])


def find_program(name: str, folder: Path) -> Path:
    beside = str(folder / Path(name).expanduser())
    if Path(name).name != name:
        found = shutil.which(beside)
    else:
        found = shutil.which(name) or shutil.which(name, path=os.pathsep.join(ENGINE_FOLDERS)) or shutil.which(beside)
    if found is None:
        if is_file(Path(beside)):
            raise InputError(f"the engine {name} is not executable")
        advice = "; give the program and each of its arguments as separate words" if " -" in name else ""
        raise InputError(f"the engine {name} was not found{advice}")
    return Path(found).absolute()


def _own_folders(program: Path) -> list[Path]:
    return [program.parent, program.resolve().parent]


def _names_a_file(word: str, folder: Path) -> bool:
    """A plain word such as `gtp` is a subcommand, even if some file has that name."""
    return not word.isalpha() and is_file(folder / word)
