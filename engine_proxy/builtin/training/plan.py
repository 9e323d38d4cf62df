"""What to train, and how. These are the tables of a training config."""

import math
from dataclasses import dataclass

from adapters.games.game import game_named
from adapters.games.schooling import Schooling
from explain.errors import InputError

_LARGEST_BOARD = 25


@dataclass(frozen=True, kw_only=True)
class Stage:
    rounds: int = 100
    minutes: float | None = None
    """Ends the stage sooner, with the learning rate decayed in full."""
    games: int = 8
    """In each round."""
    batch: int = 256
    window: int = 100_000
    """How many of the latest positions the replay buffer keeps, for each board size."""
    learning_rate: float = 1e-3
    temperature: float = 1.0

    def __post_init__(self) -> None:
        _check_positive(self, "rounds", "minutes", "games", "batch", "window", "learning_rate", "temperature")


@dataclass(frozen=True, kw_only=True)
class Supervised(Stage):
    records: tuple[str, ...] = ()
    engine: tuple[str, ...] = ()
    model: str | None = None
    depth: int = 4
    visits: int = 100
    reuse: float = 8.0
    """How many times a position is trained on, on average."""
    processes: int | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_positive(self, "depth", "visits", "reuse", "processes")


@dataclass(frozen=True, kw_only=True)
class SelfPlay(Stage):
    games: int = 64
    komi: float = 7.5
    entropy: float = 0.01
    """The weight of the bonus that keeps the policy exploring."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    game: str
    name: str = "network"
    seed: int = 0
    boards: tuple[int, ...] = (19,)
    """Each round of Go draws its board from these."""
    blocks: int = 8
    channels: int = 64
    gradient_limit: float = 1.0
    weight_decay: float = 0.05
    supervised: Supervised | None = None
    self_play: SelfPlay | None = None

    @property
    def schooling(self) -> Schooling:
        return game_named(self.game).schooling

    def __post_init__(self) -> None:
        game_named(self.game)
        _check_positive(self, "blocks", "channels", "gradient_limit")
        if self.seed < 0 or not 0 <= self.weight_decay < math.inf:
            raise InputError("seed and weight_decay must be 0 or more")
        if self.channels % 4:
            raise InputError(f"channels must be a multiple of 4, not {self.channels}")
        if not self.boards or not all(2 <= side <= _LARGEST_BOARD for side in self.boards):
            raise InputError(f"boards must list sizes from 2 to {_LARGEST_BOARD}")
        if not (self.supervised or self.self_play):
            raise InputError("there is nothing to do: add a [supervised] or a [self_play] table")


def _check_positive(table: object, *names: str) -> None:
    for name in names:
        if (value := getattr(table, name)) is not None and not 0 < value < math.inf:
            raise InputError(f"{name} must be above 0, not {value}")
