"""Does ahead what a GUI would otherwise wait for: compiling our code, and converting the engines' networks."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from typing import Any

from adapters.agents.agent import Agent
from adapters.agents.networks.discovery import find_network
from adapters.games.game import game_named
from engine_proxy.config.builtin_agent import builtin_network
from engine_proxy.config.home import engine_config
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings, load_settings
from engine_proxy.render.progress import progress_bar
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Evaluate, Explain, Job
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from explain.errors import ExplainError
from explain.evaluation import Request


def rehearse(games: Mapping[str, str]) -> None:
    """Takes the game of each stored engine. Starts none of them."""
    with progress_bar("Preparing, so that no GUI has to wait") as advance, closing(Service(Desk())) as service:
        for done, (name, game) in enumerate(games.items()):
            advance(done, len(games))
            try:
                for job in _jobs(name, game, is_first=game not in list(games.values())[:done]):
                    service.run(job)
            except ExplainError as error:
                print(f"engine-proxy: {name} is stored, but could not be prepared: {error}", file=sys.stderr)


def _jobs(name: str, game: str, *, is_first: bool) -> Iterator[Job[Any]]:
    history = game_named(game).start
    if is_first and (drill := game_named(game).drill.split()):
        for move in drill[:-1]:
            history = history.then(move)
        agent = Agent(game, None, builtin_network(game), True, effort="quick")
        yield Explain(agent, Settings(effort="quick"), Subject(history, drill[-1], "user"))
    agent = locate_agent(load_settings(engine_config(name)), game)
    if network := agent.model or (game_named(game).reads_networks and agent.engine and find_network(agent.engine)):
        alone = replace(agent, engine=None, model=network, values="policy")
        yield Evaluate(alone, [Request(history.position())])
