"""Finds the engines that are installed, and tells which game a command plays."""

import os
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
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
    seen = set()
    for game in all_games():
        for name, arguments in game.engines.items():
            with suppress(InputError):
                program = find_program(name, Path(os.devnull))
                words = arguments(program) if callable(arguments) else arguments
                yield Found(f"{name}-{game.name}" if name in seen else name, game.name, program, words)
                seen.add(name)


def detect_game(engine: EngineCommand, variant: str | None = None) -> str:
    greeting = _greeting(engine)
    game = game_over("gtp" if greeting == "gtp" else "uci", variant)
    if greeting == "gtp":
        return game.name
    from adapters.agents.engines.uci.manner import ask_manner

    engine = replace(engine, options=(("UCI_Variant", game.dialect.variants[0]),))
    played = ask_manner(engine, game, (greeting,)).game
    if variant and played != game:
        raise InputError(f"{Path(engine.words[0]).name} plays {played.name}, and not {variant}")
    return played.name


def _greeting(engine: EngineCommand) -> str:
    """An engine answers `uci`; or refuses it, if it speaks GTP; or else ignores it or exits, if it speaks UCCI."""
    failures = []
    for greetings in (["uci", "ucci"], ["ucci"]):
        deadline = time.monotonic() + START_SECONDS
        with closing(Channel(engine)) as channel:
            channel.send(greetings)
            try:
                while time.monotonic() < deadline:
                    line = channel.receive(0.2) or ""
                    if line.startswith(("uciok", "ucciok", "? ")):
                        return line.partition("ok")[0] if line[0] == "u" else "gtp"
            except EvaluatorError as error:
                failures.append(error)
                continue
        raise EvaluatorError(f"{channel.name} answered neither in UCI nor in GTP within {START_SECONDS} s")
    raise failures[0]
