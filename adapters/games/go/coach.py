"""Says what a move of Go does, from the rules and from who the agent expects to own each point."""

import numpy as np

from adapters.games.coach import Coach, Lesson, motifs_along
from adapters.games.go.comparisons import comparison
from adapters.games.go.faults import fault
from adapters.games.go.merits import merits
from adapters.games.go.story import Story
from adapters.games.go.swing import NOTABLE
from explain.analysis import FAULTS
from explain.evidence import Assessment, Tactic

_BY_THE_RULES = (
    "capture",
    "ko",
    "snapback",
    "ladder",
    "atari",
    "double atari",
    "escape",
    "broken ladder",
    "failed escape",
    "self-atari",
)
_TACTICS = (*_BY_THE_RULES, "net", "cut", "connection", "capturing race")


class GoCoach(Coach):
    def tell(self, lesson: Lesson) -> Assessment:
        story, analysis = Story(lesson), lesson.analysis
        if analysis.versus and (analysis.grade not in FAULTS or analysis.versus.line[0] != analysis.best.line[0]):
            sentences = list(comparison(story, analysis.versus))
        else:
            sentences = list(fault(story) if analysis.grade in FAULTS else merits(story))
        threats = list(map(story.name, story.threats))
        return {"story": sentences, "motifs": _motifs(story), "threats": threats, "stakes": story.stakes} | _territory(
            story
        )


def _motifs(story: Story) -> list[Tactic]:
    """The tactics that the story tells, then those that the rules find in the main line."""
    line = story.lesson.analysis.move.line
    told = [deed.as_motif(story.position) for deed in story.deeds if deed.name in _TACTICS]
    found = [Tactic(name=each.name, points=list(each.points), text=each.text, move=line[0], ply=0) for each in told]
    known = {(each["name"], frozenset(each["points"])) for each in found}
    for motif in motifs_along(story.position, line):
        if motif["name"] in _BY_THE_RULES and (
            motif["ply"] or (motif["name"], frozenset(motif["points"])) not in known
        ):
            found.append(motif)
    return found


def _territory(story: Story) -> Assessment:
    gained, lost = (story.outlook.owned(each, story.position.mover) for each in (story.after, story.compared_with))
    if gained is None or lost is None:
        return {}
    change = gained - lost
    points = np.flatnonzero(abs(change) >= NOTABLE).tolist()
    return {"territory": {story.name(point): round(float(change[point]), 2) for point in points}}


COACH: Coach = GoCoach()
