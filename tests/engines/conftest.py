import sys
from pathlib import Path

import pytest

from adapters.agents.agent import Agent
from adapters.agents.engines import protocols
from adapters.support.processes import EngineCommand


@pytest.fixture
def open_pool():
    pools = []

    def open_one(*words, depth=4, processes=1, options=(), visits=100):
        engine = EngineCommand(words, Path.cwd(), options)
        pools.append(protocols.open_pool(Agent("chess", engine, depth=depth, processes=processes, visits=visits)))
        return pools[-1]

    yield open_one
    for pool in pools:
        pool.close()


@pytest.fixture
def faulty(stockfish):
    return lambda fault: (sys.executable, str(Path(__file__).with_name("faulty_engine.py")), stockfish, fault)
