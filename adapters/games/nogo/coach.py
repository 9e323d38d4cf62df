"""Says which points a move of NoGo takes and keeps. The rules confirm every word."""

from collections.abc import Iterator
from typing import cast

from adapters.games.coach import Coach, Lesson, motifs_along
from adapters.games.nogo.position import NoGoPosition
from adapters.games.wording import counted
from explain.analysis import FAULTS
from explain.evidence import Assessment
from explain.position import opponent


class NoGoCoach(Coach):
    def tell(self, lesson: Lesson) -> Assessment:
        position, analysis = cast(NoGoPosition, lesson.position), lesson.analysis
        line, is_fault = analysis.move.line, analysis.grade in FAULTS
        move = position.parse_move(line[0])
        own, after = list(_deeds(position, move)), position.play(move)
        story = [f"It {deed}." for deed in own]
        if is_fault and line[1:]:
            replies = after.motifs(after.parse_move(line[1]))
            story += [f"{after.mover.capitalize()} can answer with {line[1]}, which {each.text}." for each in replies]
        if rival := analysis.versus or (analysis.other if is_fault else None):
            deeds = [deed for deed in _deeds(position, position.parse_move(rival.line[0])) if deed not in own]
            story += [f"{rival.line[0]} instead {deed}." for deed in deeds[:1]]
        return {"story": [*story, _count(after)], "motifs": list(motifs_along(position, line))}


def _deeds(position: NoGoPosition, move: int) -> Iterator[str]:
    own, enemy = position.mover.capitalize(), opponent(position.mover).capitalize()
    made, theirs, told = position.yield_of(move), position.skipped(), False
    for motif in position.motifs(move):
        yield motif.text
        told = True
    if not theirs.legal[move]:
        if shared := len(position.points_of(position.mover)) - len(position.points_of(position.mover, alone=True)):
            yield f"uses up a point that only {own} could play, with {counted(shared, 'shared point')} still open"
        else:
            yield "uses up one of its own points, as no shared one is left"
    elif saved := [point for point in theirs.yield_of(move).taken if point not in made.spoilt]:
        yield f"stops {enemy} from playing there, which would take {position.names(saved)} from {own}"
    elif not told and not made.spoilt:
        yield "fills a point that either side could play, and changes no other"
    if made.spoilt:
        yield f"costs {own} the right to play {position.names(made.spoilt)}"


def _count(after: NoGoPosition) -> str:
    own, enemy = opponent(after.mover), after.mover
    if after.ending:
        return f"{enemy.capitalize()} has no legal move left, and loses."
    mine, theirs = (len(after.points_of(colour, alone=True)) for colour in (own, enemy))
    shared = len(after.points_of(own)) - mine
    alone = f"{own.capitalize()} has {counted(mine, 'point')} of its own and {enemy.capitalize()} {theirs or 'none'}"
    return f"After the move {alone}, with {shared or 'none'} open to both."


COACH = NoGoCoach()
