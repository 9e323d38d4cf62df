"""`engine-proxy setup`"""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from adapters.games.game import GAMES, game_named, variant_of
from engine_proxy.commands.install import store
from engine_proxy.commands.install.finder import detect_game, find_engines
from engine_proxy.commands.install.steps import steps
from engine_proxy.commands.options import add_proxy_settings, read_settings
from engine_proxy.config.home import engine_config, read_defaults
from engine_proxy.config.locate import locate_agent, locate_engine
from engine_proxy.config.settings import Settings
from explain.errors import InputError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--name", help="the name under which the engine is stored (default: its program's)")
    add_proxy_settings(parser)
    parser.epilog = "After -- give an engine's command line, to store it with these settings. Without one, it searches."


def run(arguments: Namespace) -> int:
    settings = read_settings(arguments)
    if settings.engine:
        games = _store_given(settings, arguments.name)
    elif arguments.name or settings != Settings():
        raise InputError("a name or a setting belongs to one engine: give its command line after --")
    else:
        games = _store_found()
    launchers = {name: store.write_launcher(name, game) for name, game in games.items()}
    defaults = read_defaults()
    for game in GAMES:
        protocol = game_named(game).protocol
        names = [name for name in games if games[name] == game]
        for name in names:
            command = f"engine-proxy-{protocol}{f' --variant {game}' if variant_of(game) else ''}"
            role = f", and what {command} starts" if defaults[game] == name else ""
            print(f"{name} ({game}{role})\n  {'config':<14}{engine_config(name)}\n  {'launcher':<14}{launchers[name]}")
        if names:
            shown = next((name for name in names if name == defaults[game]), names[0])
            others = "; for another engine, use its launcher" if len(names) > 1 else ""
            print(f"\nTo use {shown} in a GUI{others}:", *steps(protocol, launchers[shown], game), "", sep="\n")
    for name in games:
        if launcher := store.write_katrain_launcher(name):
            print(f"To use {name} in KaTrain:", *steps("analysis", launcher), "", sep="\n")
    from engine_proxy.commands.install.rehearsal import rehearse  # A refusal need not wait for NumPy.

    sys.stdout.flush()
    rehearse(games)
    print("To check it all: engine-proxy doctor")
    return 0


def _store_given(settings: Settings, name: str | None) -> dict[str, str]:
    """The engine is started once, and becomes its game's default."""
    if name is not None:
        store.check_name(name)
    engine = locate_engine(settings.engine, settings.folder)
    game, name = detect_game(engine, settings.variant), name or store.free_name(engine.words, settings.variant)
    model = locate_agent(settings, game).model if settings.model else None
    unset = asdict(Settings())
    located = {
        "engine": list(engine.words),
        "folder": str(engine.folder),
        "model": str(model) if model else None,
        "variant": variant_of(game),
    }
    log = {"log": str(Path(settings.log).absolute())} if settings.log else {}
    store.store_engine(name, {k: v for k, v in asdict(settings).items() if v != unset[k]} | located | log)
    store.store_default(game, name)
    return {name: game}


def _store_found() -> dict[str, str]:
    """Changes no default that is already there, and no config unless an upgrade has taken its files away."""
    games = {}
    for name, game, program, arguments in find_engines():
        if not engine_config(name).exists() or (arguments is not None and store.is_outdated(name)):
            if arguments is None:
                print(f"{program} is installed, but its network was not found. Run: engine-proxy setup -- COMMAND\n")
                continue
            store.store_engine(name, {"engine": [str(program), *arguments], "variant": variant_of(game)})
        if not read_defaults()[game]:
            store.store_default(game, name)
        games[name] = game
    if not games:
        raise InputError("no engine was found; give its command line: engine-proxy setup -- PROGRAM ARGUMENTS")
    return games
