"""What the evaluator makes of the move itself: how it compares, what punishes it, and which tactics it holds."""

from collections.abc import Iterator
from typing import NamedTuple

from explain.errors import InputError
from explain.evidence import Assessment, Continuation, Tactic, Verdict
from explain.method import Question
from explain.methods.advantage.effects import rounded
from explain.position import Position

_MISTAKE_IN_CHANCES = 0.1
_MOTIF_PLIES = 5


class Option(NamedTuple):
    """One move, and where it leads. All numbers are from the mover's side."""

    line: tuple[str, ...]
    value: float
    win: float | None = None
    lead: float | None = None

    def as_record(self) -> Continuation:
        record = Continuation(move=self.line[0], line=list(self.line))
        record.update(rounded(value=self.value, win=self.win, lead=self.lead))
        return record


def judge(question: Question, move: Option, rival: Option | None, *, disliked: bool, forced: bool) -> Assessment:
    """`rival` is the move to compare with, or else the best of the others."""
    position = question.position
    found: Assessment = {"lead_unit": position.lead_unit, "move": move.as_record()}
    is_mistake = False
    if rival:
        pairs = {name: (getattr(move, name), getattr(rival, name)) for name in ("value", "win", "lead")}
        margin = rounded(**{name: pair[0] - pair[1] for name, pair in pairs.items() if None not in pair})
        found |= {"rival": rival.as_record(), "margin": margin}
        # Where the values prefer the move, a value head that disagrees is not enough to condemn it.
        is_mistake = margin["value"] < 0 and (margin.get("win", 0) <= -_MISTAKE_IN_CHANCES or disliked)
        is_mistake &= margin.get("win", 0) < 0 or margin.get("lead", 0) < 0
    only = int(position.legal.sum()) == 1
    verdicts: dict[Verdict, bool] = {
        "only": only,
        "forced": forced and not only,
        "disliked": disliked,
        "mistake": is_mistake,
    }
    found["verdicts"] = [name for name, holds in verdicts.items() if holds]
    found["motifs"] = list(_motifs(position, move.line))
    return found


def _motifs(position: Position, line: tuple[str, ...]) -> Iterator[Tactic]:
    for ply, name in enumerate(line[:_MOTIF_PLIES]):
        try:
            move = position.parse_move(name)
        except InputError:
            return
        for motif in position.motifs(move):
            yield Tactic(name=motif.name, points=list(motif.points), text=motif.text, move=name, ply=ply)
        position = position.play(move)
