"""Prints how often the stones that are said to live or die are those at stake in life-and-death problems.

Usage, from the repository's root: python -m benchmarks.stakes NETWORK [--turned] [--cross-validate]
"""

import argparse
import json
import re
from collections import Counter
from contextlib import closing
from itertools import product
from pathlib import Path
from unittest.mock import patch

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.go import swing
from adapters.games.go.coach import COACH
from adapters.games.go.coordinates import COLUMNS
from benchmarks.measuring import header, row
from benchmarks.quality_cases import DATA
from tests.support.go_games import game
from tests.support.lessons import lesson_of

OUTCOMES = ("Overlap by half or more", "Other stones", "The opposite fate", "Nothing at stake")
_FOLDS = 5
_THRESHOLDS = list(product((0.7, 0.9, 1.1, 1.3), (0.1, 0.3, 0.5)))


def problems():
    return [json.loads(line) for line in (DATA / "go-stakes.jsonl").read_text(encoding="utf-8").splitlines()]


def turned(problem):
    """After a quarter turn of the board, with White to play and no komi. A network sees that quite differently."""

    def turn(name):
        return f"{COLUMNS[int(name[1:]) - 1]}{19 - COLUMNS.index(name[0])}"

    moves = {key: turn(problem[key]) for key in ("move", "wrong")}
    lists = {"black": "white", "white": "black", "stake": "stake"}
    return moves | {new: list(map(turn, problem[old])) for new, old in lists.items()} | {"to_move": "white", "komi": 0}


def history_of(problem):
    stones = {colour: " ".join(problem[colour]) for colour in ("black", "white")}
    terms = {"komi": problem.get("komi", 6.5), "to_move": problem.get("to_move", "black")}
    return game(size=(19, 19), rules="japanese", **terms, **stones)


def outcome(problem, which, told):
    """Overlap is the share of all the stones, told or labelled, that are both. The sentences must name one."""
    fates = {point: stake["fate"] for stake in told["stakes"] for point in stake["points"]}
    label, own = set(problem["stake"]), problem[problem.get("to_move", "black")]
    if fates.keys().isdisjoint(re.findall(r"(?:on|at|around) ([A-T]\d+)", " ".join(told["story"]))):
        return OUTCOMES[3]
    if any((fates[point] == "lives") != ((point in own) == (which == "move")) for point in label & fates.keys()):
        return OUTCOMES[2]
    return OUTCOMES[0] if 2 * len(label & fates.keys()) >= len(label | fates.keys()) else OUTCOMES[1]


def outcomes(cases, which):
    return [outcome(problem, which, COACH.tell(lesson)) for problem, lesson in cases]


def cross_validated(cases):
    """Each fifth of the problems is scored with the two thresholds that are best for the rest."""
    tried = []
    for decisive, likely in _THRESHOLDS:
        with patch.multiple(swing, DECISIVE=decisive, LIKELY=likely):
            tried.append(outcomes(cases, "move"))

    def merit(found, fold):
        counts = Counter(each for number, each in enumerate(found) if number % _FOLDS != fold)
        return counts[OUTCOMES[0]] - counts[OUTCOMES[1]] - counts[OUTCOMES[2]]

    return [each for fold in range(_FOLDS) for each in max(tried, key=lambda found: merit(found, fold))[fold::_FOLDS]]


def report(name, found):
    row(name, *(f"{found.count(each)} ({found.count(each) / len(found):.0%})" for each in OUTCOMES))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", type=Path)
    parser.add_argument("--turned", action="store_true", help="turn the board, swap the colours and drop the komi")
    parser.add_argument("--cross-validate", action="store_true", help="also fit the thresholds, in five folds")
    options = parser.parse_args()
    chosen = list(map(turned, problems())) if options.turned else problems()
    header("Move", *OUTCOMES)
    with closing(open_driver(Agent("go", model=options.network))) as driver:
        for which, name in (("move", "Right"), ("wrong", "Wrong")):
            cases = [(problem, lesson_of(driver, history_of(problem), problem[which])) for problem in chosen]
            report(name, outcomes(cases, which))
            if options.cross_validate and which == "move":
                report("Right, cross-validated", cross_validated(cases))


if __name__ == "__main__":
    main()
