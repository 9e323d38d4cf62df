"""Which network lc0 plays by: a UCI option overrides the command line, which overrides the config file."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import platformdirs

from adapters.agents.networks.command_line import config_lines, could_be_weights, first_file, flag_values, is_program
from adapters.agents.networks.model_file import unpacked
from adapters.support.files import is_file
from adapters.support.processes import EngineCommand
from explain.errors import EvaluatorError

LC0_MAGIC = b"\x0d\xc0\x01\x00\x00"
_AUTODISCOVER, _BUILT_IN = "<autodiscover>", "<built in>"
_BACKENDS_WITHOUT_NETWORK = ("random", "trivial")
_LEAST_DISCOVERED_BYTES = 500_000


def find_network(engine: EngineCommand) -> Path | None:
    """A program of another name, such as a renamed lc0 or a wrapper, counts if it is plainly given weights."""
    known = is_program(engine, "lc0")
    words = [*_configured(engine, known), *engine.words[1:]]
    options = {name.lower(): value for name, value in engine.options}
    backend = options.get("backend") or ["", *flag_values(words, "-b", "--backend")][-1]
    flags = [name for name in flag_values(words, "-w", "--weights") if known or could_be_weights(Path(name))]
    named = options.get("weightsfile", [_AUTODISCOVER, *flags][-1])
    if backend in _BACKENDS_WITHOUT_NETWORK or named in ("", "<empty>", _BUILT_IN):
        return None
    if named == _AUTODISCOVER:
        return _discovered(engine) if known else None
    return engine.folder / named


def _configured(engine: EngineCommand, known: bool) -> list[str]:
    """Other engines may share lc0's folder, so its default file speaks only for a program of its name."""
    if named := flag_values(engine.words[1:], "-c", "--config"):
        path: Path | None = engine.folder / named[-1]
    else:
        path = first_file(folder / "lc0.config" for folder in _folders(engine, "config")) if known else None
    return [line if line.startswith("-") else f"--{line}" for line in config_lines(path)]


def _discovered(engine: EngineCommand) -> Path | None:
    """The newest network in the first folder that has any."""
    for folder in _folders(engine, "data"):
        files = []
        for path in (*folder.glob("*"), *folder.glob("networks/*")):
            with suppress(OSError):
                if path.is_file() and path.stat().st_size >= _LEAST_DISCOVERED_BYTES:
                    files.append((path.stat().st_mtime, path))
        for _, path in sorted(files, reverse=True):
            with suppress(EvaluatorError), unpacked(path) as content:
                if content.read(len(LC0_MAGIC)) == LC0_MAGIC:
                    return path
    return None


def _folders(engine: EngineCommand, kind: str) -> list[Path]:
    program = Path(engine.words[0])
    wrapped = program.resolve().parent.parent / "libexec" / program.name  # Homebrew's lc0 is a script that starts this.
    folders = [wrapped.parent if is_file(wrapped) else program.parent]
    if sys.platform == "darwin":
        folders.append(Path.home() / "Library" / ("Preferences/lc0" if kind == "config" else "lc0"))
    elif sys.platform != "win32":
        places = platformdirs.PlatformDirs("lc0", multipath=True)
        names = getattr(places, f"user_{kind}_dir"), *getattr(places, f"site_{kind}_dir").split(os.pathsep)
        folders += map(Path, names)
    return folders
