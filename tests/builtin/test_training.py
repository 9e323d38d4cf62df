import signal
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import chess
import numpy as np
import pytest

from adapters.agents.networks.evaluator import open_network
from adapters.agents.search.tree import evaluate_all
from adapters.games.chess.history import ChessHistory
from adapters.games.chess.position import ChessPosition
from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from adapters.games.go.steps import Move
from adapters.games.reading import read_games
from engine_proxy.builtin.training.examples import load_examples, make_examples, played
from engine_proxy.builtin.training.lessons import Lessons, read_record
from engine_proxy.builtin.training.plan import Plan, SelfPlay, Supervised
from engine_proxy.builtin.training.views import VIEWS
from engine_proxy.commands.train import load_plan
from engine_proxy.config.builtin_agent import builtin_network
from tests.builtin.duels import wins_against_start
from tests.conftest import required
from tests.support.clients import PROXY, Process, run_proxy
from tests.support.resources import ROOT

SMALL = Plan(game="go", boards=(5,), blocks=1, channels=16, self_play=SelfPlay(rounds=4, games=4, komi=0.5))


@pytest.fixture
def torch(monkeypatch):
    required(find_spec("torch"), "PyTorch")
    import torch

    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # Networks this small only lose by more.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield torch
    torch.set_num_threads(threads)


def train(plan, folder, rounds=None):
    from engine_proxy.builtin.training.run import Training

    run = Training(plan, folder, "cpu")
    run.train(None, lambda: run.tallies["self_play"].rounds == rounds, lambda _: None, print)
    return run


def answer(path, history):
    evaluator = open_network(path, game=history.game, device="cpu", kind="network")
    (result,) = evaluate_all(evaluator, [position := history.position()])
    return position.move_name(np.nanargmax(result.values)), result


def test_self_play_beats_its_starting_self(torch, tmp_path):
    plan = replace(SMALL, self_play=SelfPlay(rounds=20, games=24, batch=128, komi=0.5, learning_rate=0.003))
    assert wins_against_start(plan, tmp_path) < 65
    train(plan, tmp_path)
    assert wins_against_start(plan, tmp_path) >= 80


def test_a_resumed_run_ends_as_an_unbroken_one(torch, tmp_path):
    def weights(run):
        return torch.nn.utils.parameters_to_vector(run.learner.network.parameters())

    whole, half = weights(train(SMALL, tmp_path / "a")), weights(train(SMALL, tmp_path / "b", rounds=2))
    assert not torch.equal(whole, half)
    assert torch.equal(whole, weights(train(SMALL, tmp_path / "b")))
    assert not torch.equal(whole, weights(train(replace(SMALL, seed=1), tmp_path / "c")))


def test_learns_moves_and_results_from_records(torch, tmp_path):
    (tmp_path / "games.pgn").write_text('[Result "0-1"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[Result "*"]\n\n1. e5 *\n')
    (config := tmp_path / "plan.toml").write_text(
        'game = "chess"\nblocks = 1\nchannels = 16\n[supervised]\nrecords = ["*.pgn"]\n'
        "rounds = 6\ngames = 2\nbatch = 8\nreuse = 30\nprocesses = 1\nlearning_rate = 0.01\n"
    )
    done = run_proxy("train", config, "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Left out: ") == 1 and "game 2" in done.stderr
    move, result = answer(tmp_path / "out/network.onnx", ChessHistory(moves=("f2f3", "e7e5", "g2g4")))
    assert (move, result.lead) == ("d8h4", None)
    (examples,) = load_examples(tmp_path / "out/positions/supervised-000000.npz")
    assert examples.win.tolist() == [0, 1, 0, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="a single process cannot be sent Ctrl-C")
def test_a_teacher_then_self_play_with_ctrl_c_in_between(torch, tmp_path):
    text = 'game = "go"\nboards = [5, 6]\nblocks = 1\nchannels = 8\n[supervised]\ngames = 1\nbatch = 8\nreuse = 1\n'
    text += "processes = 1\n"
    (config := tmp_path / "plan.toml").write_text(text + "rounds = 100_000\n")
    words = ["train", config, "--out", tmp_path / "out", "--model", builtin_network("go")]
    with Process([PROXY, *words], stderr=subprocess.STDOUT) as training:
        training.until("supervised")
        training.process.send_signal(signal.SIGINT)
        assert training.finish()[-1].startswith("Interrupted") and training.process.returncode == 130
    assert answer(tmp_path / "out/network.onnx", GoHistory(9, 9))[1].lead is not None
    config.write_text(text + "rounds = 1\n[self_play]\nrounds = 1\ngames = 2\n")
    done = run_proxy(*words)
    assert done.returncode == 0 and done.stderr.startswith("Resuming")
    assert "self_play 100%" in done.stderr and "supervised" not in done.stderr


def test_an_engine_teaches_better_moves_than_the_records(stockfish, tmp_path):
    from adapters.agents.agent import Agent
    from adapters.agents.evaluators import open_evaluator
    from adapters.support.processes import EngineCommand

    (path := tmp_path / "game.pgn").write_text("1. f3 e5 2. g4 a6 *")
    teacher = open_evaluator(Agent("chess", EngineCommand((stockfish,), tmp_path), depth=2, processes=1))
    plan = Plan(game="chess", supervised=Supervised())
    records = [read_record(record, "chess") for record in read_games(str(path))]
    (examples,), faults = Lessons(plan, plan.supervised, teacher, lambda: False).from_records(records)
    teacher.close()
    position = ChessHistory(moves=("f2f3", "e7e5", "g2g4")).position()
    mate = make_examples([position], [played(position, position.parse_move("Qh4"), 1)])
    assert not faults and examples.win[3] > 0.99
    assert np.allclose(examples.policy[3], mate.policy[0], atol=0.01)


def test_symmetries_turn_the_move_with_the_board(torch):
    from engine_proxy.builtin.training.replay import Replay

    def go(turn):
        points = turn(np.arange(25).reshape(5, 5)).ravel().tolist()
        position = GoHistory(5, 5, steps=(Move("black", points[1]),), to_move="white").position()
        return make_examples([position], [played(position, points[7], 1)])

    def pawn(fen, move):
        position = ChessPosition(chess.Board(fen))
        return make_examples([position], [played(position, position.parse_move(move), 1)])

    turns = [lambda a, k=k, step=step: np.rot90(a[::step], k) for k in range(4) for step in (1, -1)]
    for game, images in (
        ("go", [go(turn) for turn in turns]),
        ("chess", [pawn("8/1P6/8/8/8/k7/8/K7 w - - 0 1", "b8=R"), pawn("8/6P1/8/8/8/7k/8/7K w - - 0 1", "g8=R")]),
        ("chess", [pawn("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "O-O")]),
    ):
        replay = Replay(VIEWS[game_named(game).schooling.encoding], 10, torch.device("cpu"))
        replay.add(images[0])
        torch.manual_seed(0)
        batch = replay.sample(200)
        drawn = {(a.numpy().tobytes(), b.numpy().tobytes()) for a, b in zip(batch.planes, batch.policy, strict=True)}
        assert drawn == {(image.planes.tobytes(), image.policy.tobytes()) for image in images}


@pytest.mark.parametrize("path", sorted((ROOT / "configs").glob("train-*.toml")), ids=lambda path: path.name)
def test_the_configs_load(path):
    plan = load_plan(path)
    assert plan.supervised or plan.self_play


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('game = "go"', "nothing to do"),
        ('game = "go"\n[supervised]', "nothing to learn from"),
        ('game = "go"\n[self_play]\nround = 3', "the nearest is 'rounds'"),
        ('game = "go"\n[self_play]\nbatch = 0', "batch must be above 0"),
        ('game = "go"\n[supervised]\nrecords = ["*.sgf"]', "no file"),
        ('game = "go"\n[supervised]\nmodel = "gone.onnx"', "does not exist"),
    ],
)
def test_a_bad_config_is_one_line(tmp_path, text, said):
    (config := tmp_path / "plan.toml").write_text(text)
    done = run_proxy("train", config, "--out", tmp_path / "out")
    assert done.returncode == 2 and said in done.stderr and len(done.stderr.splitlines()) == 1
    assert not (tmp_path / "out").exists()


def test_another_runs_checkpoint_is_kept(torch, tmp_path):
    from explain.errors import InputError

    train(SMALL, tmp_path, rounds=1)
    saved = (checkpoint := tmp_path / "checkpoint.pt").read_bytes()
    with pytest.raises(InputError, match="16 channels, not go with 1 blocks of 32"):
        train(replace(SMALL, channels=32), tmp_path)
    assert checkpoint.read_bytes() == saved
    checkpoint.write_bytes(saved[:1000])
    with pytest.raises(InputError, match="damaged"):
        train(SMALL, tmp_path)
