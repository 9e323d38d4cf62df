"""`engine-proxy explain`, the settings and the Python API."""

import io
import json
from pathlib import Path

import pytest
from rich.console import Console

import engine_proxy
from engine_proxy import Explainer, Explanation, InputError, Settings, load_settings, read_log
from engine_proxy.render.terminal import show
from tests.support.clients import Gtp, run_proxy
from tests.support.resources import ROOT

BACK_RANK = "6k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1"


@pytest.fixture
def sgf(tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;SZ[9]KM[7]RU[Chinese];B[ee];W[ef];B[df];W[fe])")
    return path


def record_of(*words):
    done = run_proxy("explain", "--json", *words)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_the_command_the_protocol_and_python_agree(sgf, katago_command, tmp_path):
    log = tmp_path / "logs" / "all.jsonl"
    from_command = record_of(sgf, "--at", 3, "--move", "played", "--log", log, "--", *katago_command)
    with Explainer(Settings(engine=katago_command)) as explainer:
        from_python = explainer.explain(sgf, at=3, move="F5")
    with Gtp.proxy(katago_command, "--log", log) as proxy:
        proxy.do(f"loadsgf {sgf}")
        from_protocol = proxy.explain("last")
    assert from_command["move"] == from_python.move == from_protocol["move"] == "F5"
    assert from_command["raw"] == pytest.approx(from_python.raw, abs=1e-3)
    assert from_protocol["raw"] == pytest.approx(from_python.raw, abs=1e-3)
    first, second = read_log(log)
    assert (first["ply"], second["ply"]) == (3, 3)
    assert Explanation.from_record(first) == Explanation.from_record(from_command)


def test_pgn_and_fen(stockfish, tmp_path):
    (pgn := tmp_path / "game.pgn").write_text("1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0")
    record = record_of(pgn, "--at", 6, "--method", "sarfa", "--depth", 2, "--", stockfish)
    assert (record["move"], record["chosen_by"], record["scores"]["h5"]) == ("h5f7", "evaluator", 1)
    done = run_proxy("explain", BACK_RANK, "--", stockfish)
    assert "1.Rd8#" in done.stdout
    assert "Stockfish" in done.stdout


def test_a_terminal_gets_a_coloured_board(sgf, small_network):
    with Explainer(Settings(model=str(small_network))) as explainer:
        explanation = explainer.explain(sgf)
    console = Console(file=io.StringIO(), force_terminal=True, color_system="truecolor", no_color=False)
    show(explanation, console)
    assert console.file.getvalue().count("●") >= 4
    assert "\x1b[" in console.file.getvalue()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["gtp", "--", "no-such-engine"], "no-such-engine was not found"),
        (["uci", "--method", "papr", "--", "x"], "unknown method 'papr'"),
        (["uci", "--methods", "paper"], "--methods paper (see engine-proxy uci --help)"),
        (["uci", "stockfish"], "stockfish; put an engine's command after --"),
        (["explain", *BACK_RANK.split()], "and a FEN in quotes"),
        (["explain", "{sgf}", "--", "gnugo --mode gtp"], "as separate words"),
        (["explain", "missing.sgf"], "no such file"),
        (["explain", "{sgf}", "--at", "9"], "the game has 4"),
        (["explain", "{sgf}", "--move", "played"], "no move was played"),
        (["explain", "{sgf}", "--model", "{network}", "--move", "E5"], "occupied"),
        (["explain", "{sgf}", "--model", "{sgf}"], "game.sgf"),
        (["explain", "{sgf}", "--model", "missing.bin.gz"], "missing.bin.gz"),
        (["explain", "{sgf}", "--model", "{network}", "--device", "tpu"], "unknown device"),
        (["explain", "{sgf}", "--model", "{network}", "--log", "{sgf}/log"], "cannot write the log"),
        (["explain", BACK_RANK, "--model", "{network}"], "not chess"),
        (["explain", "8/8/8/8/8/8/8/K7 w - - 0 1"], "king"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_status(words, cause, sgf, small_network):
    done = run_proxy(*(word.format(sgf=sgf, network=small_network) for word in words), input="")
    assert done.returncode != 0
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_does_not_lose_the_explanation(sgf, tmp_path):
    (log := tmp_path / "log.jsonl").symlink_to("/dev/full")
    done = run_proxy("explain", sgf, "--json", "--log", log)
    assert json.loads(done.stdout)["complete"]
    assert done.returncode != 0
    assert "cannot write the log" in done.stderr


def test_flags_override_the_config_whose_paths_start_from_its_folder(sgf, small_network, tmp_path):
    (folder := tmp_path / "settings").mkdir()
    (folder / "net.bin.gz").write_bytes(small_network.read_bytes())
    (config := folder / "go.toml").write_text("model = 'net.bin.gz'\nmethod = 'iyer'\nlog = 'log.jsonl'\n")
    assert record_of(sgf, "--config", config)["method"] == "iyer"
    assert record_of(sgf, "--config", config, "--method", "sarfa")["method"] == "sarfa"
    assert len(read_log(folder / "log.jsonl")) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_as_notepad_saves_it(tmp_path, encoding):
    (config := tmp_path / "go.toml").write_bytes("# Réglages\r\nengine = ['C:\\Jürgen\\go.exe']\r\n".encode(encoding))
    assert list(load_settings(config).engine) == ["C:\\Jürgen\\go.exe"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("metod = 'paper'", "the nearest is 'method'"),
        ("depth = 'deep'", "depth"),
        ("depth = 0", "above 0"),
        ("engine = 'stockfish'", "engine"),
        ('model = "C:\\Users\\go\\net.bin.gz"', "single quotes"),
        ('model = "C:\\bin\\net.bin.gz"', "single quotes"),
        ("method paper", "line 1"),
    ],
)
def test_a_mistake_in_a_config_is_named(tmp_path, text, cause):
    (config := tmp_path / "go.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_settings(config)


@pytest.mark.parametrize("path", sorted(ROOT.glob("configs/engine-*.toml")), ids=lambda path: path.name)
def test_the_example_configs_load(path):
    assert load_settings(path).engine


def test_every_public_name_exists():
    assert all(getattr(engine_proxy, name) for name in engine_proxy.__all__)
