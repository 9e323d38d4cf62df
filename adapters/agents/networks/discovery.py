"""Finds the network that an engine plays by, from its command line, its config files and its options."""

from pathlib import Path

from adapters.agents.networks.katago import engine as katago
from adapters.agents.networks.lc0 import engine as lc0
from adapters.agents.networks.leela_zero import engine as leela_zero
from adapters.support.processes import EngineCommand

_FINDERS = (katago.find_network, leela_zero.find_network, lc0.find_network)
_ELSEWHERE = ("ssh", "plink", "docker", "podman", "kubectl", "wsl")
"""After these, a path names another machine's file, even if there is one of that name here."""


def find_network(engine: EngineCommand) -> Path | None:
    """A file that the engine names is returned even if it is missing, so that a message can name it."""
    if any(Path(word).name.lower().removesuffix(".exe") in _ELSEWHERE for word in engine.words):
        return None
    return next((path for find in _FINDERS if (path := find(engine))), None)
