"""Which agent to explain, and how to evaluate it."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from adapters.games.game import game_named
from adapters.support.processes import EngineCommand
from explain.errors import InputError


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    """Those of the user's settings that say how an agent is asked."""

    effort: Literal["quick", "normal", "deep"] = "normal"
    """How much work goes into verdicts and maps. It also multiplies `visits`, and adds to `depth`."""
    values: Literal["policy", "lookahead", "search"] = "policy"
    """What a network's action values are."""
    candidates: int = 8
    """How many of the leading moves a lookahead tries; 0 for all."""
    visits: int = 100
    """The size of each search by a Go engine, lc0 or the built-in agent."""
    symmetries: bool = False
    """Whether a Go network's answers are averaged over the board's eight symmetries."""
    profile: str | None = None
    """The player that a human-style network imitates, such as `rank_5k`, if not the one in the engine's config."""
    device: str = "auto"
    depth: int = 8
    """How deep a UCI engine searches when it values every move."""
    processes: int | None = None
    """How many further engine processes are asked. By default one for each core, as memory allows."""


@dataclass(frozen=True)
class Agent(AgentSettings):
    """An agent whose files have been found."""

    game: str
    engine: EngineCommand | None = None
    model: Path | None = None
    """A network named by the user, in place of the one that the engine loads."""
    builtin: bool = False
    """Whether the model plays through our own search. An engine is then only that search's process."""
    notice: str | None = None
    """What every explanation by the model must say."""

    @property
    def is_shipped(self) -> bool:
        """Whether the model is one of our own small networks."""
        return self.notice is not None

    def with_options(self, options: tuple[tuple[str, str], ...]) -> Self:
        return replace(self, engine=replace(self.engine, options=options)) if self.engine else self


def nothing_to_ask(game: str) -> InputError:
    advice = game_named(game).advice or "give an engine or a model"
    return InputError(f"there is nothing to explain {game} with: {advice}")
