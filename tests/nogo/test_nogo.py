"""NoGo's rules and solver against a plain oracle, and the built-in agent through the installed command."""

import json
import random
import sys

import numpy as np
import pytest

from adapters.agents.networks.encodings import ENCODINGS
from adapters.games.game import game_named
from adapters.games.nogo.history import NoGoHistory
from adapters.games.nogo.solver import winning_moves
from adapters.games.reading import read_record
from benchmarks.nogo import play, set_up
from engine_proxy import Explainer, InputError, Settings
from tests.runs.commands import assert_every_move_is_explained, games_and_moves
from tests.support.clients import PROXY, Gtp, run_proxy
from tests.support.nogo import as_text, random_game, sequels, winners


def at(rows, to_move="black"):
    return game_named("nogo").editor.history({"board": rows.split(), "to_move": to_move})


@pytest.fixture(scope="module")
def proxy():
    with Gtp([PROXY, "gtp", "--variant", "nogo", "--visits", "16"]) as gtp:
        yield gtp


@pytest.mark.parametrize("seed", range(4))
def test_legal_moves_and_the_networks_planes_follow_the_rules(seed):
    for position in list(random_game(seed, 4 + seed).positions())[:-1]:
        assert np.flatnonzero(position.legal).tolist() == list(sequels(*as_text(position)))
        planes = ENCODINGS["nogo"].encode([position])["planes"][0].reshape(23, -1)
        for move in np.flatnonzero(position.legal):
            taken, _, spoilt = position.yield_of(move)
            assert (planes[7:9, move].sum(), planes[9:12, move].sum()) == (min(2, len(spoilt)), min(3, len(taken)))


def test_the_solver_finds_the_winning_moves():
    for seed in range(120):
        position = random_game(seed, 3 + seed % 5, playable=7).position()
        assert set(np.flatnonzero(winning_moves(position)).tolist()) == winners(position)


def test_the_solver_agrees_with_published_results(shared):
    cases = [json.loads(line) for line in (shared / "data" / "nogo-solved.jsonl").read_text().splitlines()]
    cases = [case for case in cases if min(len(case["rows"]), len(case["rows"][0])) > 1]
    cases = [case for case in cases if "".join(case["rows"]).count(".") <= 16]
    found = [winning_moves(at(" ".join(case["rows"]), case["to_move"]).position()).any() for case in cases]
    assert len(cases) > 10 and found == [case["mover_wins"] for case in cases]


@pytest.mark.parametrize(("move", "reason"), [("pass", "no pass"), ("A2", "would capture"), ("C1", "suicide")])
def test_illegal_moves_say_why(move, reason):
    with pytest.raises(InputError, match=reason):
        at("OX. ..O .O.").position().parse_move(move)


def test_a_record_is_nogo_by_its_rules_or_by_the_setting():
    moves = ";B[ab];W[aa];B[cc];W[];)"
    assert read_record(f"(;SZ[3]KM[7.5]{moves}").history().game == "go"
    named, told = read_record(f"(;SZ[3]RU[NoGo]{moves}"), read_record(f"(;SZ[3]KM[7.5]{moves}", variant="nogo")
    assert named.history() == told.history() and (told.history().game, told.history().ply) == ("nogo", 3)
    with pytest.raises(InputError, match="move 3: B3 is illegal for black: it would capture"):
        read_record("(;SZ[3]RU[NoGo];B[ab];W[aa];B[ba];W[cc];B[bb])").history().position()


def test_sentences_name_the_points_taken_and_kept():
    with Explainer() as explainer:
        found = explainer.explain("(;SZ[9]RU[NoGo];B[ab];W[ee])", move="B9")
    assert "It takes A9 from White, and keeps it for Black." in found.reasons
    assert "After the move Black has 1 point of its own and White none, with 77 open to both." in found.reasons


def test_of_the_other_move_only_what_differs_is_told():
    with Explainer() as explainer:
        alike, unlike = (explainer.explain("(;SZ[9]RU[NoGo];B[ab];W[ee])", move="G3", versus=v) for v in ("G7", "B9"))
    assert not any("instead" in reason for reason in alike.reasons)
    assert "B9 instead takes A9 from White, and keeps it for Black." in unlike.reasons


@pytest.mark.parametrize("seed", range(4))
def test_in_an_endgame_the_edits_that_change_the_result_score_highest(proxy, seed):
    position = (history := random_game(seed + 20, 6, playable=7)).position()
    set_up(proxy, history)
    found, won = proxy.explain(), winners(position)
    move = position.parse_move(found["move"])
    assert (move in won) == bool(won) == found["assessment"]["win"] and "solver" in found["evaluator"]["name"]
    for edit in (edit for edit in position.edits(move) if edit.point in found["measured"]):
        assert ((move in winners(edit.position)) != (move in won)) == (found["scores"][edit.point] > 0.5)


def test_the_agent_beats_a_greedy_player_and_resigns_when_it_has_no_move(proxy):
    games = [play(proxy, colour, random.Random(1)) for colour in ("black", "white")]
    assert [game.to_move for game in games] == ["white", "black"]
    assert proxy.do("final_score") == "W+" and proxy.do("genmove b") == "resign"
    assert proxy.ask("play b pass").startswith("? illegal") and "finished" in proxy.ask("explain next")


def test_an_engines_network_is_never_read_as_one_of_go(katago_command):
    with Gtp.proxy(katago_command, "--variant", "nogo") as gtp:
        set_up(gtp, NoGoHistory(5, 5).then("C3"))
        found = gtp.explain("B2")
    assert (found["game"], found["evaluator"]["kind"], found["complete"]) == ("nogo", "engine", True)
    done = run_proxy("explain", "(;SZ[5]RU[NoGo];B[cc])", "--model", katago_command[3])
    assert "plays go and not nogo" in done.stderr


def test_a_match_is_played_explained_and_reviewed(tmp_path):
    own = json.dumps([sys.executable, "-m", "engine_proxy.builtin", "gtp", "--variant", "nogo", "--visits", "2"])
    players = f'[[players]]\nname = "a"\nvisits = 8\n[[players]]\nname = "b"\nengine = {own}\n'
    (tmp_path / "match.toml").write_text(f'game = "nogo"\ngames = 1\nsize = 5\nrandom_moves = 2\n{players}')
    done = run_proxy("match", tmp_path / "match.toml", "--out", tmp_path / "match")
    assert done.returncode == 0, done.stderr
    (game,), _ = games_and_moves(tmp_path / "match")
    assert (game["termination"], game["result"]) == ("no legal move", f"{game['movers'][-1][0].upper()}+")
    assert_every_move_is_explained(tmp_path / "match")
    done = run_proxy("review", tmp_path / "match/games.sgf", "--every-move", "--out", tmp_path)
    assert done.returncode == 0 and games_and_moves(tmp_path)[0][0]["game"] == "nogo", done.stderr
    assert_every_move_is_explained(tmp_path)


def test_the_shipped_config_trains_a_network_that_is_explained_as_it_is(tmp_path):
    pytest.importorskip("torch")
    from tests.support.resources import ROOT

    config = (ROOT / "configs/train-nogo.toml").read_text().replace("rounds = 400", "rounds = 1")
    (tmp_path / "train.toml").write_text(config)
    done = run_proxy("train", tmp_path / "train.toml", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    with Explainer(Settings(model=str(tmp_path / "network.onnx"))) as explainer:
        assert "sha256" in explainer.explain("(;SZ[3]RU[NoGo];B[bb])").evaluator.settings
