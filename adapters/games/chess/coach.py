"""Says what a chess move does: what it wins or loses, by which tactic, or else what it is for."""

from adapters.games.chess.coaching.story import Story
from adapters.games.coach import Coach, Lesson
from explain.evidence import Assessment


class ChessCoach(Coach):
    def tell(self, lesson: Lesson) -> Assessment:
        story = Story(lesson)
        found: Assessment = {"story": story.sentences, "motifs": story.motifs}
        if story.threats:
            found["threats"] = story.threats
        return found


COACH = ChessCoach()
