import importlib.util
import sys
from pathlib import Path

import pytest

from tests.conftest import required


@pytest.fixture(scope="session")
def pyffish():
    required(importlib.util.find_spec("pyffish"), "pyffish")
    return importlib.import_module("pyffish")


@pytest.fixture(scope="session")
def fairy(program):
    return program("fairy-stockfish")


@pytest.fixture
def strict(fairy, pyffish, tmp_path):
    """Gives the command for a manner. The test fails if any of its processes has refused anything."""
    log = tmp_path / "refusals"
    yield lambda manner: [sys.executable, str(Path(__file__).with_name("strict_engine.py")), fairy, manner, str(log)]
    assert not log.exists(), log.read_text()
