import pytest


@pytest.fixture(scope="session")
def gnugo_command(gnugo):
    return [gnugo, "--mode", "gtp", "--level", "1", "--seed", "1"]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_PATIENCE", "1")


@pytest.fixture
def wrapped(program):
    """A shell script around an engine, which it calls "$@"."""
    return lambda script, engine: [program("sh"), "-c", script, "wrapper", *engine]
