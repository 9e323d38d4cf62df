"""Opens an engine in its game's protocol, whose code is imported only then."""

from importlib import import_module
from typing import Any, cast

from adapters.agents.agent import Agent
from adapters.agents.contestant import Contestant, Limits
from adapters.agents.engines.pool import EnginePool
from adapters.games.game import game_named
from adapters.support.processes import EngineCommand
from explain.evaluation import Evaluator


def open_pool(agent: Agent) -> Evaluator:
    """Further processes of the engine. Raises EvaluatorError unless it starts, and can value or choose a move."""
    prober = _part(agent.game, "prober")
    return EnginePool(lambda: prober(agent), agent.processes)


def open_player(game: str, engine: EngineCommand, limits: Limits) -> Contestant:
    return cast(Contestant, _part(game, "player")(game, engine, limits))


def _part(game: str, part: str) -> Any:
    """Such as `GtpPlayer` in `gtp.player`."""
    protocol = game_named(game).protocol
    return getattr(import_module(f"{__package__}.{protocol}.{part}"), f"{protocol} {part}".title().replace(" ", ""))
