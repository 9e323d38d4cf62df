"""The first pass of a review: one evaluation of each position, to find what each move lost."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np

from adapters.agents.search.policy import softmax
from adapters.games.game import game_named
from adapters.records.formats import Record
from adapters.records.history import History
from engine_proxy.runs.explaining import Judge
from engine_proxy.runs.workers import Bench
from engine_proxy.service.jobs import Evaluate
from engine_proxy.service.log import Line
from explain.errors import EvaluatorError, ExplainError, InputError
from explain.evaluation import Failure, Request, Result
from explain.position import Position

_EFFORT = 3.0
_THRESHOLDS = {"chance": 0.05, "lead": 1.0}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """Which moves of each game a review explains."""

    mistakes: int = 5
    """How many of the moves that lost most."""
    by: Literal["chance", "lead"] = "chance"
    threshold: float | None = None
    """The least loss that makes a mistake: by default 0.05 of the chance to win, or one point or pawn of the lead."""
    every_move: bool = False
    first: int = 1
    last: int | None = None
    """The range of moves (plies), counted from 1."""
    player: str | None = None
    """`black`, `white`, or a name in the record."""

    def __post_init__(self) -> None:
        if self.mistakes < 0 or not (self.threshold or 0) >= 0:
            raise InputError("the number of mistakes and their threshold must be 0 or more")
        if self.first < 1 or (self.last is not None and self.last < self.first):
            raise InputError("a range of moves starts at 1 or later, and cannot end before it starts")

    def colours(self, game: Line) -> list[str]:
        wanted = (self.player or "").casefold()
        if named := [colour for colour in ("black", "white") if wanted in ("", colour, colour[0])]:
            return named
        return [colour for colour in ("black", "white") if (game[colour] or "").casefold() == wanted]

    def eligible(self, game: Line) -> list[int]:
        colours, plies = self.colours(game), range(len(game["moves"]))[self.first - 1 : self.last]
        return [ply for ply in plies if game["movers"][ply] in colours and game["losses"][ply] is not None]

    def worst(self, game: Line) -> list[int]:
        losses = game["losses" if self.by == "chance" else "lead_losses"]
        least = _THRESHOLDS[self.by] if self.threshold is None else self.threshold
        costly = [ply for ply in self.eligible(game) if losses[ply] and losses[ply] >= least]
        return sorted(sorted(costly, key=lambda ply: -losses[ply])[: self.mistakes])


@dataclass(frozen=True)
class Survey:
    id: str
    record: Record
    history: History
    judge: Judge
    selection: Selection
    facts: Line

    def __call__(self, bench: Bench) -> Line | Failure:
        history = self.history
        try:
            service = self.judge.open(bench)
        except ExplainError as error:
            return Failure(str(error))  # The same for each game, and so said once.
        try:
            positions = list(history.positions())
            asked = [Request(position, top=1, effort=_EFFORT) for position in positions if not position.ending]
            info, answers = service.run(Evaluate(self.judge.agent, asked), bench.stopped)
            results = list(_results(positions, iter(answers)))
        except ExplainError as error:
            return Failure(f"{self.record.label}: {error}")
        moves = [history.move_at(ply) for ply in range(history.ply)]
        line = {
            "id": self.id,
            **self.facts,
            **self.record.heading()._asdict(),
            "judge": info.name,
            "judge_kind": info.kind,
            "moves": moves,
        }
        line |= _measure(positions, results, moves, info.temperature)
        return line | {"mistakes": self.selection.worst(line)}


def _results(positions: list[Position], answers: Iterator[Result | Failure]) -> Iterator[Result]:
    for number, position in enumerate(positions, 1):
        ending = position.ending
        answer = Result(np.empty(0, np.float32), ending.win, ending.lead) if ending else next(answers)
        if isinstance(answer, Failure):
            raise EvaluatorError(f"the position before move {number}: {answer.reason}")
        yield answer


def _measure(positions: list[Position], results: list[Result], moves: list[str], temperature: float) -> Line:
    side = game_named(positions[0].game).first
    signs = [1 if position.mover == side else -1 for position in positions]
    wins = [None if r.win is None else 0.5 + sign * (r.win - 0.5) for r, sign in zip(results, signs, strict=True)]
    leads = [None if r.lead is None else sign * r.lead for r, sign in zip(results, signs, strict=True)]
    best: list[str] = []
    losses: list[float | None] = [None] * len(moves)
    lead_losses = losses.copy()
    for ply, name in enumerate(moves):
        position, values = positions[ply], results[ply].values
        choice = int(np.nanargmax(values))
        best.append(position.move_name(choice))
        with suppress(InputError):  # Records hold null moves and ko violations, which no agent can value.
            move = position.parse_move(name)
            losses[ply], lead_losses[ply] = (_drop(each[ply : ply + 2], signs[ply]) for each in (wins, leads))
            if move == choice:
                losses[ply] = lead_losses[ply] = 0.0
            elif losses[ply] is None:
                policy = softmax(values, temperature)
                losses[ply] = float(policy[choice] - policy[move])
    numbers = {"wins": wins, "leads": leads, "losses": losses, "lead_losses": lead_losses}
    rounded = {name: [None if n is None else round(float(n), 4) for n in each] for name, each in numbers.items()}
    return {"movers": [position.mover for position in positions[:-1]], "best": best, "wins_for": side, **rounded}


def _drop(for_one_side: list[float | None], sign: int) -> float | None:
    before, after = for_one_side
    return None if before is None or after is None else max(0.0, sign * (before - after))
