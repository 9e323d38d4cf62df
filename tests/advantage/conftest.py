from contextlib import closing
from pathlib import Path

import pytest

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.chess.position import ChessPosition
from adapters.games.go.rules import Rules
from adapters.support.processes import EngineCommand
from explain.method import Question
from tests.support.descriptions import go_position


def opened(agent):
    driver = open_driver(agent)
    with closing(driver):
        yield driver


@pytest.fixture(scope="package")
def network(small_network):
    yield from opened(Agent("go", model=small_network, device="cpu"))


@pytest.fixture(scope="package")
def engine(stockfish):
    yield from opened(Agent("chess", EngineCommand((stockfish,), Path.cwd())))


@pytest.fixture(scope="package")
def maia(shared):
    yield from opened(Agent("chess", model=shared / "models/maia-1900.pb.gz", device="cpu"))


@pytest.fixture(scope="session")
def go():
    def position(diagram, mover="black"):
        rows = [row.replace(" ", "") for row in diagram.strip().splitlines()]
        return go_position({"board": rows, "to_move": mover, "komi": 7, "rules": Rules()._asdict()})

    return position


@pytest.fixture(scope="session")
def ask():
    def explain(driver, position, move, versus=None, *, method="advantage", chosen_by="user", **options):
        position = ChessPosition.from_fen(position) if isinstance(position, str) else position
        other = position.parse_move(versus) if versus else None
        return driver.explain(Question(position, position.parse_move(move), other, chosen_by), method, **options)

    return explain
