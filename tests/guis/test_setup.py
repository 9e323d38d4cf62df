"""`setup`, its launchers, `doctor`, and errors at the start."""

import json
import re
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support.clients import Gtp, Uci, run_proxy


def launcher(output):
    return re.search(r"launcher +(.*)", output)[1]


def test_setup_finds_engines_and_the_commands_need_no_arguments(home, katago, stockfish, gnugo, tmp_path):
    result = run_proxy("setup")
    assert result.returncode == 0, result.stderr
    for text in ("katago (go, and what engine-proxy-gtp starts)", "gnugo (go)", "Sabaki", "En Croissant", "XBoard"):
        assert text in result.stdout
    config = home / "engines" / "stockfish.toml"
    config.write_text(config.read_text() + 'method = "iyer"  # mine\n')
    run_proxy("setup")
    with Uci([shutil.which("engine-proxy-uci", path=sysconfig.get_path("scripts"))], cwd=tmp_path) as uci:
        uci.send("uci")
        lines = uci.until("uciok")
    assert any(line.startswith("id name Stockfish") for line in lines)
    assert any("Explain Method type combo default iyer" in line for line in lines)
    explained = run_proxy("explain", "k7/8/1K6/8/8/8/8/7R w - - 0 1", "--json", "--depth", "2", "--method", "sarfa")
    assert json.loads(explained.stdout)["evaluator"]["name"].startswith("Stockfish")


def test_engines_stand_side_by_side_and_start_from_any_folder(home, katago_command, gnugo_command, tmp_path):
    *command, config = katago_command
    first = run_proxy("setup", "--", *command, Path(config).name, cwd=Path(config).parent).stdout
    second = run_proxy("setup", "--", *gnugo_command).stdout
    third = run_proxy("setup", "--method", "iyer", "--", *gnugo_command, "--boardsize", "9").stdout
    assert third.startswith("gnugo-2 (go, and what engine-proxy-gtp starts)")
    for output, command, answer in [
        (first, "name", "KataGo"),
        (second, "query_boardsize", "19"),
        (third, "query_boardsize", "9"),
    ]:
        with Gtp([launcher(output)], cwd=tmp_path) as gtp:
            assert gtp.do(command) == answer
    report = run_proxy("doctor", "katago")
    assert report.returncode == 0, report.stdout
    assert re.search(r"ok +evaluator +g170-b6c96: the engine's own network \(.+\)", report.stdout)
    assert re.search(r"ok +explanation +[A-T]\d+ by", report.stdout)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["setup", "--", "no-such-engine"], "no-such-engine was not found"),
        (["setup", "--name", "../x", "--", "stockfish"], "must be up to 64 letters"),
        (["setup", "--method", "iyer"], "belongs to one engine"),
    ],
)
def test_setup_refuses_and_stores_nothing(home, words, cause):
    result = run_proxy(*words)
    assert result.returncode == 2 and cause in result.stderr and not home.exists()


def test_doctor_lists_the_stored_engines_for_an_unknown_name(home):
    assert "no engine is stored as 'strng'; run engine-proxy setup" in run_proxy("doctor", "strng").stderr
    (home / "engines").mkdir(parents=True)
    (home / "engines" / "strong.toml").touch()
    result = run_proxy("doctor", "strng")
    assert result.returncode == 2 and "the stored ones are strong" in result.stderr


def test_doctor_says_how_to_mend_a_broken_model(home, gnugo_command, tmp_path):
    model = tmp_path / "broken.bin.gz"
    model.write_text("not a network")
    result = run_proxy("doctor", "--model", model, "--", *gnugo_command)
    assert result.returncode == 1
    assert re.search(r"ok +engine.*\n +FAIL +explanation .*broken.bin.gz.*\n +mend ", result.stdout)


def test_an_engine_that_cannot_start_is_reported_in_gtp_and_in_the_log(home, katago, katago_config):
    with Gtp.proxy([katago, "gtp", "-model", "missing.bin.gz", "-config", katago_config]) as gtp:
        assert re.match(r"\?1 engine-proxy: .*missing.bin.gz", gtp.ask("1 name"))
        assert gtp.ask("2 quit") == "=2 "
        assert gtp.process.wait() != 0
    assert "missing.bin.gz" in (home / "errors.log").read_text()


def test_a_bad_config_is_reported_in_uci_and_by_doctor(home, stockfish):
    run_proxy("setup", "--", stockfish)
    config = home / "engines" / "stockfish.toml"
    config.write_text(config.read_text() + "dept = 3\n")
    result = run_proxy("uci", input="uci\n")
    assert result.returncode == 2
    assert re.match(r"id name .*unknown setting 'dept'", result.stdout) and result.stdout.endswith("uciok\n")
    report = run_proxy("doctor")
    assert report.returncode == 1 and "FAIL  config" in report.stdout and "The latest error" in report.stdout


def test_the_built_in_chess_engine_is_stored_with_its_own_network(home):
    command = [sys.executable, "-m", "engine_proxy.builtin", "uci"]
    assert not run_proxy("setup", "--name", "own", "--", *command).stderr
    for words in (["own"], ["--", *command]):
        assert "small built-in chess agent" in run_proxy("doctor", "--method", "iyer", *words).stdout
