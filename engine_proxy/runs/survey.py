"""The first pass of a review: it grades every move, and picks those that are to be explained."""

from dataclasses import dataclass
from typing import Literal

from adapters.games.game import game_named
from adapters.records.formats import Record
from adapters.records.history import History
from engine_proxy.runs.explaining import Judge
from engine_proxy.runs.workers import Bench
from engine_proxy.service.jobs import Analyse
from engine_proxy.service.log import Line
from explain.errors import ExplainError, InputError
from explain.evaluation import Failure

_MISTAKES, _BLUNDERS, _HIGHLIGHTS = 5, 10, 2
_MEASURES = {"grade": ("severities", 1.0), "chance": ("losses", 0.05), "lead": ("lead_losses", 1.0)}
"""The field by which moves are ranked, and the least that makes a mistake."""


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which moves of each game a review explains."""

    mistakes: int | None = None
    """How many of the moves that lost most. By default 5, and up to 5 more if those are blunders."""
    highlights: int | None = None
    """How many of the best moves that were hard to find. By default 2, unless `mistakes` is given."""
    by: Literal["grade", "chance", "lead"] = "grade"
    threshold: float | None = None
    """The least loss that makes a mistake: by default an inaccuracy, 0.05 of the chance, or a point or pawn."""
    every_move: bool = False
    first: int = 1
    last: int | None = None
    """The range of moves (plies), counted from 1."""
    player: str | None = None
    """`black`, `white`, or a name in the record."""

    def __post_init__(self) -> None:
        if min(self.mistakes or 0, self.highlights or 0) < 0 or not (self.threshold or 0) >= 0:
            raise InputError("the numbers of mistakes and highlights, and the threshold, must be 0 or more")
        if self.first < 1 or (self.last is not None and self.last < self.first):
            raise InputError("a range of moves starts at 1 or later, and cannot end before it starts")

    def colours(self, game: Line) -> list[str]:
        wanted = (self.player or "").casefold()
        wanted = "white" if "game" in game and wanted == game_named(game["game"]).white.casefold() else wanted
        if named := [colour for colour in ("black", "white") if wanted in ("", colour, colour[0])]:
            return named
        return [colour for colour in ("black", "white") if (game[colour] or "").casefold() == wanted]

    def eligible(self, game: Line) -> list[int]:
        colours, plies = self.colours(game), range(len(game["moves"]))[self.first - 1 : self.last]
        return [ply for ply in plies if game["movers"][ply] in colours and game["losses"][ply] is not None]

    def worst(self, game: Line) -> list[int]:
        # A threshold is one of chances unless it is said to be a lead, and release 0.1.0 gave no grades.
        is_graded = self.threshold is None and "severities" in game
        field, least = _MEASURES["chance" if self.by == "grade" and not is_graded else self.by]
        losses, least = game[field], least if self.threshold is None else self.threshold
        costly = [ply for ply in self.eligible(game) if losses[ply] and losses[ply] >= least]
        ranked = sorted(costly, key=lambda ply: -losses[ply])
        if self.mistakes is not None:
            return sorted(ranked[: self.mistakes])
        further = ranked[_MISTAKES:_BLUNDERS] if game.get("effort_share") == 1 else []
        return sorted(ranked[:_MISTAKES] + [ply for ply in further if game["grades"][ply] == "blunder"])

    def choose(self, game: Line) -> Line:
        """The fields of a game's line that depend on the selection."""
        eligible = self.eligible(game)
        usual = _HIGHLIGHTS if self.mistakes is None else 0
        most = usual if self.highlights is None else self.highlights
        praised = [ply for ply in game.get("hard_moves", ()) if ply in eligible][:most]
        chosen: Line = {"mistakes": self.worst(game)}
        if self.player or "reviewed" in game:
            chosen["reviewed"] = self.colours(game)
        return chosen | ({"highlights": sorted(praised)} if "hard_moves" in game else {})


@dataclass(frozen=True)
class Survey:
    id: str
    record: Record
    history: History
    judge: Judge
    selection: Selection
    facts: Line

    def __call__(self, bench: Bench) -> Line | Failure:
        try:
            service = self.judge.open(bench)
        except ExplainError as error:
            return Failure(str(error))  # The same for each game, and so said once.
        try:
            graded = service.run(Analyse(self.judge.agent, self.history), bench.stopped)
        except ExplainError as error:
            return Failure(f"{self.record.label}: {error}")
        line = {"id": self.id, **self.facts, **self.record.heading()._asdict(), **graded}
        return line | self.selection.choose(line)
