"""Scores each point by how much its edit changes the move's advantage over the alternatives."""

from explain.errors import InputError
from explain.evaluation import Evaluator
from explain.method import Method, Question
from explain.methods.advantage.one_pass import OnePass
from explain.methods.advantage.searching import Searching
from explain.root import Root


def start(question: Question, evaluator: Evaluator, root: Root) -> Method:
    if question.versus == question.move:
        raise InputError(f"{question.position.move_name(question.move)} cannot be compared with itself")
    info = evaluator.info
    if evaluator.searches:
        return Searching(question, info.temperature, root)
    return OnePass(question, info, root)
