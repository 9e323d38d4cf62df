"""Which network KataGo plays by, and whom it imitates."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from adapters.agents.networks.command_line import config_lines, first_file, flag_values, is_program
from adapters.support.processes import EngineCommand

_SETTING = re.compile(r'\s*(\w+)\s*=\s*"?([^"#]*)')
_INCLUDE = re.compile(r"""@include[\s=]+["']?([^"'#]*)""")


def find_network(engine: EngineCommand) -> Path | None:
    human = _flag(engine, "human-model")
    if human and _human_share(engine) > 0.5:
        return engine.folder / human[-1]
    if named := _flag(engine, "model"):
        return engine.folder / named[-1]
    return _default(engine, "default_model.bin.gz", "default_model.txt.gz")


def find_profile(engine: EngineCommand) -> str | None:
    """The kind of player that the engine tells a human-style network to imitate."""
    return _settings(engine).get("humanSLProfile") or None


def fixed_point_of_view(engine: EngineCommand) -> str | None:
    """The colour for which its config makes it report every winrate, if not the side to move."""
    letter = _settings(engine).get("reportAnalysisWinratesAs", "")[:1].lower()
    return {"b": "black", "w": "white"}.get(letter)


def _human_share(engine: EngineCommand) -> float:
    """How much of the choice of a move is left to the human-style network."""
    try:
        return float(_settings(engine).get("humanSLChosenMoveProp", 0))
    except ValueError:
        return 0


def _flag(engine: EngineCommand, name: str) -> list[str]:
    return flag_values(engine.words[1:], f"-{name}", f"--{name}")


def _settings(engine: EngineCommand) -> dict[str, str]:
    named = [engine.folder / name for name in _flag(engine, "config")]
    files: list[Path | None] = [*named] or [_default(engine, "default_gtp.cfg")]
    lines = [line for path in files if path for line in _lines(path, set())]
    lines += ",".join(_flag(engine, "override-config")).split(",")
    return {match[1]: match[2].strip() for match in map(_SETTING.match, lines) if match} | dict(engine.options)


def _lines(path: Path, seen: set[str]) -> Iterator[str]:
    if (name := os.path.normpath(path)) in seen:
        return
    seen.add(name)
    for line in config_lines(path):
        yield from _lines(path.parent / match[1].strip(), seen) if (match := _INCLUDE.match(line)) else [line]


def _default(engine: EngineCommand, *names: str) -> Path | None:
    """KataGo looks beside its real executable and then, except on Windows, in its folder under HOME."""
    if not is_program(engine, "katago"):
        return None
    folders = [Path(engine.words[0]).resolve().parent]
    if os.name != "nt":
        folders.append(engine.folder / os.environ.get("HOME", "") / ".katago")
    return first_file(folder / name for folder in folders for name in names)
