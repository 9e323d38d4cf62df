"""How to start the built-in agent. Imports nothing heavy."""

import os
import sys
from pathlib import Path

from adapters.games.game import game_named, variant_of
from adapters.support.processes import EngineCommand
from engine_proxy.config.settings import Settings

MOST_VISITS = 50_000
"""About half a gigabyte of tree on the largest boards."""

_NETWORKS = Path(__file__).absolute().parents[1] / "builtin" / "networks"
_PROGRAM = ("-P", "-m", "engine_proxy.builtin")


def builtin_network(game: str) -> Path:
    """Not every game has one."""
    return _NETWORKS / f"{game}.onnx"


def builtin_notice(game: str) -> str:
    advice = ". For a strong engine, run engine-proxy setup or put its command after --"
    return f"This explains the small built-in agent{advice if game_named(game).engines else ''}"


def builtin_engine(game: str, settings: Settings) -> EngineCommand:
    """It plays by the settings' model, or else by the network that ships with it."""
    model = builtin_network(game) if settings.model is None else Path(settings.model).absolute()
    protocol = game_named(game).protocol
    words = [protocol, "--model", str(model), "--visits", str(settings.visits), "--device", settings.device]
    if variant_of(game):
        words += ["--variant", game]
    for name in ("temperature", "seed", "profile"):
        if (value := getattr(settings, name)) is not None:
            words += [f"--{name}={value}"]
    return EngineCommand((sys.executable, *_PROGRAM, *words), Path.cwd())


def is_builtin_engine(engine: EngineCommand) -> bool:
    return _PROGRAM[-1] in engine.words[1 : 1 + len(_PROGRAM)]


def is_builtin_network(path: Path | str) -> bool:
    return Path(os.path.realpath(path)).parent == _NETWORKS.resolve()
