"""Finds real engines and shared data. A test that lacks one skips on a user's machine, and fails in CI."""

import os
import sys
from pathlib import Path

import pytest

import engine_proxy
from tests.support import resources

collect_ignore = [] if sys.platform == "win32" else ["systems/test_windows.py"]  # `.ci/wine` runs those.


def required(found, what):
    if found is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{what} is not installed")
    return found


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keeps the tests out of the user's own cache and settings."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENGINE_PROXY_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("ENGINE_PROXY_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("PYTHONPATH", str(Path(engine_proxy.__file__).parents[1]))  # Commands run the code under test.
        yield


@pytest.fixture(scope="session")
def program():
    return lambda name: required(resources.find_program(name), name)


@pytest.fixture(scope="session")
def shared():
    return required(resources.SHARED if resources.SHARED.is_dir() else None, "the shared folder")


@pytest.fixture(scope="session")
def katago(program):
    return program("katago")


@pytest.fixture(scope="session")
def gnugo(program):
    return program("gnugo")


@pytest.fixture(scope="session")
def stockfish(program):
    return program("stockfish")


@pytest.fixture(scope="session")
def small_network(shared):
    return resources.SMALL_NETWORK


@pytest.fixture(scope="session")
def large_network(katago):
    return required(resources.find_large_network(), "conda-forge's b28 network")


@pytest.fixture(scope="session")
def katago_config(tmp_path_factory):
    path = tmp_path_factory.mktemp("katago") / "gtp.cfg"
    path.write_text(resources.KATAGO_CONFIG)
    return path


@pytest.fixture(scope="session")
def katago_command(katago, small_network, katago_config):
    return [katago, "gtp", "-model", str(small_network), "-config", str(katago_config)]
