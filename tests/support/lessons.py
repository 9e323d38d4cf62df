"""What is said of a chess move, without the cost of its map."""

from adapters.games.chess.coach import COACH
from adapters.games.coach import Lesson
from engine_proxy.render.verdict import verdict
from explain.evaluation import never
from explain.explanation import Explanation
from explain.method import Question


def lesson_of(driver, history, move, versus=None):
    position = history.position()
    rival = versus and position.parse_move(versus)
    question = Question(position, position.parse_move(move), rival, history=history)
    analysis = driver.root(question, never).settle()
    blank = {
        "scores": {},
        "raw": {},
        "untested": {},
        "evidence": {},
        "settings": {},
        "complete": True,
        "evaluations": 0,
        "seconds": 0,
    }
    explanation = Explanation(
        game="chess",
        move=position.move_name(question.move),
        method="advantage",
        evaluator=driver.evaluator.info,
        position=position.describe(),
        assessment=analysis.as_assessment(),
        chosen_by="user",
        **blank,
    )
    search, evaluate = driver.search, driver.results
    return Lesson(history, position, analysis, explanation, search, evaluate, driver.can_search(position))


def words_of(driver, history, move, versus=None):
    """The verdict, and then the story."""
    lesson = lesson_of(driver, history, move, versus)
    return [*verdict(lesson.explanation), *COACH.tell(lesson)["story"]]
