"""Opens networks of any family in tests."""

import numpy as np
import pytest

from adapters.agents.networks.devices import CPU
from adapters.agents.networks.evaluator import open_network
from explain.errors import EvaluatorError
from explain.evaluation import Request


def evaluate(network, positions, **options):
    evaluator = open_network(network, game=positions[0].game, device="cpu", kind="network", **options)
    return list(evaluator.evaluate([Request(position) for position in positions], lambda: False))


def assert_same(found, expected, tolerance=1e-5):
    for ours, theirs in zip(found, expected, strict=True):
        np.testing.assert_allclose(ours.values, theirs.values, atol=tolerance)
        assert (ours.win, ours.lead) == pytest.approx((theirs.win, theirs.lead), abs=20 * tolerance)
        assert (ours.ownership is None) == (theirs.ownership is None)
        if ours.ownership is not None:
            np.testing.assert_allclose(ours.ownership, theirs.ownership, atol=1e-3 + tolerance)


def assert_refused(path, cause, game="go"):
    with pytest.raises(EvaluatorError, match=cause) as caught:
        open_network(path, game=game, device="cpu", kind="network")
    assert str(path) in str(caught.value)
    assert "\n" not in str(caught.value)


PLAIN_CPU = CPU._replace(winograd_from=None, compiles=False)
"""Runs a graph as it is written, which is what the faster forms are checked against."""
