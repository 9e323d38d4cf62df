"""Reads an engine's command line and config files, without ever failing: the engine judges them, not we."""

from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from adapters.support.files import is_file
from adapters.support.processes import EngineCommand

_MAX_CONFIG_LETTERS = 1 << 20


def flag_values(words: Iterable[str], *flags: str) -> list[str]:
    """Of `FLAG VALUE` and `FLAG=VALUE`, in order."""
    values, rest = [], takewhile(lambda word: word != "--", words)
    for word in rest:
        flag, equals, value = word.partition("=")
        if flag in flags and (found := value if equals else next(rest, None)) is not None:
            values.append(found)
    return values


def is_program(engine: EngineCommand, *names: str) -> bool:
    """Releases carry their version and platform in their names."""
    return any(name in Path(engine.words[0]).name.lower() for name in names)


def first_file(paths: Iterable[Path]) -> Path | None:
    return next(filter(is_file, paths), None)


def config_lines(path: Path | None) -> list[str]:
    """Without blank lines and lines of comment."""
    if path is None or first_file([path]) is None:
        return []
    try:
        with path.open(encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = file.read(_MAX_CONFIG_LETTERS).split("\n")
    except OSError:
        return []
    return [text for line in lines if (text := line.strip()) and not text.startswith("#")]


def could_be_weights(path: Path) -> bool:
    """For programs that we do not know, in which `-w` may mean anything."""
    return path.suffix.lower() in (".gz", ".pb", ".onnx")
