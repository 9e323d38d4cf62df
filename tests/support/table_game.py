"""A game whose action values are written in a table, so that formulas can be checked exactly."""

from dataclasses import dataclass

import numpy as np

from explain.evaluation import Failure, Result
from explain.explanation import EvaluatorInfo
from explain.position import Edit


@dataclass(frozen=True, eq=False)
class TablePosition:
    values: np.ndarray
    listed_edits: tuple = ()
    game, mover, ending, lead_unit = "table", "black", None, "points"

    @classmethod
    def with_edits(cls, values, occupied=(), empty=()):
        edits = [
            Edit(f"{prefix}{number}", prefix == "o", cls(np.array(after, np.float32)), "an edit")
            for prefix, rows in (("o", occupied), ("e", empty))
            for number, after in enumerate(rows)
        ]
        return cls(np.array(values, np.float32), tuple(edits))

    @property
    def key(self):
        return self.values.tobytes()

    @property
    def legal(self):
        return ~np.isnan(self.values)

    def move_name(self, move):
        return f"m{move}"

    def edits(self, move):
        return self.listed_edits

    def describe(self):
        return {"board": [], "columns": [], "to_move": self.mover}


class TableEvaluator:
    FAILS = -999
    searches = False
    batch_size = 4

    def __init__(self, temperature=1.0):
        self.info = EvaluatorInfo("network", "table", temperature=temperature)
        self.batches = []

    def evaluate(self, requests, stopped):
        self.batches.append(len(requests))
        for request in requests:
            values = request.position.values
            yield Failure("no answer") if values[0] == self.FAILS else Result(values)
