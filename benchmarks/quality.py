"""Prints how well each method explains: python -m benchmarks.quality [chess] [maia] [go] [xiangqi]

The tables are those of `engine-proxy evaluate`. Go's ladders and unfinished maps are measured here.
"""

import sys
from contextlib import closing
from statistics import mean

import numpy as np

from adapters.games.board import Board
from benchmarks.quality_cases import DATA, game_cases, ladder_cases, open_small_network, places, removable
from benchmarks.xiangqi import labelled_mates
from engine_proxy import Case, Explainer, Settings, score_methods
from explain.method import Question
from explain.methods import METHODS
from tests.support.resources import SHARED, SMALL_NETWORK

_DISTANT, _CHECKPOINTS = 4, (25, 72)


def breaker_stands_out(case, scores):
    where = places(case.position)
    origin = np.array(where[case.position.move_name(case.move)])
    distant = [point for point in removable(case.position) if abs(where[point] - origin).max() >= _DISTANT]
    breaker = max(scores.get(point, 0) for point in case.labels)
    return breaker > 0 and all(breaker >= 2 * scores.get(point, 0) for point in distant if point not in case.labels)


def early_leaders(driver, case, checkpoints):
    """How many of the final top ten points the default map holds after each number of evaluations."""
    early = []

    def watch(progress):
        if progress.done in checkpoints:
            early.append(progress.partial().top(10))

    final = set(driver.explain(Question(case.position, case.move), "advantage", on_progress=watch).top(10))
    return [len(final.intersection(points)) for points in early]


def show(settings, cases, **chosen):
    with Explainer(settings) as explainer:
        print(score_methods(explainer, cases, **chosen), end="\n\n", flush=True)


def chess(settings=None):
    settings = settings or Settings(engine=["stockfish"])
    show(settings, DATA / "chess-pieces.json")
    show(settings, DATA / "chess-squares.json", measures=["auc"])


def maia():
    chess(Settings(model=str(SHARED / "models" / "maia-1900.pb.gz")))


def xiangqi():
    cases = [Case(each["fen"], each["move"], each["labels"]) for each in labelled_mates(60, 60)]
    show(Settings(engine=["fairy-stockfish"]), cases, methods=METHODS[:4], measures=["auc"])


def go():
    with closing(driver := open_small_network()):
        games, ladders = list(game_cases(driver)), list(ladder_cases())
        for method in METHODS:
            maps = (driver.explain(Question(case.position, case.move), method).scores for case in ladders)
            print(f"Ladder breakers of {len(ladders)}, {method}:", sum(map(breaker_stands_out, ladders, maps)))
        early = zip(*(early_leaders(driver, case, _CHECKPOINTS) for case in games), strict=True)
        for checkpoint, counts in zip(_CHECKPOINTS, early, strict=True):
            print(f"Of the top ten after {checkpoint} evaluations: {mean(counts):.1f}")
    show(Settings(model=str(SMALL_NETWORK)), [Case(Board(c.position), c.position.move_name(c.move)) for c in games])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (chess, maia, go, xiangqi)}
    for name in sys.argv[1:] or parts:
        parts.get(name, lambda: sys.exit(__doc__))()
