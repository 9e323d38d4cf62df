import numpy as np
import pytest

from adapters.agents.python_agents import FunctionAgent, ModelAgent
from adapters.agents.search.evaluator import SearchEvaluator
from adapters.agents.search.games import Playout
from adapters.agents.search.policy import draw, softmax
from adapters.agents.search.tree import Tree, search
from adapters.games.chess.history import ChessHistory
from adapters.games.game import game_named
from adapters.games.go.history import GoHistory
from adapters.games.go.scoring import black_lead
from adapters.games.go.steps import Setup
from engine_proxy.builtin.thinker import Allowance, Thinker
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Failure, Request

WORTH = {"p": 1, "n": 3, "b": 3, "r": 5, "q": 9}


def material(board):
    """Knows nothing of moves, so whatever it finds is the search's work."""
    white = sum(WORTH.get(man.lower(), 0) * (1 if man.isupper() else -1) for man in "".join(board.rows))
    return dict.fromkeys(board.moves, 0.0), 1 / (1 + np.exp(-white / 3 * (1 if board.to_move == "white" else -1)))


def clueless(board):
    return dict.fromkeys(board.moves, 0.0)


def searched(history, agent, visits):
    player = Thinker(lambda: FunctionAgent(agent))
    return player.think(game_named(history.game).referee.replay(history), Allowance(visits))


def move_of(player, history):
    tree = player.think(game_named(history.game).referee.replay(history), Allowance(player.visits))
    return tree.position.move_name(player.choose(tree))


def test_finds_a_fork_that_the_policy_does_not_know():
    player = Thinker(lambda: FunctionAgent(material), visits=1500)
    assert move_of(player, ChessHistory("q3k3/7p/8/3N4/8/8/7P/4K3 w - - 0 1")) == "d5c7"


def test_proves_a_mate_and_stops():
    tree = searched(ChessHistory("7k/8/5K2/8/8/8/8/R7 w - - 0 1"), clueless, 20_000)
    (best,) = tree.candidates(1)
    assert (best.mate, best.win, len(best.line)) == (3, 1, 3)
    assert tree.visits < 20_000


def test_the_loser_repeats_and_the_winner_does_not():
    fen, shuffle = "6k1/8/8/8/8/8/1Q6/K7 w - - 0 1", ("b2c2", "g8h8", "c2b2", "h8g8")
    loser = searched(ChessHistory(fen, (*shuffle, *shuffle[:3])), material, 60).candidates(1)[0]
    assert (loser.line, loser.win) == (("h8g8",), 0.5)

    def keen_on_repeating(board):
        values, win = material(board)
        return values | ({"b2c2": 2.0} if "b2c2" in values else {}), win

    assert searched(ChessHistory(fen), keen_on_repeating, 200).candidates(1)[0].line[0] == "b2c2"
    assert searched(ChessHistory(fen, shuffle * 2), keen_on_repeating, 400).candidates(1)[0].line[0] != "b2c2"


def test_a_pawn_moves_before_the_fifty_moves_are_up():
    assert move_of(Thinker(lambda: FunctionAgent(material)), ChessHistory("7k/8/8/8/8/P7/2Q5/K7 w - - 99 90")) == "a3a4"


def test_a_game_ends_at_the_third_repetition():
    game = Playout(ChessHistory().position())
    for name in ("g1f3", "g8f6", "f3g1", "f6g8") * 2:
        assert game.ending is None
        game.play(game.position.parse_move(name))
    assert game.result("white") == 0.5 and game.ending


@pytest.mark.parametrize(("komi", "passes"), [(0.5, True), (9.5, False)])
def test_answers_a_pass_with_a_pass_only_if_that_wins(komi, passes):
    walls = Setup(black=tuple(range(2, 25, 5)), white=tuple(range(3, 25, 5)))
    history = GoHistory(5, 5, komi, steps=(walls,), to_move="white").then("pass")
    assert black_lead(history.position()) == 5 - komi
    assert (move_of(Thinker(lambda: FunctionAgent(clueless)), history) == "pass") == passes


def test_zero_visits_is_the_policy_and_one_evaluation():
    asked = []

    def agent(board):
        asked.append(board)
        return {"e2e4": 2.0, "d2d4": 1.0}

    tree = searched(ChessHistory(), agent, 0)
    first, second = (softmax(tree.values())[tree.position.parse_move(move)] for move in ("e4", "d4"))
    assert len(asked) == 1
    assert first / second == pytest.approx(np.e, rel=1e-4)


def test_leaves_are_batched_and_every_visit_is_counted():
    sizes = []

    def model(batch):
        sizes.append(len(batch))
        return np.zeros((len(batch), 1))

    evaluator, tree = ModelAgent(model, lambda _: 0, lambda *_: 0), Tree(GoHistory(9, 9).position())
    search([tree], evaluator, 300, lambda: False)
    assert tree.visits == sum(each.visits for each in tree.candidates()) == 300
    assert max(sizes) == 16 and len(sizes) < 60


def test_a_temperature_draws_by_the_softmax():
    random, values = np.random.default_rng(0), np.array([0, np.nan, np.log(3)])
    counts = np.bincount([draw(values, 1, random) for _ in range(2000)])
    assert counts[1] == 0 and counts[2] / 2000 == pytest.approx(0.75, abs=0.03)
    assert draw(values, 0, random) == 2


def test_the_search_as_an_evaluator():
    hanging, mated = (
        ChessHistory(fen).position()
        for fen in ("4k3/7p/8/3q4/4P3/8/8/4K3 w - - 0 1", "R5k1/5ppp/8/8/8/8/8/K7 b - - 0 1")
    )
    evaluator = SearchEvaluator(FunctionAgent(material), 60)
    result, failure = evaluator.evaluate([Request(hanging), Request(mated)], lambda: False)
    assert hanging.move_name(np.nanargmax(result.values)) == result.line[0] == "e4d5"
    assert (np.isfinite(result.values) == hanging.legal).all()
    assert failure == Failure("checkmate")
    assert evaluator.info.settings["visits"] == 60
    assert not list(evaluator.evaluate([Request(hanging)], lambda: True))


def test_refuses_a_finished_game_and_an_agent_without_moves():
    with pytest.raises(InputError, match="stalemate"):
        Tree(ChessHistory("7k/5Q2/8/8/8/8/8/K7 b - - 0 1").position())
    with pytest.raises(EvaluatorError, match="none of the legal moves"):
        search([Tree(ChessHistory().position())], FunctionAgent(lambda _: 0.5, has_policy=False), 5, lambda: False)


def test_an_agent_with_only_a_value_plays():
    player = Thinker(lambda: FunctionAgent(lambda board: material(board)[1], has_policy=False), visits=0)
    assert move_of(player, ChessHistory("4k3/7p/8/3q4/4P3/8/8/4K3 w - - 0 1")) == "e4d5"
