"""The result of every method, and its record. Free of NumPy, so that showing one imports nothing heavy."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, fields
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self

from explain.errors import InputError
from explain.evidence import Assessment, Evidence, Role

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

FORMAT = 1
NOT_REACHED = "not reached"
PROVEN = "proven result"
"""The unit of action values that are above 0 exactly for the moves that win."""
SKIPPED = "left out of a quick map"


Layer = Literal["scores", "raw", "measured", "required", "line"]


def point_names(position: Mapping[str, Any]) -> list[str]:
    """Of a record's `position`, row by row from the top left."""
    first = position.get("first_row", 1)
    rows = range(first, first + len(position["board"]))[::-1]
    return [f"{column}{row}" for row in rows for column in position["columns"]]


@dataclass(frozen=True)
class EvaluatorInfo:
    kind: Literal["network", "engine", "surrogate"]
    name: str
    device: str = "cpu"
    """Where the evaluations really ran."""
    unit: str = "logit"
    """The unit of the action values."""
    temperature: float = 1.0
    """The policy is softmax(values / temperature)."""
    settings: dict[str, Any] = field(default_factory=dict)
    """Whatever else decides its answers, such as the search depth or the model's hash."""
    notice: str | None = None
    """Something that the user should be told, such as why a GPU went unused."""


@dataclass(frozen=True)
class Explanation:
    """How much one move depends on each point of the board."""

    game: str
    move: str
    method: str
    evaluator: EvaluatorInfo
    scores: dict[str, float]
    """Magnitudes, 0..1."""
    raw: dict[str, float]
    """The same points, signed and unscaled."""
    untested: dict[str, str]
    """Why each of the other points has no score."""
    complete: bool
    evaluations: int
    seconds: float
    position: dict[str, Any]
    evidence: dict[str, Evidence]
    """For each scored point, the edit and what it did to the move."""
    assessment: Assessment
    settings: dict[str, Any]
    chosen_by: str
    """Where the move came from: `engine`, `analysis`, `evaluator`, `played` or `user`."""
    versus: str | None = None
    reasons: list[str] = field(default_factory=list)
    """The sentences, as a player reads them. A record of release 0.1.0 has none."""
    measured: dict[str, float] = field(default_factory=dict)
    """Where the move stays legal: the signed effect that the agent's answers alone give. Not in release 0.1.0."""

    draw: ClassVar[Callable[["Explanation"], str]]
    """Gives SVG. The package that can draw sets it."""

    def __repr__(self) -> str:
        facts = f"{self.game} {self.move}, {self.method} by {self.evaluator.name}"
        return (
            f"<Explanation of {facts}; top {', '.join(self.top(3)) or 'none'}{'' if self.complete else '; incomplete'}>"
        )

    def _repr_svg_(self) -> str:
        return Explanation.draw(self)

    def to_array(self, layer: Layer = "scores") -> "NDArray[np.float64]":
        """The board's rows, top row first, with NaN where a point has no number. The last two layers hold 1 or 0."""
        import numpy as np

        if layer in ("required", "line"):
            numbers = {point: float(self.role(point) == layer) for point in self.scores}
        elif layer in ("scores", "raw", "measured"):
            numbers = getattr(self, layer)
        else:
            raise InputError(f"unknown layer {layer!r}; the known ones are scores, raw, measured, required and line")
        return np.array([[numbers.get(point, np.nan) for point, _ in row] for row in self.rows()], np.float64)

    def to_rows(self) -> list[dict[str, Any]]:
        """One for each point, for `pandas.DataFrame`. What a point lacks is None."""
        shared = {"game": self.game, "move": self.move, "method": self.method, "evaluator": self.evaluator.name}
        numbers = {"score": self.scores, "raw": self.raw, "measured": self.measured}
        return [
            shared
            | {"point": point, "row": y, "column": x, "content": content}
            | {name: each.get(point) for name, each in numbers.items()}
            | {"role": self.role(point) if point in self.scores else None}
            | {"edit": self.evidence.get(point, {}).get("edit"), "untested": self.untested.get(point)}
            for y, row in enumerate(self.rows())
            for x, (point, content) in enumerate(row)
        ]

    def top(self, count: int) -> list[str]:
        """The highest-scoring points, best first. Points that score 0 are left out."""
        points = (point for point, score in self.scores.items() if score > 0)
        return sorted(points, key=lambda point: (-self.scores[point], -abs(self.raw.get(point, 0))))[:count]

    def role(self, point: str) -> Role:
        """What a scored point means for the move."""
        evidence = self.evidence[point]
        return evidence["role"] if evidence["legal"] else "required"  # Release 0.1.0 did not know that role.

    def row_numbers(self) -> range:
        """Top row first."""
        first = self.position.get("first_row", 1)
        return range(first, first + len(self.position["board"]))[::-1]

    def rows(self) -> list[list[tuple[str, str]]]:
        """The board as (point, content) pairs, top row first; an empty point's content is "."."""
        return [
            [(f"{column}{number}", cell) for column, cell in zip(self.position["columns"], row, strict=True)]
            for number, row in zip(self.row_numbers(), self.position["board"], strict=True)
        ]

    @classmethod
    def unmapped(cls, game: str, position: dict[str, Any], move: str, found: Assessment, judge: EvaluatorInfo) -> Self:
        """Of a move that was only graded."""
        no_map: Any = {"scores": {}, "raw": {}, "untested": {}, "evidence": {}, "settings": {}, "evaluations": 0}
        no_map |= {"complete": True, "seconds": 0.0, "chosen_by": "played"}
        return cls(game, move, "", judge, position=position, assessment=found, **no_map)

    def to_record(self) -> dict[str, Any]:
        return {"format": FORMAT, **vars(self), "evaluator": asdict(self.evaluator)}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> Self:
        """Reads a record, or a line of a log."""
        if record.get("format") != FORMAT:
            raise InputError(f"the record has format {record.get('format')!r}, and this version reads format {FORMAT}")
        if "scores" not in record and (record.get("kind") == "game" or "pending" in record):
            what = "is still pending" if "pending" in record else "describes a whole game"
            raise InputError(f"this line of the log {what}, and holds no explanation; read_explanations skips those")
        known: dict[str, Any] = {item.name: record[item.name] for item in fields(cls) if item.name in record}
        try:
            known["evaluator"] = EvaluatorInfo(**record["evaluator"])
            return cls(**known)
        except (KeyError, TypeError) as error:
            raise InputError(f"the record is damaged: {error}") from error


class Progress(NamedTuple):
    done: int
    total: int
    """Evaluations planned. A method with several rounds may revise it."""
    partial: Callable[[], Explanation]
    """Builds the map as it stands. Takes milliseconds, so call it only to show it."""
