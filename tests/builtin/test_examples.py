import json

import pytest

from tests.support.clients import run_proxy
from tests.support.resources import ROOT


@pytest.mark.parametrize(
    ("name", "move", "reasons"),
    [("capture.sgf", "E3", {"E4", "E5", "F4", "D4"}), ("fork.fen", "d5c7", {"a8", "e8"})],
)
def test_the_examples_make_sense_with_nothing_installed(name, move, reasons):
    done = run_proxy("explain", ROOT / "examples" / name, "--json")
    record = json.loads(done.stdout)
    scores, men = record["scores"], [point for point, each in record["evidence"].items() if each["role"] == "for"]
    assert record["move"] == move
    assert set(sorted(men, key=scores.get)[-len(reasons) :]) == reasons
    assert record["evidence"][move[:2]]["role"] == "required"
    assert "small built-in agent" in record["evaluator"]["notice"]
