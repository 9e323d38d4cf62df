"""Finds the engines that are installed, and tells which game a command plays."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from adapters.agents.engines.channel import Channel
from adapters.games.game import all_games, game_over
from adapters.support.processes import EngineCommand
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


def find_engines() -> Iterator[Found]:
    """Runs none of them."""
    for game in all_games():
        for name, arguments in game.engines.items():
            with suppress(InputError):
                program = find_program(name, Path(os.devnull))
                yield Found(name, game.name, program, arguments(program) if callable(arguments) else arguments)


def detect_game(engine: EngineCommand, variant: str | None = None) -> str:
    """An engine answers `uci` or, if it speaks GTP, refuses it."""
    deadline = time.monotonic() + START_SECONDS
    with closing(Channel(engine)) as channel:
        channel.send(["uci"])
        while time.monotonic() < deadline:
            line = channel.receive(0.2) or ""
            if line.startswith(("uciok", "? ")):
                return game_over("uci" if line.startswith("uciok") else "gtp", variant).name
        raise EvaluatorError(f"{channel.name} answered neither in UCI nor in GTP within {START_SECONDS} s")
