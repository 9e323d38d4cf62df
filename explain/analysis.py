"""What a search makes of a move and of its alternatives, and the grade that follows. Every verdict comes from here."""

import math
from bisect import bisect_right
from collections.abc import Callable
from typing import Any, NamedTuple, Self

from explain.evidence import Assessment, Continuation, Grade, Verdict, rounded

EFFORTS = {"quick": 0.25, "normal": 1.0, "deep": 4.0}
"""What each setting multiplies the size of a search by."""
FAULTS: tuple[Grade, ...] = ("inaccuracy", "mistake", "blunder")
GRADES: tuple[Grade, ...] = ("best", "good", *FAULTS)
_SHORT_MATE, _SURE_MATE = 3, 5
"""Missing or allowing a mate in this many moves is a mistake, or an inaccuracy, however the game stands. A longer one
counts by the chance that it costs, since in a decided game the other move mostly mates too, just beyond the search."""
_CHANCE_STEP = 0.05
"""Losing once, twice and three times this much of the chance to win makes the three faults."""
_LEAD_STEPS = {"points": 3.0}
"""So does losing once, twice and four times this much of a lead. Pawns are already counted in the chance."""
_NOISE_STEPS = {"score": 2}
"""So many steps later do the faults begin in Xiangqi, where Fairy-Stockfish makes book moves lose up to 15%."""
_DISLIKED = 3.5
"""In logits. An agent that gives no chance and no lead can only dislike a move."""
_PAWN_SLOPE = 0.368208
_LINE_PLIES = 20


def human_chance(pawns: float) -> float:
    """The expected result between people, as Lichess fitted it. Between engines a pawn and a half already wins."""
    return (1 + math.tanh(_PAWN_SLOPE * pawns / 2)) / 2


class Option(NamedTuple):
    """One move, and where it leads. All numbers are from the mover's side."""

    line: tuple[str, ...]
    value: float
    win: float | None = None
    lead: float | None = None
    mate: int | None = None
    """In moves; negative if the mover is mated, and 0 if that has happened."""

    def preceded_by(self, move: str) -> Self:
        """The worth of the opponent's move that leads here."""
        win, lead = None if self.win is None else 1 - self.win, None if self.lead is None else 0.0 - self.lead
        mate = None if self.mate is None else -self.mate if self.mate > 0 else 1 - self.mate
        return type(self)((move, *self.line[: _LINE_PLIES - 1]), 0.0 - self.value, win, lead, mate)

    def as_record(self) -> Continuation:
        record = Continuation(move=self.line[0], line=list(self.line))
        record.update(rounded(value=self.value, win=self.win, lead=self.lead))
        if self.mate:
            record["mate_in"] = self.mate
        return record

    @classmethod
    def from_record(cls, record: Continuation) -> Self:
        return cls(tuple(record["line"]), record["value"], record.get("win"), record.get("lead"), record.get("mate_in"))


class Scale(NamedTuple):
    """How the options of one game and one agent compare."""

    lead_unit: str
    temperature: float = 1.0

    @property
    def counts_lead(self) -> bool:
        return self.lead_unit in _LEAD_STEPS

    def worth(self, option: Option) -> tuple[float, float]:
        """A key for sorting, which puts a quick mate first and being mated soon last."""
        mate = 1 / option.mate if option.mate else 0.0
        if option.win is None:
            return mate, option.value
        return mate, option.win / _CHANCE_STEP + (option.lead or 0) / _LEAD_STEPS.get(self.lead_unit, math.inf)

    def at_most(self, option: Option, ceiling: Option) -> Option:
        """For a move that a better informed search has passed over in favour of `ceiling`."""
        return min(option, ceiling._replace(line=option.line), key=self.worth)

    def severity(self, move: Option, better: Option) -> float:
        """How bad it is to play one in place of the other: 1, 2 and 3 begin the three faults. 0 if it is not worse."""
        if self.worth(move) >= self.worth(better):
            return 0.0
        by_lead = 0.0
        if move.lead is not None and better.lead is not None:
            steps = (better.lead - move.lead) / _LEAD_STEPS.get(self.lead_unit, math.inf)
            by_lead = min(steps, 1 + steps / 2)
        if move.win is not None and better.win is not None:
            by_chance, noise = (better.win - move.win) / _CHANCE_STEP, _NOISE_STEPS.get(self.lead_unit, 0)
            smaller, larger = sorted((by_lead, max(by_chance - noise, by_chance / (1 + noise))))
            measured = larger + 2 * min(0, smaller)  # A move that trades points for safety is hard to condemn.
        else:  # Nothing has been searched, so a count is believed only as far as the agent's own values agree.
            dislike = (better.value - move.value) / self.temperature / _DISLIKED
            measured = min(dislike, 1.5) if move.lead is None else min(by_lead, 4 * dislike)
        mate = abs(decisive_mate(move, better) or math.inf)
        return max(measured, 2.0 if mate <= _SHORT_MATE else 1.0 if mate <= _SURE_MATE else 1e-4)


def decisive_mate(move: Option, better: Option) -> int | None:
    """The mate that a move allows (negative) or misses, which the better one does not."""
    own, other = move.mate or 0, better.mate or 0
    if -_SHORT_MATE <= own < 0 and other < -_SURE_MATE:  # Between people, that mate may never be found.
        return own
    return own if own < 0 <= other else other if own <= 0 < other else None


class Analysis(NamedTuple):
    move: Option
    other: Option | None
    """The best of the other moves, if there is any."""
    scale: Scale
    effort: float
    """The size of the searches, as in a `Request`."""
    versus: Option | None = None
    is_heard: bool = False
    """Whether the playing engine's own analysis has a part in it."""

    @property
    def rival(self) -> Option | None:
        """The move to compare with."""
        return self.versus or self.other

    @property
    def severity(self) -> float:
        return self.scale.severity(self.move, self.other) if self.other else 0.0

    @property
    def grade(self) -> Grade:
        return GRADES[bisect_right((0, 1, 2, 3), self.severity)] if self.severity else "best"

    @property
    def best(self) -> Option:
        return self.other if self.other and self.severity else self.move

    @property
    def is_only_good_move(self) -> bool:
        return bool(self.other and self.scale.severity(self.other, self.move) >= 2)

    @property
    def chance_lost(self) -> float:
        """For an agent that gives no chances, the loss that would be as severe."""
        loss = self.loss("win")
        return self.severity * _CHANCE_STEP if loss is None else loss

    def loss(self, name: str) -> float | None:
        """Of `win` or `lead`, against the best move."""
        own, best = getattr(self.move, name), getattr(self.best, name)
        return None if own is None or best is None else max(0.0, best - own)

    def revalued(self, value: Callable[[str], float]) -> Self:
        def changed(option: Any) -> Any:
            return option and option._replace(value=value(option.line[0]))

        return self._replace(move=changed(self.move), other=changed(self.other), versus=changed(self.versus))

    def as_assessment(self) -> Assessment:
        best, rival = self.best, self.rival
        found: Assessment = rounded(value=self.move.value, win=best.win, lead=best.lead, effort=self.effort)
        found |= {"best": best.line[0], "grade": self.grade, "lead_unit": self.scale.lead_unit}
        found["move"] = self.move.as_record()
        if self.move.mate:
            found["mate_in"] = self.move.mate
        if self.is_heard:
            found["analysed_by"] = "engine"
        if rival:
            pairs = {name: (getattr(self.move, name), getattr(rival, name)) for name in ("value", "win", "lead")}
            found["rival"] = rival.as_record()
            found["margin"] = rounded(**{name: two[0] - two[1] for name, two in pairs.items() if None not in two})
        if self.other and self.versus:
            found["alternative"] = self.other.as_record()
        verdicts: dict[Verdict, Any] = {
            "only": not self.other,
            "forced": self.is_only_good_move,
            "mistake": self.grade in FAULTS[1:],
        }
        found["verdicts"] = [name for name, holds in verdicts.items() if holds]
        return found

    @classmethod
    def from_assessment(cls, found: Assessment, temperature: float) -> Self:
        rival = Option.from_record(found["rival"]) if "rival" in found else None
        other, versus = (Option.from_record(found["alternative"]), rival) if "alternative" in found else (rival, None)
        scale = Scale(found["lead_unit"], temperature)
        return cls(Option.from_record(found["move"]), other, scale, found["effort"], versus, "analysed_by" in found)


class Heard(NamedTuple):
    """What the playing engine has already said of one move. Its own choice is listed first."""

    option: Option
    effort: float
