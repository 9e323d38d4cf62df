"""Finds the engines that are installed, and tells which game a command plays."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from adapters.agents.agent import EngineCommand
from adapters.agents.engines.channel import Channel
from engine_proxy.config.locate import find_program
from explain.errors import EvaluatorError, InputError

START_SECONDS = 300
"""KataGo may tune itself to a graphics card when it first starts."""


class Found(NamedTuple):
    name: str
    game: str
    program: Path
    arguments: list[str] | None
    """None if the program is there but the files that it needs are not."""


def _katago_arguments(program: Path) -> list[str] | None:
    """Its releases keep the files beside the program, and conda and Homebrew under their prefix."""
    beside = program.resolve().parent
    prefixes = [beside.parent / part for part in ("var/katago", "share/katago")]
    folders = [
        beside,
        Path.home() / ".katago",
        *prefixes,
        *(p / sub for p in prefixes for sub in ("weights", "configs")),
    ]

    def matches(*patterns: str) -> list[Path]:
        return [path for pattern in patterns for folder in folders for path in sorted(folder.glob(pattern))]

    # A human-style network is meant to be loaded beside another.
    networks = [path for path in matches("default_model.*.gz", "kata*.bin.gz", "*.bin.gz") if "human" not in path.name]
    configs = matches("default_gtp.cfg", "gtp.cfg", "gtp_custom.cfg", "gtp_example.cfg")
    return ["gtp", "-model", str(networks[0]), "-config", str(configs[0])] if networks and configs else None


def _leela_zero_arguments(program: Path) -> list[str] | None:
    weights = Path.home() / ".local/share/leela-zero/best-network"
    return ["--gtp", "--weights", str(weights)] if weights.is_file() else None


# The first of each game becomes its default. Pachi is left out: Debian's `pachi` is an arcade game.
_KNOWN: dict[str, tuple[str, list[str] | Callable[[Path], list[str] | None]]] = {
    "katago": ("go", _katago_arguments),
    "leelaz": ("go", _leela_zero_arguments),
    "gnugo": ("go", ["--mode", "gtp"]),
    "stockfish": ("chess", []),
    "lc0": ("chess", []),
    "fairy-stockfish": ("chess", []),
    "ethereal-chess": ("chess", []),
    "toga2": ("chess", []),
    "gnuchess": ("chess", ["--uci"]),
}


def find_engines() -> Iterator[Found]:
    """Runs none of them."""
    for name, (game, arguments) in _KNOWN.items():
        try:
            program = find_program(name, Path(os.devnull))
        except InputError:
            continue
        yield Found(name, game, program, arguments(program) if callable(arguments) else arguments)


def detect_game(engine: EngineCommand) -> str:
    """A chess engine answers `uci`, and a Go engine refuses it."""
    deadline = time.monotonic() + START_SECONDS
    with closing(Channel(engine)) as channel:
        channel.send(["uci"])
        while time.monotonic() < deadline:
            line = channel.receive(0.2) or ""
            if line.startswith(("uciok", "? ")):
                return "chess" if line.startswith("uciok") else "go"
        raise EvaluatorError(f"{channel.name} answered neither in UCI nor in GTP within {START_SECONDS} s")
