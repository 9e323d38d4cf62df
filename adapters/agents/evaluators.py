"""Picks the evaluator that speaks for an agent, and says why in its `info.settings["reason"]`."""

import filecmp
import os
from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from pathlib import Path

from adapters.agents.agent import Agent
from adapters.agents.lookahead import Lookahead
from adapters.agents.networks.discovery import find_network, find_profile
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Evaluator, Failure, Request, Result
from explain.explanation import EvaluatorInfo


def open_evaluator(agent: Agent, own: Evaluator | None = None) -> Evaluator:
    """`own` is an agent written in Python, which takes the place of the engine and the model."""
    if own:
        return _with_values(agent, own, "the agent was given in Python")
    if agent.engine is None or agent.builtin:
        if agent.model is None:
            raise InputError("there is nothing to explain with: give an engine or a model")
        return _network(agent, agent.model, True, "there is no engine, so the model plays by itself")
    if agent.values == "search":
        return _engine(agent, "a search by the engine was asked for")
    named = find_network(agent.engine)
    if agent.model:
        if _same_content(agent.model, named):
            return _network(agent, agent.model, True, "the model that was named is the one that the engine loads")
        return _network(agent, agent.model, False, "the model that was named is not known to be the engine's own")
    if named is None:
        return _engine(agent, "the engine names no network that can be read")
    if not os.path.lexists(named):
        return _engine(agent, f"the engine's network {named.name} is not on this machine")
    return _network(agent, named, True, f"the engine loads {named.name}")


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
    pool = _ENGINE_POOLS[agent.game](agent)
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
    return _with_values(agent, pool, reason, notice) if has_network else _Justified(pool, reason, "search", notice)


def _with_values(agent: Agent, network: Evaluator, reason: str, notice: str | None = None) -> Evaluator:
    if agent.values == "search":
        from adapters.agents.search.evaluator import SearchEvaluator

        return _Justified(SearchEvaluator(network, agent.visits), reason, "search", notice)
    if not getattr(network, "has_policy", True):
        reason += "; it has only a value head, so every move is tried"
        return Lookahead(_Justified(network, reason, "lookahead", notice), 0)
    network = _Justified(network, reason, agent.values, notice)
    return Lookahead(network, agent.candidates) if agent.values == "lookahead" else network


def _uci_pool(agent: Agent) -> Evaluator:
    from adapters.agents.engines.uci_pool import open_uci_pool

    assert agent.engine
    return open_uci_pool(agent.engine, depth=agent.depth, processes=agent.processes, visits=agent.visits)


def _gtp_pool(agent: Agent) -> Evaluator:
    from adapters.agents.engines.gtp_pool import open_gtp_pool

    return open_gtp_pool(agent)


_ENGINE_POOLS: dict[str, Callable[[Agent], Evaluator]] = {"chess": _uci_pool, "go": _gtp_pool}


def _same_content(first: Path, second: Path | None) -> bool:
    try:
        return first == second or (second is not None and filecmp.cmp(first, second, shallow=False))
    except OSError:
        return False


class _Justified:
    """An evaluator whose `info` also says why it was picked, and what its values are."""

    def __init__(self, evaluator: Evaluator, reason: str, values: str, notice: str | None) -> None:
        self._evaluator, self._settings, self._notice = evaluator, {"reason": reason, "values": values}, notice
        self.searches, self.batch_size = evaluator.searches, evaluator.batch_size

    @property
    def info(self) -> EvaluatorInfo:
        info = self._evaluator.info
        notice = "; ".join(filter(None, [info.notice, self._notice])) or None
        return replace(info, settings=info.settings | self._settings, notice=notice)

    def evaluate(
        self, requests: Sequence[Request], stopped: Callable[[], bool]
    ) -> Generator[Result | Failure, None, None]:
        return self._evaluator.evaluate(requests, stopped)

    def close(self) -> None:
        self._evaluator.close()
