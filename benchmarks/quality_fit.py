"""Fits the weights that `advantage` uses with a searching engine, and cross-validates them.

Usage, from the repository's root: python -m benchmarks.quality_fit
"""

from contextlib import closing
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.quality_cases import chess_cases, open_stockfish, places, removable
from engine_proxy.research.statistics import roc_auc
from explain.driver import Driver
from explain.method import Question
from explain.methods.advantage.searching import EMPTY_WEIGHTS, WEIGHTS
from explain.values import Floats

Flags = NDArray[np.bool_]
TERMS = (*WEIGHTS, *EMPTY_WEIGHTS)
SETS = {"chess-pieces": removable, "chess-squares": places}
_SHARES = (0.9, 0.1)
"""Of each set in the loss. The first has four times the positions, and a target that is far harder to meet."""
_FOLDS = 4
_NEWTON_STEPS = 10


class Table(NamedTuple):
    """One row for each point of each position."""

    terms: Floats
    labels: Flags
    folds: NDArray[np.int64]
    """All points of one position fall in the same fold."""

    def rows(self, chosen: Flags) -> "Table":
        return Table(self.terms[chosen], self.labels[chosen], self.folds[chosen])


def measure(driver: Driver, name: str) -> Table:
    rows = []
    for number, case in enumerate(chess_cases(name)):
        evidence = driver.explain(Question(case.position, case.move), "advantage").evidence
        for point in SETS[name](case.position):
            terms = [evidence[point]["terms"].get(term, 0) if point in evidence else 0 for term in TERMS]
            rows.append((terms, point in case.labels, number % _FOLDS))
    return Table(*map(np.array, zip(*rows, strict=True)))


def fit(tables: list[Table]) -> Floats:
    """Logistic regression on each pair of a labelled and an unlabelled point of one set. A man's weights sum to 1."""
    pairs = [table.terms[table.labels][:, None] - table.terms[~table.labels] for table in tables]
    gaps = np.concatenate([each.reshape(-1, len(TERMS)) for each in pairs])
    counts = [each.size // len(TERMS) for each in pairs]
    shares = np.repeat(np.divide(_SHARES, counts), counts)
    weights: Floats = np.zeros(len(TERMS))
    for _ in range(_NEWTON_STEPS):
        doubts = 1 / (1 + np.exp(gaps @ weights))
        curvature = gaps.T @ (gaps * (shares * doubts * (1 - doubts))[:, None])
        weights += np.linalg.solve(curvature, gaps.T @ (shares * doubts))
    weights /= weights[: len(WEIGHTS)].sum()
    return weights


def held_out_scores(table: Table, tables: list[Table]) -> Floats:
    weights = np.array([fit([each.rows(each.folds != fold) for each in tables]) for fold in range(_FOLDS)])
    scores: Floats = (table.terms * weights[table.folds]).sum(axis=1)
    return scores


def main() -> None:
    with closing((driver := open_stockfish()).evaluator):
        tables = [measure(driver, name) for name in SETS]
    weights = fit(tables)
    print("Weights:", dict(zip(TERMS, weights.round(2).tolist(), strict=True)))
    for name, table in zip(SETS, tables, strict=True):
        fitted, held_out = (roc_auc(table.labels, s) for s in (table.terms @ weights, held_out_scores(table, tables)))
        print(f"{name}: AUC {fitted:.3f} fitted, {held_out:.3f} cross-validated")


if __name__ == "__main__":
    main()
