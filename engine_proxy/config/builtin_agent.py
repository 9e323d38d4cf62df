"""How to start the built-in agent. Imports nothing heavy."""

import os
import sys
from pathlib import Path

from adapters.agents.agent import EngineCommand
from engine_proxy.config.settings import Settings

NETWORKS = {
    game: Path(__file__).absolute().parents[1] / "builtin/networks" / f"{game}.onnx" for game in ("go", "chess")
}
PROTOCOLS = {"go": "gtp", "chess": "uci"}
NOTICE = (
    "This explains the small built-in agent. For a strong engine, run engine-proxy setup or put its command after --"
)
_PROGRAM = ("-P", "-m", "engine_proxy.builtin")


def builtin_engine(game: str, settings: Settings) -> EngineCommand:
    """It plays by the settings' model, or else by the network that ships with it."""
    model = NETWORKS[game] if settings.model is None else Path(settings.model).absolute()
    words = [PROTOCOLS[game], "--model", str(model), "--visits", str(settings.visits), "--device", settings.device]
    for name in ("temperature", "seed", "profile"):
        if (value := getattr(settings, name)) is not None:
            words += [f"--{name}={value}"]
    return EngineCommand((sys.executable, *_PROGRAM, *words), Path.cwd())


def is_builtin_engine(engine: EngineCommand) -> bool:
    return _PROGRAM[-1] in engine.words[1 : 1 + len(_PROGRAM)]


def is_builtin_network(path: Path | str) -> bool:
    return os.path.realpath(path) in map(os.path.realpath, NETWORKS.values())
