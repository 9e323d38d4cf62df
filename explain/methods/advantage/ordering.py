"""Which edits to try next, so that an unfinished map already holds the leading points."""

from collections.abc import Mapping

import numpy as np

from explain.method import Question
from explain.methods.advantage.effects import Trial


class Scout:
    """Starts from the game's own guess, and then turns to the surroundings of the points that have mattered."""

    def __init__(self, question: Question, trials: list[Trial]) -> None:
        position, self._trials = question.position, trials
        described = position.describe()
        places = {
            f"{column}{row + 1}": (x, row)
            for x, column in enumerate(described["columns"])
            for row in range(len(described["board"]))
        }
        self._points = [trial.edit.point for trial in trials]
        self._places = np.array([places[point] for point in self._points], np.float32).reshape(-1, 2)
        self._guess = 1 / (1 + np.arange(len(trials)) / 20)
        named = {point for motif in position.motifs(question.move) for point in motif.points[:3]}
        if question.versus is not None:
            named |= {mark.point for mark in position.trace([position.move_name(question.versus)])}
        self._guess[[point in named for point in self._points]] = 1
        self._is_taken = np.zeros(len(trials), np.bool_)

    def take(self, count: int, policy: Mapping[str, float] | None = None) -> list[Trial]:
        promise = self._guess.copy()
        order = np.argsort(-np.where(self._is_taken, -np.inf, promise), kind="stable")
        chosen = order[: min(count, int((~self._is_taken).sum()))]
        self._is_taken[chosen] = True
        return [self._trials[index] for index in chosen.tolist()]
