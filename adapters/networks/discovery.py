"""Finds the network that an engine's command line loads."""

import os
from itertools import pairwise, takewhile
from pathlib import Path

from adapters.agent import EngineCommand

_MODEL_FLAGS = ("-model", "--model")
_KATAGO_DEFAULTS = ("default_model.bin.gz", "default_model.txt.gz")


def find_network(engine: EngineCommand) -> Path | None:
    """A file that the command names is returned even if it is missing, so that the error can name it."""
    program, *arguments = engine.words
    for flag, value in pairwise(takewhile(lambda word: word != "--", arguments)):
        if flag in _MODEL_FLAGS:
            return engine.folder / value
    return _katago_default(Path(program), engine.folder) if "katago" in Path(program).name.lower() else None


def _katago_default(program: Path, folder: Path) -> Path | None:
    """KataGo looks beside its real executable and then, except on Windows, in its folder under HOME."""
    folders = [program.resolve().parent]
    if os.name != "nt":
        folders.append(folder / os.environ.get("HOME", "") / ".katago")
    paths = (place / name for place in folders for name in _KATAGO_DEFAULTS)
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113  (never raises)


def find_profile(engine: EngineCommand) -> str | None:
    """The kind of player that the engine tells its human-style network to imitate."""
    settings = ",".join(value for flag, value in pairwise(engine.words) if flag == "-override-config").split(",")
    return dict(setting.partition("=")[::2] for setting in settings).get("humanSLProfile")
