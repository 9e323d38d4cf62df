import os
import subprocess

import pytest

from adapters.agent import EngineCommand
from adapters.networks.discovery import find_network


@pytest.fixture
def home(tmp_path, monkeypatch):
    (tmp_path / "home/.katago").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    return tmp_path / "home/.katago"


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("gtp -model net.bin.gz -config gtp.cfg", "net.bin.gz"),
        ("gtp -human-model human.bin.gz --model nets/net.bin.gz", "nets/net.bin.gz"),
        ("gtp -human-model human.bin.gz", None),
        ("gtp -model", None),
        ("gtp -- -model net.bin.gz", None),
    ],
)
def test_a_named_model(tmp_path, home, arguments, expected):
    engine = EngineCommand((str(tmp_path / "katago"), *arguments.split()), tmp_path / "work")
    assert find_network(engine) == (expected and tmp_path / "work" / expected)


def test_an_absolute_path(tmp_path):
    assert find_network(EngineCommand(("run.sh", "-model", str(tmp_path / "a")), tmp_path / "work")) == tmp_path / "a"


def test_only_katago_has_a_default_and_looks_beside_itself_first(tmp_path, home):
    (home / "default_model.bin.gz").touch()
    (tmp_path / "default_model.txt.gz").touch()
    found = find_network(EngineCommand((str(tmp_path / "KataGo.exe"), "gtp"), home))
    assert found.samefile(tmp_path / "default_model.txt.gz")
    assert find_network(EngineCommand((str(tmp_path / "gnugo"), "--mode", "gtp"), tmp_path)) is None


@pytest.mark.skipif(os.name == "nt", reason="KataGo has no folder under HOME on Windows")
def test_the_default_is_the_one_that_katago_loads(katago, katago_config, small_network, home, tmp_path):
    (home / "default_model.bin.gz").write_bytes(small_network.read_bytes())
    words = (katago, "gtp", "-config", str(katago_config))
    done = subprocess.run(words, cwd=tmp_path, input="quit\n", capture_output=True, text=True)
    assert f"Loaded model {find_network(EngineCommand(words, tmp_path))}" in done.stderr
