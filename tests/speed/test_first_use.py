"""With an empty cache, one small answer waits for no compiler, and `setup` leaves nothing to compile."""

import json
import random
import re
from pathlib import Path

import numpy as np
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.katago import planes
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS
from adapters.games.nogo import board as nogo
from adapters.support import compiled
from tests.support.clients import run_proxy
from tests.support.nogo import random_game
from tests.support.resources import ROOT


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "numba"))
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(tmp_path / "home"))
    return lambda: {path.name.split("-")[0].split(".")[-1] for path in tmp_path.rglob("*.kernel")}


def test_the_first_picture_compiles_nothing_and_setup_everything(cache, gnugo, tmp_path):
    def scores():
        return json.loads(run_proxy("explain", ROOT / "examples/capture.sgf", "--json").stdout)["scores"]

    interpreted = scores()
    assert not cache()
    done = run_proxy("setup", "--", gnugo, "--mode", "gtp")
    assert done.returncode == 0 and not done.stderr
    package = Path(compiled.__file__).parents[1]
    sources = "".join(path.read_text("utf-8") for path in package.rglob("*.py") if path.parent.name != "nogo")
    assert cache() == set(re.findall(r"@(?:vector_)?kernel\ndef (\w+)", sources))
    (tmp_path / "home/defaults.toml").unlink()
    assert scores() == pytest.approx(interpreted, abs=1e-3)


class NoAccount:
    def seconds_interpreted(self):
        return -float("inf")

    def note_interpreted(self, seconds):
        pass


@pytest.mark.parametrize("rules", ["chinese", "japanese", "tromp-taylor"])
def test_plain_python_gives_the_compiled_planes(rules, monkeypatch):
    chance, history, positions = random.Random(rules), GoHistory(9, 7, rules=RULE_SETS[rules]), []
    for _ in range(120):
        positions.append(position := history.position())
        history = history.then(position.move_name(chance.choice([*np.flatnonzero(position.legal[:-1])] or [63])))
    expected = ENCODINGS["katago"].encode(positions, history=False)["planes"]
    monkeypatch.setattr(planes, "fill_planes", compiled._Interpreted(planes.fill_planes.py_func, None, NoAccount()))
    assert np.array_equal(ENCODINGS["katago"].encode(positions, history=False)["planes"], expected)


def test_plain_python_gives_the_compiled_planes_of_nogo(monkeypatch):
    history = random_game(1, 5)
    positions = list(history.positions())
    expected = ENCODINGS["nogo"].encode(positions, history=False)["planes"]
    monkeypatch.setattr(nogo, "fill_planes", compiled._Interpreted(nogo.fill_planes.py_func, None, NoAccount()))
    assert np.array_equal(ENCODINGS["nogo"].encode(positions, history=False)["planes"], expected)
