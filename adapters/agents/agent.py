"""Which agent to explain, and how to evaluate it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class EngineCommand:
    """How to start the user's engine."""

    words: tuple[str, ...]
    """The program, as an absolute path, and its arguments."""
    folder: Path
    """The working directory."""
    options: tuple[tuple[str, str], ...] = ()
    """UCI options that the user has set, as (name, value)."""


@dataclass(frozen=True)
class Agent:
    game: str
    engine: EngineCommand | None = None
    model: Path | None = None
    """A network named by the user, in place of the one that the engine loads."""
    device: str = "auto"
    depth: int = 8
    """How deep an engine searches when it values every move."""
    processes: int | None = None
    """How many engine processes to ask; None for one on each core, as memory allows."""
    values: Literal["policy", "lookahead", "search"] = "policy"
    """What the action values are. An engine whose network cannot be reached always searches."""
    candidates: int = 8
    """How many of the leading moves a lookahead tries; 0 for all."""
    visits: int = 100
    """The size of each search, for an engine that counts visits."""
    symmetries: bool = False
    profile: str | None = None
    """The player that a human-style network imitates, if not the one in the engine's config."""
    builtin: bool = False
    """Whether the model plays through our own search. An engine is then only that search's process."""
    notice: str | None = None
    """What every explanation by the model must say."""
