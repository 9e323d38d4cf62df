"""What the driver and the methods expect of each other."""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from explain.analysis import Analysis, Heard, Option
from explain.errors import EvaluatorError
from explain.evaluation import Failure, Request, Result
from explain.evidence import Assessment, Evidence
from explain.explanation import NOT_REACHED
from explain.glance import best_of
from explain.position import Position

_UNVALUED_GAP = 5.0
"""In logits."""


@dataclass(frozen=True)
class Question:
    """Why this move, here?"""

    position: Position
    move: int
    versus: int | None = None
    chosen_by: str = "user"
    importance: Literal["probability", "value"] = "probability"
    """What `paper` and `sarfa` watch: the move's probability, or its action value."""
    effort: float = 1.0
    """One of `EFFORTS`."""
    history: Hashable = None
    heard: Sequence[Heard] = ()
    analysis: Analysis | None = None
    """If a review has already made it."""
    patience: float = math.inf
    """In seconds. If the whole map would take longer, a quick one will do."""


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
    def option(self) -> Option | None:
        """The best of the moves that a search was asked about."""
        return best_of(self.request, self.result) if self.result else None

    @property
    def obstacle(self) -> str:
        """Why there is no result."""
        return self.answer.reason if isinstance(self.answer, Failure) else NOT_REACHED

    def vital_result(self) -> Result | None:
        """For the unedited position, without which there is nothing to say. None until it is answered."""
        if isinstance(self.answer, Failure):
            raise EvaluatorError(f"the position could not be evaluated: {self.answer.reason}")
        return self.answer


def action_values(probes: Sequence[Probe], temperature: float) -> NDArray[np.float32]:
    """One row for each answered probe, NaN exactly where a move is illegal.

    A legal move that the evaluator left out is put well below the worst that it valued.
    """
    values = np.array([probe.result.values for probe in probes if probe.result], np.float32)
    missing = np.isnan(values) & np.array([probe.request.position.legal for probe in probes if probe.result])
    if missing.any():
        floors = np.nan_to_num(np.fmin.reduce(values, axis=1, keepdims=True)) - _UNVALUED_GAP * temperature
        np.copyto(values, floors, where=missing)
    return values


class Findings(NamedTuple):
    """The method's share of an `Explanation`."""

    scores: dict[str, float]
    raw: dict[str, float]
    measured: dict[str, float]
    untested: dict[str, str]
    evidence: dict[str, Evidence]
    assessment: Assessment
    settings: dict[str, Any]


class Method(Protocol):
    """One explanation in the making."""

    @property
    def planned(self) -> int:
        """How many probes all rounds will hold, as far as is known. 0 once no more are to be asked for."""

    def rounds(self) -> Iterator[Sequence[Probe]]:
        """Each round is answered before the next is asked for. The most promising probes come first."""

    def catch_up(self) -> None:
        """Does now, while the evaluator is busy, what `findings` would have to do with the answers so far."""

    def findings(self) -> Findings:
        """What the answers so far show. May be called at any time."""
