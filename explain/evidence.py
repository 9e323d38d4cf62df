"""The parts of a record that say why. They are dicts, so that a record is plain JSON."""

from typing import Any, Literal, NotRequired, TypedDict

DECIMALS = 4
NOTABLE = 0.1
"""Of a map's full scale. Fixed, and not relative to the top score, so that a map with nothing to show marks nothing."""

Role = Literal["for", "against", "open", "threat", "required", "line"]
"""The first four are measured: what is on a point speaks for the move or against it, an empty one must stay open, or
the opponent can play a threat there. The rules require a point for the move to be legal. The rest of the main line's
points show no effect of their own."""

Grade = Literal["best", "good", "inaccuracy", "mistake", "blunder"]
Verdict = Literal["only", "forced", "disliked", "mistake", "flat"]
Outcome = Literal["fails", "answered", "mended", "eased", "dropped", "chosen"]
"""A good move becomes a poor one, or only loses its advantage. A fault becomes none, or costs much less. An agent that
gives no chances no longer plays the move, or now does."""


class Numbers(TypedDict, total=False):
    """From the mover's side. Those that are unknown are left out."""

    value: float
    probability: float
    win: float
    lead: float


class Continuation(Numbers):
    move: str
    line: list[str]
    mate_in: NotRequired[int]


class Check(TypedDict):
    """A removal, searched as deeply as the move itself."""

    outcome: Outcome
    condition: str
    points: list[str]
    text: str
    plies: int
    sequel: str
    effort: float
    position: dict[str, Any]
    move: Continuation
    rival: Continuation


class Evidence(Numbers, total=False):
    """What the edit of one point did. The published methods add the terms of their formulas."""

    edit: str
    condition: str
    role: Role
    legal: bool
    telling: bool
    group: str
    """The leading point of those that stand or fall together."""
    best: str
    change: float
    margin: float
    value_before: float
    probability_before: float
    win_before: float
    margin_before: float
    terms: dict[str, float]
    check: Check


class Tactic(TypedDict):
    """A motif, and the move of the main line that holds it."""

    name: str
    points: list[str]
    text: str
    move: str
    ply: int


class Stake(TypedDict):
    """Stones of one colour whose fate the move decides, and their fate after it."""

    points: list[str]
    fate: Literal["lives", "dies"]


class Assessment(Numbers, total=False):
    """What the evaluator makes of the move in the unedited position."""

    best: str
    grade: Grade
    mate_in: int
    effort: float
    analysed_by: Literal["engine"]
    lead_unit: str
    move: Continuation
    rival: Continuation
    alternative: Continuation
    """The best of the other moves, where `rival` is the one that the user named."""
    margin: Numbers
    verdicts: list[Verdict]
    motifs: list[Tactic]
    threats: list[str]
    stakes: list[Stake]
    territory: dict[str, float]
    """Where the move changes the ownership notably, and by how much: -2..2, for the mover."""
    story: list[str]
    """What the move does, in the words of the game's coach."""


def rounded(**numbers: float | None) -> Any:
    """Without those that are unknown, to be merged into a typed dict."""
    return {name: round(float(number), DECIMALS) for name, number in numbers.items() if number is not None}
