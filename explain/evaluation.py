"""What the methods need to know about an agent."""

from collections.abc import Callable, Generator, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from explain.explanation import EvaluatorInfo
from explain.position import Position

if TYPE_CHECKING:  # A proxy names these types before it loads NumPy.
    import numpy as np
    from numpy.typing import NDArray


class Request(NamedTuple):
    position: Position
    moves: tuple[int, ...] | None = None
    """The legal moves to value; None for all of them."""
    top: int | None = None
    """If set, values are needed only for this many of the best among `moves`."""
    effort: float = 1.0
    """A multiple of the evaluator's usual work. One that does not search ignores it."""
    history: Hashable = None
    """The game's `History` up to the position, for a search that is to know of repetitions. An edit has none."""
    shows_past: bool = False
    """Whether a network is shown the latest moves, as it is in play."""
    focus: int | None = None
    """If set, only this move and the leading ones need a full search. The others have little weight."""
    mate: int | None = None
    """If set, a search may end once it has found a mate in so many moves."""
    series: Hashable = None
    """An engine that is slow to forget may remember the earlier requests of the same series."""


class Result(NamedTuple):
    """All numbers are from the mover's side."""

    values: "NDArray[np.float32]"
    """Q on a logit scale, over the move table. NaN where a move is illegal or was not valued."""
    win: float | None = None
    """The expected result, 0..1, a draw counting half."""
    lead: float | None = None
    """The expected margin, in points or pawns."""
    line: tuple[str, ...] = ()
    """The main line, as the protocol writes moves."""
    mate: int | None = None
    """In moves, at the end of that line; negative if the mover is mated."""
    ownership: "NDArray[np.float16] | None" = None
    """Who will own each point in the end, row by row from the top left: 1 is the mover, -1 the opponent."""


class Failure(NamedTuple):
    """One request could not be answered; the others still can."""

    reason: str


Answers = Generator[Result | Failure, None, None]


class Evaluator(Protocol):
    @property
    def info(self) -> EvaluatorInfo: ...

    @property
    def searches(self) -> bool:
        """True if a request's `moves`, `top` and `effort` matter; False if one pass always values every move."""

    @property
    def batch_size(self) -> int:
        """The most requests that one call of `evaluate` should get."""

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        """Answers in order, each as soon as it is known. Ends early once `stopped()` is true, or when closed."""

    def close(self) -> None: ...


def never() -> bool:
    return False
