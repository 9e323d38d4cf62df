"""Says what a chess move does: what it wins or loses, by which tactic, or else what it is for."""

from adapters.games.chess.coaching.story import Story
from adapters.games.coach import Coach, Lesson
from explain.evidence import Assessment


class ChessCoach(Coach):
    def tell(self, lesson: Lesson) -> Assessment:
        story = Story(lesson)
        return {"story": story.sentences, "motifs": story.motifs, "threats": story.threats}


COACH = ChessCoach()
