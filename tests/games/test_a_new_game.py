"""A copy of the source gets one folder and one line: a game with ten ranks, in which having no move loses."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.runs.commands import assert_every_move_is_explained, games_and_moves
from tests.support.clients import Uci, run_proxy
from tests.support.resources import ROOT

HERE = Path(__file__).parent
WON = "Pp8/10/10/10/10/10/10/10/10/10 w - - 0 1"
FIGHT = "P9/pp8/10/10/10/10/10/10/10/7PpP w - - 0 1"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("source")
    for package in ("adapters", "engine_proxy", "explain"):
        shutil.copytree(ROOT / package, folder / package)
    shutil.copytree(HERE / "clobber", folder / "adapters/games/clobber")
    table = folder / "adapters/games/game.py"
    table.write_text(table.read_text().replace('    "chess",\n', '    "chess",\n    "clobber",\n'))
    return folder


@pytest.fixture
def engine(source, program, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(source))
    return program("fairy-stockfish")


def test_it_passes_the_test_of_every_game(source):
    copy = shutil.copy(HERE / "test_every_game.py", source)
    words = [sys.executable, "-m", "pytest", "-q", copy, "-k", "clobber"]
    done = subprocess.run(words, cwd=source, capture_output=True, text=True)
    assert done.returncode == 0 and re.search(r"\b1\d passed", done.stdout), done.stdout


@pytest.mark.parametrize("flags", [[], ["--variant", "clobber"]])
def test_the_proxy_explains_a_real_engines_move(engine, flags):
    with Uci.proxy([engine], *flags) as uci:
        uci.send("uci", "setoption name UCI_Variant value clobber10")
        move = uci.search(f"fen {FIGHT}", "depth 6")
        found = uci.explain()
        assert (found["game"], found["move"], found["complete"]) == ("clobber", move, True)
        uci.send(f"position fen {WON}")
        won = uci.explain()["assessment"]["move"]
        assert (won["line"], won["win"]) == (["a10b10"], pytest.approx(1))
        uci.send(f"position fen {WON} moves a10b10", "explain")
        assert uci.explanation() == ["error the game is finished (no move), so there is no move to explain"]


def test_a_match_is_played_explained_and_reviewed(engine, tmp_path):
    opening = {"history": {"fen": FIGHT, "moves": []}, "heading": []}
    (tmp_path / "start.clobber").write_text(json.dumps(opening))
    players = "".join(f'[[players]]\nname = "{name}"\nengine = [{engine!r}]\ndepth = 4\n' for name in "ab")
    (tmp_path / "match.toml").write_text(f'game = "clobber"\ngames = 1\nopenings = "start.clobber"\n{players}')
    done = run_proxy("match", tmp_path / "match.toml", "--out", tmp_path / "match")
    assert done.returncode == 0, done.stderr
    (game,), _ = games_and_moves(tmp_path / "match")
    assert game["termination"] == "no move" and game["winner"] == game[game["movers"][-1]]
    assert_every_move_is_explained(tmp_path / "match")

    done = run_proxy("review", tmp_path / "match/games.clobber", "--every-move", "--out", tmp_path, "--", engine)
    assert done.returncode == 0, done.stderr
    assert_every_move_is_explained(tmp_path)
    assert "Fairy-Stockfish" in (tmp_path / "games-reviewed.clobber").read_text()
