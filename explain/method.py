"""What the driver and the methods expect of each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from explain.evaluation import Failure, Request, Result
from explain.explanation import NOT_REACHED
from explain.position import Position


@dataclass(frozen=True)
class Question:
    """Why this move, here?"""

    position: Position
    move: int
    versus: int | None = None
    chosen_by: str = "user"
    importance: Literal["probability", "value"] = "probability"
    """What `paper` and `sarfa` watch: the move's probability, or its action value."""


class Probe:
    """A request, and the place where the driver leaves its answer."""

    __slots__ = ("answer", "request")

    def __init__(self, request: Request) -> None:
        self.request = request
        self.answer: Result | Failure | None = None

    @property
    def result(self) -> Result | None:
        return self.answer if isinstance(self.answer, Result) else None

    @property
    def obstacle(self) -> str:
        """Why there is no result."""
        return self.answer.reason if isinstance(self.answer, Failure) else NOT_REACHED


class Findings(NamedTuple):
    """The method's share of an `Explanation`."""

    scores: dict[str, float]
    raw: dict[str, float]
    untested: dict[str, str]
    evidence: dict[str, dict[str, Any]]
    assessment: dict[str, Any]
    settings: dict[str, Any]


class Method(Protocol):
    """One explanation in the making."""

    def rounds(self) -> Iterator[Sequence[Probe]]:
        """Each round is answered before the next is asked for. The most promising probes come first."""

    def findings(self) -> Findings:
        """What the answers so far show. May be called at any time."""
