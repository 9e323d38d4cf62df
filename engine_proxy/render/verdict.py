"""How good a move is, in words. All of it comes from the one analysis that the record holds."""

from collections.abc import Iterator

from adapters.games.game import game_named
from explain.analysis import FAULTS, Analysis, Option, decisive_mate, human_chance
from explain.explanation import Explanation
from explain.position import opponent

_STANDINGS = {0.5: "the game is about level", 1.2: "{} is slightly better", 2.5: "{} is clearly better"}
"""Up to each lead in pawns."""
_NAMED_POINTS, _NAMED_CHANCE, _NAMED_SEVERITY = 1.5, 0.04, 0.4
"""Smaller gaps are within what a search can tell."""
_BEHIND, _LOST = 0.4, 0.15
_HUGE_LEAD = 60
_DECIDED_GAP = 2.0
"""In pawns. Once a game is decided, even this much hardly changes the chances."""


def verdict(explanation: Explanation) -> Iterator[str]:
    assessment = explanation.assessment
    if "grade" not in assessment:
        return
    words, grade = _Words(explanation), assessment["grade"]
    yield words.fault(grade) if grade in FAULTS else words.praise() if grade == "best" else words.approval()
    if comparison := words.comparison():
        yield comparison
    if grade in FAULTS and explanation.chosen_by in ("engine", "analysis") and "analysed_by" not in assessment:
        yield "The engine chose it after a search of its own, which may have seen further."


class _Words:
    def __init__(self, explanation: Explanation) -> None:
        self._analysis = Analysis.from_assessment(explanation.assessment, explanation.evaluator.temperature)
        self._move, self._other, self._scale = self._analysis.move, self._analysis.other, self._analysis.scale
        self._is_best = explanation.assessment["grade"] == "best"
        game, self._position = game_named(explanation.game), explanation.position
        self._mover, self._opponent = map(game.side, (self._position["to_move"], opponent(self._position["to_move"])))
        self._look, (self._mate, self._mates) = game.look, ("mate", "mates") if game.mates else ("a win", "wins")
        self._subject = "Passing" if explanation.move == "pass" else self._name(self._move)

    def praise(self) -> str:
        move, other = self._move, self._other
        if other is None:
            return f"{self._subject} is the only legal move."
        if move.win is None:
            return f"{self._subject} is the agent's first choice."
        if move.mate and move.mate > 0:
            return f"{self._subject} is the best move."
        name = self._name(other)
        if move.mate:
            return f"{self._subject} holds out longest, but {self._standing(move)}."
        if self._is_lopsided():
            return f"{self._subject} seems best, in a game that is decided: {self._standing(move)}."
        if self._analysis.is_only_good_move and not self._analysis.versus:
            if points := self._points(other, move):
                rest = f"the next best, {name}, loses {points}{self._chances(other, move)}"
                return f"{self._subject} is clearly the best move: {rest}."
            if not self._scale.counts_lead and self._standing(other) != self._standing(move):
                rest = f"after the next best, {name}, {self._standing(other)}"
                return f"{self._subject} is clearly the best move: with it {self._standing(move)}, while {rest}."
        link = "though" if move.win < _BEHIND else "and"
        rank = "one of the best moves" if self._scale.severity(other, move) < _NAMED_SEVERITY else "the best move"
        return f"{self._subject} is {rank}, {link} {self._standing(move)}."

    def approval(self) -> str:
        move, other = self._move, self._other
        assert other
        name, start = self._name(other), f"{self._subject} is a good move"
        if other.mate and other.mate > 0:
            sooner = "sooner, " * bool(move.mate)
            return f"{self._subject} keeps the win, though {name} {self._mates} {sooner}in {other.mate}."
        if move.mate:
            return f"{self._subject} changes little in a lost game, though {name} holds out longer."
        if self._is_lopsided():
            return f"{self._subject} is a good move, in a game that is decided: {self._standing(move)}."
        if points := self._points(move, other):
            return f"{start}, though {name} is {points} better; {self._standing(move)}."
        if not self._scale.counts_lead and (other.lead or 0) - (move.lead or 0) >= _DECIDED_GAP:
            if (move.lead or 0) > 0:
                return f"{self._subject} keeps the win, though {name} is stronger."
            return f"{self._subject} changes little in a lost game, though {name} resists better."
        if move.win is None:
            return f"{self._subject} is not the agent's first choice, which is {name}."
        if not self._scale.counts_lead and (other.win or 0) < _LOST:
            return f"{self._subject} changes little in a lost game; {name} would not save it either."
        if self._analysis.severity >= _NAMED_SEVERITY:
            return f"{start}, though {name} is a little better; {self._standing(move)}."
        return f"{start}, about as good as {name}; {self._standing(move)}."

    def fault(self, grade: str) -> str:
        move, other = self._move, self._other
        assert other
        name, start = self._name(other), f"{self._subject} is {'an' if grade == 'inaccuracy' else 'a'} {grade}"
        if (mate := decisive_mate(move, other)) and mate < 0:
            return f"{start}: it allows {self._mate} in {-mate}, while after {name} {self._standing(other)}."
        if mate:
            return f"{start}: it misses {self._mate} in {mate} with {name}."
        if points := self._points(move, other):
            return f"{start}: it loses {points} compared with {name}{self._chances(move, other)}."
        if not self._scale.counts_lead and self._standing(move) != self._standing(other):
            standings = f"after it {self._standing(move)}, while after {name} {self._standing(other)}"
            return f"{start}: {standings}{self._chances(move, other)}."
        if move.win is None:
            return f"{start}, to judge by how strongly the agent prefers {name}."
        return f"{start}: {name} is better{self._chances(move, other)}."

    def comparison(self) -> str | None:
        """With the move that the user named, unless the grade has already spoken of it."""
        versus = self._analysis.versus
        if not versus or (self._other and versus.line[0] == self._other.line[0] and not self._is_best):
            return None
        worse, better = sorted((versus, self._move), key=self._scale.worth)
        first, second = "It" if better is self._move else self._name(better), self._name(worse)
        if self._scale.severity(worse, better) < _NAMED_SEVERITY and worse.mate == better.mate:
            return f"There is little to choose between {self._name(self._move)} and {self._name(versus)}."
        if points := self._points(worse, better):
            return f"{first} is {points} better than {second}{self._chances(better, worse)}."
        if mate := decisive_mate(worse, better):
            verb = "misses" if mate > 0 else "allows"
            return f"{first} is better than {second}, which {verb} {self._mate} in {abs(mate)}."
        gap = ""
        if not self._scale.counts_lead and self._standing(worse) != self._standing(better):
            gap = f", after which {self._standing(worse)}"
        return f"{first} is better than {second}{gap}{self._chances(better, worse)}."

    def _is_lopsided(self) -> bool:
        """A network counts a huge lead so roughly that a small share of it tells nothing."""
        leads = [each.lead or 0 for each in (self._move, self._other) if each and self._scale.counts_lead]
        return bool(leads) and abs(leads[0]) > _HUGE_LEAD and max(leads) - min(leads) < abs(leads[0]) / 4

    def _points(self, worse: Option, better: Option) -> str:
        if not self._scale.counts_lead or worse.lead is None or better.lead is None:
            return ""
        return f"about {better.lead - worse.lead:.0f} points" if better.lead - worse.lead >= _NAMED_POINTS else ""

    def _chances(self, first: Option, second: Option) -> str:
        """Left out where they hardly differ, or where the points outweigh them."""
        worse, better = sorted((first, second), key=self._scale.worth)
        if worse.win is None or better.win is None or better.win - worse.win < _NAMED_CHANCE:
            return ""
        what = "winrate" if self._scale.counts_lead else "chances"
        return f" ({self._mover}'s {what}: {first.win:.0%} against {second.win:.0%})"

    def _standing(self, option: Option) -> str:
        """Such as "White is clearly better"."""
        if option.mate:
            return f"{self._mover if option.mate > 0 else self._opponent} {self._mates} in {abs(option.mate)}"
        if self._scale.counts_lead and option.lead is not None:
            leader = self._mover if option.lead > 0 else self._opponent
            is_close = abs(option.lead) < _NAMED_POINTS
            return "the game is close" if is_close else f"{leader} leads by about {abs(option.lead):.0f} points"
        if option.win is None:
            return "the game goes on"
        bounds = (words for pawns, words in _STANDINGS.items() if abs(option.win - 0.5) < human_chance(pawns) - 0.5)
        return next(bounds, "{} is winning").format(self._mover if option.win > 0.5 else self._opponent)

    def _name(self, option: Option) -> str:
        name = self._look.line(self._position, option.line[:1])
        return "passing" if name == "pass" else name
