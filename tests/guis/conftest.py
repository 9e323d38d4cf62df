import pytest

from tests.conftest import required
from tests.guis.readers import NODE


@pytest.fixture(scope="session")
def node(program):
    installed = NODE / "node_modules"
    required(installed if installed.is_dir() else None, "Sabaki's client (npm install in tests/guis/node)")
    return program("node")


@pytest.fixture(scope="session")
def gnugo_command(gnugo):
    return [gnugo, "--mode", "gtp", "--level", "1", "--seed", "1"]


@pytest.fixture
def home(tmp_path, monkeypatch):
    folder = tmp_path / "my 100% hôme"
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(folder))
    return folder


@pytest.fixture
def browser(tmp_path, monkeypatch):
    """Stands in for the user's browser: it notes the address, and prints as real ones do."""
    opened, script = tmp_path / "opened", tmp_path / "browser"
    script.write_text(f'#!/bin/sh\necho Opening in existing browser session.\necho "$1" > "{opened}"\n')
    script.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(script))
    return lambda: opened.exists() and opened.read_text().strip()
