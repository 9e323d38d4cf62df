"""What release 0.1.0 left on a user's disk still opens, starts or resumes. The files are never regenerated."""

import json
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from engine_proxy import Explanation, as_text, read_log
from engine_proxy.service.pending import Pending
from tests.conftest import required
from tests.support.clients import Gtp, Uci, run_proxy

RELEASE = Path(__file__).parent / "0.1.0"
STOCKFISH, GNUGO = ["/usr/games/stockfish"], ["/usr/games/gnugo", "--mode", "gtp", "--level", "1"]
RUNS = {
    "review-chess": ["review", "chess.pgn", "--mistakes", 1, "--method", "advantage,sarfa", "--depth", 2],
    "review-go": ["review", "go.sgf", "--mistakes", 1],
    "match": ["match", "match.toml"],
}
ENGINES = {"review-chess": ["--", *STOCKFISH], "review-go": ["--", *GNUGO], "match": []}


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A copy, with the user's own folders pointed at it. The engines' paths are part of the ids, so they stay."""
    for engine in (STOCKFISH, GNUGO):
        required(shutil.which(engine[0]), engine[0])
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    places = {"venv/bin/python": sys.executable, ".config/engine-proxy": tmp_path / "home", "games": tmp_path}
    for path in [tmp_path / "pending.jsonl", *tmp_path.glob("home/*/*")]:
        text = path.read_text()
        for old, new in places.items():
            text = text.replace(f"/home/player/{old}", str(new))
        path.write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(tmp_path / "home"))
    return tmp_path


@pytest.mark.parametrize("name", RUNS)
def test_a_log_opens_whole(name, tmp_path):
    log = RELEASE / name / "explanations.jsonl"
    records = read_log(log)
    assert records == [json.loads(line) for line in log.read_text().splitlines()]
    for record in (record for record in records if "scores" in record):
        explanation = Explanation.from_record(record)
        assert all(record[field] == value for field, value in explanation.to_record().items() if field in record)
        assert explanation.evaluator.name in as_text(explanation)
    assert run_proxy("report", log, "-o", tmp_path / "report.html").returncode == 0


@pytest.mark.parametrize("name", RUNS)
def test_a_folder_resumes_where_it_was_cut_off(name, stored):
    log = stored / name / "explanations.jsonl"
    *kept, lost = log.read_text().splitlines()
    log.write_text("\n".join([*kept, lost[:100]]))
    done = run_proxy(*RUNS[name], "--out", name, *ENGINES[name])
    assert done.returncode == 0, done.stderr
    *earlier, redone = log.read_text().splitlines()
    assert earlier == kept
    for field in ("id", "game_id", "move", "versus", "method", "position"):
        assert json.loads(redone)[field] == json.loads(lost)[field]


def test_pending_lines_keep_their_ids_and_are_completed(stored):
    owed = read_log("pending.jsonl")
    assert [Pending.from_record(line).id for line in owed] == [line["id"] for line in owed]
    assert run_proxy("review", "pending.jsonl", "--trust").returncode == 0
    done = read_log("pending.jsonl")
    assert [(line["id"], line["move"], line["complete"]) for line in done] == [(o["id"], o["move"], True) for o in owed]
    assert done[0]["evaluator"]["settings"]["options"] == {"Use NNUE": "false"}
    assert done[1]["position"]["board"][4] == "..X.O.."


def test_the_launchers_and_stored_engines_start(stored):
    with Uci([stored / "home/launchers/explain-stockfish"]) as uci:
        uci.search("startpos", "depth 1")
        assert uci.explain("method iyer")["evaluator"]["settings"]["depth"] == 3
    with Gtp([stored / "home/launchers/explain-gnugo"]) as gtp:
        assert gtp.do("name") == "GNU Go" and gtp.do("known_command explain") == "true"
    found = json.loads(run_proxy("explain", "small.sgf", "--method", "iyer", "--json").stdout)
    assert found["evaluator"]["name"].startswith("GNU Go")


def test_an_exported_network_gives_the_same_values(monkeypatch):
    monkeypatch.chdir(RELEASE)
    before = json.loads(Path("exported.json").read_text())
    now = json.loads(
        run_proxy("explain", "small.sgf", "--model", "exported.onnx", "--move", before["move"], "--json").stdout
    )
    assert now["evaluator"]["name"] == "exported" and now["evidence"].keys() == before["evidence"].keys()
    for point, evidence in before["evidence"].items():
        assert now["evidence"][point].get("value") == pytest.approx(evidence.get("value"), abs=1e-3)


@pytest.mark.parametrize(("name", "rounds"), [("train", 2), ("train-chess", 1)])
def test_training_resumes(name, rounds, stored):
    required(find_spec("torch"), "PyTorch")
    config = stored / f"{name}.toml"
    config.write_text(config.read_text().replace(f"rounds = {rounds}", f"rounds = {rounds + 1}"))
    done = run_proxy("train", config, "--out", name, "--device", "cpu")
    assert done.returncode == 0 and done.stderr.startswith("Resuming"), done.stderr
    assert done.stderr.count("round ") == 1 and f"round {rounds + 1}," in done.stderr
    assert (stored / name / "network.onnx").is_file()
