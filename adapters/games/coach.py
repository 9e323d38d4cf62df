"""Says what a move does. Each claim is confirmed by the rules or by the agent, or else left unsaid."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from adapters.records.history import History
from explain.analysis import Analysis, Option
from explain.errors import InputError
from explain.evaluation import Request, Result
from explain.evidence import Assessment, Tactic
from explain.explanation import Explanation
from explain.position import Position

_MOTIF_PLIES = 5


class Lesson(NamedTuple):
    """One move, with all that is known of it and the means to find out more."""

    history: History
    position: Position
    analysis: Analysis
    """The verdict, the values and the lines. Nothing that is said may contradict it."""
    explanation: Explanation
    """The finished map."""
    search: Callable[[Sequence[Request]], list[Option | None]]
    """The best line among each request's `moves`, all at once. None where it failed, or the time is up."""
    evaluate: Callable[[Sequence[Request]], list[Result | None]]
    """What the agent itself answers, which for a network is one pass."""
    can_search: bool
    """If not, `search` only looks one move ahead, and may be slow."""


class Coach:
    """The default tells the tactic that the position itself finds in the move."""

    def tell(self, lesson: Lesson) -> Assessment:
        """The sentences as `story`, the point first, and the facts behind them. The verdict is said before them."""
        motifs = list(motifs_along(lesson.position, lesson.analysis.move.line))
        return {"motifs": motifs, "story": [f"It {motif['text']}." for motif in motifs if motif["ply"] == 0][:1]}


def motifs_along(position: Position, line: Sequence[str]) -> Iterator[Tactic]:
    for ply, name in enumerate(line[:_MOTIF_PLIES]):
        try:
            move = position.parse_move(name)
        except InputError:
            return
        for motif in position.motifs(move):
            yield Tactic(name=motif.name, points=list(motif.points), text=motif.text, move=name, ply=ply)
        position = position.play(move)
