"""Picks the evaluator that speaks for an agent, and says why in its `info.settings["reason"]`."""

import filecmp
import math
import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from adapters.agents.agent import Agent, nothing_to_ask
from adapters.agents.engines.protocols import open_pool
from adapters.agents.lookahead import Lookahead
from adapters.agents.networks.discovery import find_network
from adapters.agents.networks.katago.engine import find_profile
from adapters.agents.search.analyst import Analyst
from adapters.agents.search.evaluator import SearchEvaluator
from adapters.agents.solving import Solver, is_solvable
from adapters.agents.wrapper import Wrapper
from adapters.games.game import game_named
from explain.analysis import EFFORTS
from explain.driver import Driver
from explain.errors import EvaluatorError
from explain.evaluation import Evaluator


def open_evaluator(agent: Agent, own: Evaluator | None = None) -> Evaluator:
    """`own` is an agent written in Python, which takes the place of the engine and the model."""
    if own:
        return _with_values(agent, own, "the agent was given in Python")
    if agent.engine is None or agent.builtin:
        if agent.model is None or (agent.is_shipped and not agent.model.exists()):
            raise nothing_to_ask(agent.game)
        return _network(agent, agent.model, True, "there is no engine, so the model plays by itself")
    if agent.values == "search":
        return _engine(agent, "a search by the engine was asked for")
    named = find_network(agent.engine) if game_named(agent.game).reads_networks else None
    if agent.model:
        if _same_content(agent.model, named):
            return _network(agent, agent.model, True, "the model that was named is the one that the engine loads")
        return _network(agent, agent.model, False, "the model that was named is not known to be the engine's own")
    if named is None:
        return _engine(agent, "the engine names no network that can be read")
    if not os.path.lexists(named):
        return _engine(agent, f"the engine's network {named.name} is not on this machine")
    return _network(agent, named, True, f"the engine loads {named.name}")


def open_driver(agent: Agent, own: Evaluator | None = None) -> Driver:
    """With the search that gives its verdicts, unless it searches by itself or is too slow to."""
    factor = EFFORTS[agent.effort]
    agent = replace(
        agent, visits=math.ceil(agent.visits * factor), depth=max(1, agent.depth + round(math.log2(factor)))
    )
    bare = evaluator = open_evaluator(agent, own)
    while isinstance(bare, Wrapper):
        bare = bare.inner
    if getattr(bare, "can_judge", False):
        return Driver(evaluator, _judge(bare))
    if bare.searches or "default_seconds" in bare.info.settings or not getattr(bare, "has_policy", True):
        return Driver(evaluator)
    is_engines_own = agent.engine and not (own or agent.builtin) and bare.info.kind == "network"
    driver = Driver(evaluator, Driver(Analyst(bare)), partial(_engine_judge, agent) if is_engines_own else None)
    if agent.is_shipped and not own:  # Any other network is explained as it is.
        driver.endgame = is_solvable, Driver(Solver())
    return driver


def _judge(pool: Evaluator) -> Driver:
    searching = Wrapper(pool, {})
    searching.searches = True
    return Driver(searching)


def _engine_judge(agent: Agent) -> Driver:
    """Raises EvaluatorError if the engine cannot be started, or cannot search only some moves."""
    pool = open_pool(replace(agent, values="search"))
    if not getattr(pool, "can_judge", False):
        pool.close()
        raise EvaluatorError(f"{pool.info.name} cannot search only some moves")
    return _judge(pool)


def _network(agent: Agent, path: Path, is_own: bool, reason: str) -> Evaluator:
    from adapters.agents.networks.evaluator import open_network  # Asking an engine needs no ONNX Runtime.

    network = open_network(
        path,
        game=agent.game,
        device=agent.device,
        kind="network" if is_own else "surrogate",
        symmetries=agent.symmetries,
        profile=agent.profile or (find_profile(agent.engine) if agent.engine else None),
    )
    return _with_values(agent, network, reason, agent.notice)


def _engine(agent: Agent, reason: str) -> Evaluator:
    if agent.device not in ("auto", "cpu"):
        raise EvaluatorError(f"the device {agent.device} cannot be chosen: the engine is asked directly, as {reason}")
    pool = open_pool(agent)
    settings = pool.info.settings
    reason, has_network = f"{reason}; {settings['reason']}", settings.get("values") == "policy"
    ignored = {
        "lookahead": agent.values == "lookahead" and not has_network,
        "symmetries": agent.symmetries and not settings.get("symmetries"),
        "profile": agent.profile,
        "model": agent.model,
    }
    unused = ", ".join(name for name, so in ignored.items() if so)
    notice = f"the engine is asked directly, so these settings have no effect: {unused}" if unused else None
    if has_network:
        return _with_values(agent, pool, reason, notice)
    return Wrapper(pool, {"reason": reason, "values": "search"}, notice)


def _with_values(agent: Agent, network: Evaluator, reason: str, notice: str | None = None) -> Evaluator:
    is_mute = agent.values != "search" and not getattr(network, "has_policy", True)
    reason += "; it has only a value head, so every move is tried" * is_mute
    network = Wrapper(network, {"reason": reason, "values": agent.values}, notice)
    if agent.values == "search":
        return SearchEvaluator(network, agent.visits)
    return Lookahead(network, 0 if is_mute else agent.candidates) if is_mute or agent.values == "lookahead" else network


def _same_content(first: Path, second: Path | None) -> bool:
    try:
        return first == second or (second is not None and filecmp.cmp(first, second, shallow=False))
    except OSError:
        return False
