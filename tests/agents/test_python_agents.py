import subprocess
import sys

import numpy as np
import pytest

from adapters.agents.python_agents import FunctionAgent, ModelAgent
from engine_proxy import EvaluatorError, Explainer, InputError, Settings
from tests.support.resources import ROOT

BACK_RANK = "6k1/5ppp/8/8/8/8/1P6/R3K3 w - - 0 1"


def white_stones(board):
    return "".join(board.rows).count("O")


def captures(board):
    return {move: 5.0 * (white_stones(board) - white_stones(board.after(move))) for move in board.moves}


def explain(agent, source, method="sarfa", **settings):
    with Explainer(Settings(method=method, **settings), agent=agent) as explainer:
        return explainer.explain(source)


def test_a_function_is_explained_by_the_stones_that_it_depends_on(record):
    found = explain(captures, record)
    assert (found.move, found.evaluator.name, found.evaluator.kind) == ("C3", "captures", "network")
    assert set(found.top(25)) == {"A3", "B2", "B3", "B4"}


def test_a_function_may_name_only_its_move(record):
    found = explain(lambda board: "c3" if board.rows[1][3] == "O" else "pass", record)
    assert (found.move, found.top(25)) == ("C3", ["D4"])


def test_a_model_is_read_through_its_own_encoder_and_index(record):
    def index(board, move):
        return 0 if move == "pass" else 1 + "ABCDE".index(move[0]) * 5 + int(move[1]) - 1

    def encode(board):
        planes = np.full(26, 99.0)  # What an illegal move gets must not matter.
        planes[[index(board, move) for move in board.moves]] = list(captures(board).values())
        return planes

    found = explain(ModelAgent(lambda batch: (batch, np.full((len(batch), 1), 0.25)), encode, index), record)
    assert found.raw == explain(captures, record).raw and found.assessment["win"] == 0.25


@pytest.mark.parametrize(
    "agent",
    [FunctionAgent(lambda board: 0.5, has_policy=False), ModelAgent(lambda batch: batch, lambda board: 0.5)],
)
def test_a_value_alone_is_tried_after_every_move_and_a_mate_is_scored_by_the_rules(agent):
    found = explain(agent, BACK_RANK)
    assert (found.move, found.assessment["value"], found.evaluator.settings["candidates"]) == ("a1a8", 1, 0)
    assert set(found.top(64)) == {"a1", "f7", "g7", "h7"}


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        (lambda board: 0.5, "has_policy=False"),
        (lambda board: {}, "in place of a move"),
        (lambda board: {"a1c3": 1}, "may not play"),
        (lambda board: {"a1a2": float("nan")}, "not a finite number"),
        (lambda board: ("a1a2", -0.5), r"in 0\.\.1"),
        (ModelAgent(lambda batch: batch, lambda board: 0, lambda board, move: 0), r"shape \(1,\)"),
        (ModelAgent(lambda batch: batch, lambda board: [0], lambda board, move: -1), "index of"),
    ],
)
def test_wrong_answers_are_named(agent, message):
    with pytest.raises(EvaluatorError, match=message):
        explain(agent, BACK_RANK)


def test_settings_that_do_not_fit_the_agent_are_refused(record):
    with pytest.raises(EvaluatorError, match="needs a value head"):
        explain(captures, record, values="lookahead")
    with pytest.raises(InputError, match="either an agent"):
        explain(captures, record, engine=["gnugo"])
    with pytest.raises(InputError, match="must be callable"):
        explain("model.onnx", record)


def test_the_example_runs():
    run = subprocess.run([sys.executable, ROOT / "examples/own_agent.py"], capture_output=True, text=True, check=True)
    assert run.stdout.count("Why White 1.Bxa8") == 2
