"""What is said of a move, without the cost of its map."""

from adapters.games.coach import Lesson
from adapters.games.game import game_named
from engine_proxy.render.verdict import verdict
from explain.evaluation import never
from explain.explanation import Explanation
from explain.method import Question


def lesson_of(driver, history, move, versus=None):
    position = history.position()
    question = Question(position, position.parse_move(move), versus and position.parse_move(versus), history=history)
    analysis, name = driver.root(question, never).settle(), position.move_name(question.move)
    info = driver.evaluator.info
    record = Explanation.unmapped(position.game, position.describe(), name, analysis.as_assessment(), info)
    return Lesson(history, position, analysis, record, driver.search, driver.results, driver.can_search(position))


def words_of(driver, history, move, versus=None):
    """The verdict, and then the story."""
    lesson = lesson_of(driver, history, move, versus)
    return [*verdict(lesson.explanation), *game_named(history.game).coach.tell(lesson)["story"]]
