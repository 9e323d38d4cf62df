"""Picks the evaluator that speaks for an agent."""

import filecmp
from collections.abc import Callable
from pathlib import Path

from adapters.agent import Agent
from adapters.networks.discovery import find_network
from explain.errors import EvaluatorError
from explain.evaluation import Evaluator


def open_evaluator(agent: Agent) -> Evaluator:
    own_network = find_network(agent.engine) if agent.engine else None
    if network := agent.model or own_network:
        from adapters.networks.evaluator import open_network  # Asking an engine needs no ONNX Runtime.

        is_own = agent.engine is None or _same_content(network, own_network)
        return open_network(network, game=agent.game, device=agent.device, kind="network" if is_own else "surrogate")
    if agent.engine is None:
        raise EvaluatorError("there is nothing to explain with: give an engine's command after --, or --model FILE")
    if agent.game not in _ENGINE_POOLS:
        name = Path(agent.engine.words[0]).name
        raise EvaluatorError(f"the command line of {name} names no network; --model FILE lets one stand in")
    if agent.device not in ("auto", "cpu"):
        raise EvaluatorError(f"the device {agent.device} cannot be used: this engine is asked directly, on the CPU")
    return _ENGINE_POOLS[agent.game](agent)


def _uci_pool(agent: Agent) -> Evaluator:
    from adapters.engines.uci_pool import open_uci_pool

    assert agent.engine
    return open_uci_pool(agent.engine, depth=agent.depth, processes=agent.processes)


_ENGINE_POOLS: dict[str, Callable[[Agent], Evaluator]] = {"chess": _uci_pool}


def _same_content(first: Path, second: Path | None) -> bool:
    try:
        return first == second or (second is not None and filecmp.cmp(first, second, shallow=False))
    except OSError:
        return False
