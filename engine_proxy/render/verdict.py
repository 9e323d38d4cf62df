"""How good a move is, in words. All of it comes from the one analysis that the record holds."""

from collections.abc import Iterator

from adapters.games.game import game_named
from explain.analysis import FAULTS, Analysis, Option, decisive_mate, human_chance
from explain.explanation import Explanation
from explain.position import opponent

_STANDINGS = {0.7: "about level", 1.6: "slightly {}", 3.0: "clearly {}"}
"""Up to each lead in pawns."""
_NAMED_POINTS, _NAMED_CHANCE = 1.5, 0.04
"""Smaller gaps are within what a search can tell."""


def verdict(explanation: Explanation) -> Iterator[str]:
    assessment = explanation.assessment
    if "grade" not in assessment:
        return
    words = _Words(explanation, Analysis.from_assessment(assessment, explanation.evaluator.temperature))
    yield words.grade(assessment["grade"], explanation.move == assessment["best"])
    if comparison := words.comparison(assessment["grade"] in FAULTS):
        yield comparison


class _Words:
    def __init__(self, explanation: Explanation, analysis: Analysis) -> None:
        self._position, self._analysis = explanation.position, analysis
        self._look, self._mover = game_named(explanation.game).look, self._position["to_move"].capitalize()
        self._opponent = opponent(self._position["to_move"]).capitalize()
        self._counts_points = analysis.scale.counts_lead

    def grade(self, grade: str, is_best: bool) -> str:
        move, other = self._analysis.move, self._analysis.other
        name = self._name(move)
        if other is None:
            return f"{name} is the only legal move."
        if is_best:
            return self._praise(move, other)
        if grade == "good":
            return f"{name} is a good move, though {self._name(other)} {self._slightly_better(move, other)}."
        fault = f"{name} is {'an' if grade == 'inaccuracy' else 'a'} {grade}"
        if mate := decisive_mate(move, other):
            if mate < 0:
                return f"{fault}: it allows mate in {-mate}, which {self._name(other)} avoids."
            return f"{fault}: it misses mate in {mate} with {self._name(other)}."
        if cost := self._cost(move, other):
            return f"{fault}: {cost}."
        return f"{fault}, to judge by the agent's strong preference for {self._name(other)}."

    def comparison(self, is_fault: bool) -> str | None:
        """With the move that the user named, unless the grade has already said it."""
        move, other, versus = self._analysis.move, self._analysis.other, self._analysis.versus
        if not versus or (other and versus.line[0] == other.line[0] and (is_fault or self._analysis.severity)):
            return None
        worse, better = sorted((move, versus), key=self._analysis.scale.worth)
        if self._analysis.scale.severity(worse, better) < 0.5 and worse.mate == better.mate:
            return f"There is little to choose between {self._name(move)} and {self._name(versus)}."
        gap = self._gap(worse, better)
        return f"{self._name(better)} is better than {self._name(worse)}{gap and ': '}{gap}."

    def _praise(self, move: Option, other: Option) -> str:
        name = self._name(move)
        if self._analysis.is_only_good_move and not (move.mate and move.mate > 0) and not self._analysis.versus:
            if self._counts_points and (points := self._points(other, move)):
                return f"{name} is the best move by far: the next best, {self._name(other)}, loses about {points}."
            if not self._counts_points and self._standing(other) != self._standing(move):
                rest = f"after the next best, {self._name(other)}, {self._standing(other)}"
                return f"{name} is the only good move: with it {self._standing(move)}; {rest}."
        return f"{name} is the best move."

    def _slightly_better(self, move: Option, other: Option) -> str:
        if other.mate and move.mate:
            return f"mates sooner, in {other.mate}" if other.mate > 0 else "holds out longer"
        if points := self._points(move, other):
            return f"is about {points} better"
        if not self._counts_points and (other.lead or 0) - (move.lead or 0) >= 2:  # The game is already decided.
            return "is stronger" if (move.lead or 0) > 0 else "resists better"
        return "is a little better" if self._analysis.severity >= 0.4 else "is at least as good"

    def _cost(self, move: Option, better: Option) -> str:
        name, chances = self._name(better), self._chances(move, better)
        if points := self._points(move, better):
            rest = f", and {self._mover}'s winrate falls from {chances[1]} to {chances[0]}" if chances else ""
            return f"it loses about {points} compared with {name}{rest}"
        if self._counts_points or self._standing(move) == self._standing(better):
            return self._gap(move, better)
        return f"after it {self._standing(move)}; after {name}, {self._standing(better)}"

    def _gap(self, worse: Option, better: Option) -> str:
        first, second = self._name(better), self._name(worse)
        if points := self._points(worse, better):
            return f"the difference is about {points}"
        if not self._counts_points and self._standing(worse) != self._standing(better):
            return f"after {first} {self._standing(better)}; after {second}, {self._standing(worse)}"
        if chances := self._chances(worse, better):
            what = "winrate is" if self._counts_points else "chances are"
            return f"{self._mover}'s {what} {chances[1]} after {first}, and {chances[0]} after {second}"
        return ""

    def _points(self, worse: Option, better: Option) -> str:
        if not self._counts_points or worse.lead is None or better.lead is None:
            return ""
        return f"{better.lead - worse.lead:.0f} points" if better.lead - worse.lead >= _NAMED_POINTS else ""

    def _chances(self, worse: Option, better: Option) -> tuple[str, str] | None:
        if worse.win is None or better.win is None or better.win - worse.win < _NAMED_CHANCE:
            return None
        return f"{worse.win:.0%}", f"{better.win:.0%}"

    def _standing(self, option: Option) -> str:
        """Such as "White is clearly better"."""
        if option.mate:
            return f"{self._mover if option.mate > 0 else self._opponent} mates in {abs(option.mate)}"
        if option.win is None:
            return ""
        bounds = (words for pawns, words in _STANDINGS.items() if abs(option.win - 0.5) < human_chance(pawns) - 0.5)
        words = next(bounds, "winning").format("better")
        side = self._mover if option.win > 0.5 else self._opponent
        return "the game is about level" if words == "about level" else f"{side} is {words}"

    def _name(self, option: Option) -> str:
        name = self._look.line(self._position, option.line[:1])
        return "Passing" if name == "pass" and option is self._analysis.move else name
