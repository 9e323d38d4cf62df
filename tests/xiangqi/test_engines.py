"""Real Fairy-Stockfish, in both its protocols, and strict stand-ins for Pikafish and for a UCCI engine."""

import json
import re

import pytest

from adapters.games.xiangqi.game import GAME
from engine_proxy import EvaluatorError, Explainer, Settings
from tests.runs.commands import assert_every_move_is_explained, games_and_moves
from tests.support.clients import Process, Uci, run_proxy

MATE_IN_2 = "1r1aka3/3cnR3/4b3b/p3p3p/3r1NP2/7C1/P7P/4B4/4A4/R1B1KA3 w - - 0 1"
MATE_IN_1 = "3k5/9/9/3C5/9/5C3/9/9/9/4K4 w - - 0 1"
QUICK = ("--effort", "quick")


def test_a_mate_is_counted_told_and_mapped(fairy):
    with Explainer(Settings(engine=[fairy])) as explainer:
        found, double = explainer.explain(MATE_IN_2), explainer.explain(MATE_IN_1, move="C4=6")
    assert (found.move, found.assessment["mate_in"]) == ("h4h9", 2) and len(found.scores) >= 80
    assert found.measured["f8"] > 0.6 > abs(found.measured["a0"]) and found.role("g9") == "open"
    assert "It mates in 2: 1.C2+5 E9-7 2.R4+1." in found.reasons and "blocks the eye" in found.reasons[-1]
    assert double.reasons[1:3] == [
        "It is mate in 1, by the cannon on d4, with the cannon on d6 as its screen.",
        "The red general on e0 keeps the general from e9, as the generals may not face each other.",
    ]


def test_the_central_cannon_opening_is_no_fault_but_giving_the_cannon_away_is(fairy):
    game = '[Game "Chinese Chess"]\n[Format "WXF"]\n\n1. C2=5 H8+7 2. C5+4 *'
    with Explainer(Settings(engine=[fairy], effort="quick")) as explainer:
        *book, gift = (explainer.explain(game, at=ply, move="played").assessment["grade"] for ply in range(3))
    assert set(book) <= {"best", "good"} and gift == "blunder"


@pytest.mark.parametrize(
    ("greeting", "flags", "cannon"),
    [
        (["uci", "setoption name UCI_Variant value xiangqi"], [], "h3e3"),
        (["uci"], ["--variant", "xiangqi"], "h3e3"),
        (["uci", "setoption name UCI_Variant value xiangqi", "setoption name Protocol value ucci"], [], "h2e2"),
        (["ucci"], [], "h2e2"),
    ],
)
def test_fairy_stockfish_numbers_the_ranks_either_way(fairy, greeting, flags, cannon):
    with Uci.proxy([fairy], *QUICK, *flags) as uci:
        uci.send(*greeting, "isready")
        uci.until("readyok")
        move = uci.search(f"startpos moves {cannon}", "depth 5")
        found = uci.explain()
        assert (found["game"], found["chosen_by"], found["position"]["board"][7]) == ("xiangqi", "engine", ".C..C....")
        assert int(move[1:].rstrip("0123456789")[:-1]) - int(found["move"][1]) == int(cannon[1]) - 2
        assert uci.explain(move)["move"] == uci.explain(found["move"])["move"] == found["move"]


@pytest.mark.parametrize("manner", ["pikafish", "ucci"])
def test_an_engine_that_names_no_game_is_found_out(strict, manner, tmp_path):
    with Uci.proxy(strict(manner), *QUICK, "--log", tmp_path / "log.jsonl") as uci:
        uci.send("uci" if manner == "pikafish" else "ucci")
        assert any("Explain" in line for line in uci.until("uc?ciok"))
        move = uci.search("startpos", "depth 3")
        found = uci.explain("method iyer" if manner == "pikafish" else "")
        assert (found["game"], found["move"], found["complete"]) == ("xiangqi", move, True)
        uci.send(f"position fen {MATE_IN_2}")
        found = uci.explain()
        assert (found["move"], found["assessment"]["mate_in"]) == ("h4h9", 2)


def test_an_engine_of_the_other_game_is_refused(strict, stockfish):
    for engine, fen, words in (
        (strict("pikafish"), "k7/8/8/8/8/8/8/KR6 w", "xiangqi"),
        ([stockfish], MATE_IN_1, "chess"),
    ):
        with (
            Explainer(Settings(engine=engine)) as explainer,
            pytest.raises(EvaluatorError, match=f"plays {words}, and"),
        ):
            explainer.explain(fen)


def test_without_an_engine_one_line_says_which_to_get(tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(tmp_path))
    for words in (["explain", MATE_IN_1], ["uci", "--variant", "xiangqi"]):
        done = run_proxy(*words, input="")
        assert done.returncode == 2 and done.stderr.count("\n") == 1 and "Pikafish or Fairy-Stockfish" in done.stderr


@pytest.mark.parametrize("manner", ["pikafish", "ucci"])
def test_setup_and_doctor_tell_the_game(strict, manner, tmp_path, monkeypatch):
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(tmp_path))
    done = run_proxy("setup", "--name", "strict", *QUICK, "--seconds", "1", "--", *strict(manner))
    assert done.returncode == 0 and "strict (xiangqi" in done.stdout and "uci2wb" in done.stdout, done.stderr
    done = run_proxy("doctor", "strict")
    assert done.returncode == 0 and "plays xiangqi" in done.stdout, done.stdout


def test_a_match_is_played_explained_and_reviewed(fairy, strict, tmp_path):
    (tmp_path / "start.fen").write_text(MATE_IN_2)
    players = [("a", [fairy], "depth = 6"), ("b", strict("ucci"), "clock = 30")]
    tables = "".join(
        f'[[players]]\nname = "{name}"\nengine = {json.dumps(engine)}\n{limit}\nexplain.effort = "quick"\n'
        for name, engine, limit in players
    )
    (tmp_path / "match.toml").write_text(f'game = "xiangqi"\ngames = 1\nopenings = "start.fen"\n{tables}')
    done = run_proxy("match", tmp_path / "match.toml", "--out", tmp_path / "match")
    assert done.returncode == 0, done.stderr
    (game,), _ = games_and_moves(tmp_path / "match")
    assert (game["termination"], game["winner"], game["moves"][0]) == ("checkmate", "a", "h4h9")
    assert_every_move_is_explained(tmp_path / "match")

    words = ["--player", "red", "--every-move", *QUICK, "--out", tmp_path, "--", fairy]
    done = run_proxy("review", tmp_path / "match/games.pgn", *words)
    assert done.returncode == 0 and "Explanations: 2" in done.stdout, done.stderr
    assert "Red (a): no mistakes" in (tmp_path / "games-reviewed.pgn").read_text()


@pytest.mark.parametrize("is_pikafish", [False, True])
def test_uci2wb_passes_the_sentences_to_xboard(program, fairy, strict, is_pikafish, tmp_path, monkeypatch):
    """With the flags that `setup` prints. XBoard refuses a variant that the adapter does not announce."""
    flags = re.search("uci2wb (.*) {command}", GAME.gui_steps["XBoard"])[1].split()
    if is_pikafish:
        flags.remove("-x")
    monkeypatch.setenv("ENGINE_PROXY_HOME", str(tmp_path))
    engine = strict("pikafish") if is_pikafish else [fairy]
    done = run_proxy("setup", "--name", "x", "--variant", "xiangqi", *QUICK, "--", *engine)
    assert done.returncode == 0, done.stderr
    with Process([program("uci2wb"), *flags, f"{tmp_path / 'launchers/explain-x'} --every-move"]) as adapter:
        adapter.send("xboard", "protover 2")
        assert any(re.match("feature variants=.*xiangqi", line) for line in adapter.until("feature.*done=1"))
        adapter.send("new", "variant xiangqi", "force", f"setboard {MATE_IN_2}", "post", "analyze")
        lines = adapter.until(".*explain done")
        adapter.send("exit", "quit")
        adapter.finish()
    assert any("It mates in 2" in line for line in lines) and any(" h4h9" in line for line in lines)
