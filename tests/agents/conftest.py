from pathlib import Path

import pytest

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_evaluator
from adapters.support.processes import EngineCommand
from explain.driver import Driver


@pytest.fixture
def driver():
    opened = []

    def open_one(words=(), game="go", **settings):
        engine = EngineCommand(tuple(map(str, words)), Path.cwd()) if words else None
        opened.append(open_evaluator(Agent(game, engine, **{"device": "cpu", "processes": 1} | settings)))
        return Driver(opened[-1])

    yield open_one
    for evaluator in opened:
        evaluator.close()


@pytest.fixture
def gnugo_command(gnugo):
    return [gnugo, "--mode", "gtp", "--level", "1"]


@pytest.fixture
def record(tmp_path):
    """Black's C3 captures the white stone on B3."""
    path = tmp_path / "game.sgf"
    path.write_text("(;SZ[5]KM[0.5]AB[ac][bb][bd]AW[bc][dd][db]PL[B])")
    return path
