"""The methods from the literature, written as anyone's own would be."""

from functools import partial
from typing import Any

import numpy as np

from explain.methods.formula import Formula
from explain.values import Values


def sarfa(before: Values, after: Values, *, by_value: bool = False) -> Any:
    drop, divergence = before.probability - after.probability, after.others.divergence(before.others)
    importance, relevance = abs(before.value - after.value) if by_value else np.maximum(drop, 0), 1 / (1 + divergence)
    score, is_illegal = 2 * relevance * importance / (relevance + importance), np.isnan(after.value)
    return np.where(is_illegal, 1, score), {"dp": np.where(is_illegal, np.nan, drop), "K": relevance, "KL": divergence}


def threat(before: Values, after: Values) -> Any:
    divergence = before.divergence(after)
    return divergence, {"KL": divergence}


def iyer(before: Values, after: Values) -> Any:
    return before.value - after.value


def greydanus(before: Values, after: Values) -> Any:
    return np.square(before.policy - after.policy).sum(axis=-1) / 2


def published(name: str, importance: str) -> Formula:
    watching = partial(sarfa, by_value=importance == "value")
    return {
        "paper": Formula(watching, empty=threat, batched=True),
        "sarfa": Formula(watching, empty=None, batched=True),
        "iyer": Formula(iyer, empty=None, batched=True),
        "greydanus": Formula(greydanus, empty=None, batched=True),
    }[name]
