"""Plays a trained policy against the random weights from which it started."""

import numpy as np

from adapters.agents.networks.evaluator import open_network
from adapters.agents.search.games import play_games
from adapters.agents.search.policy import draw
from adapters.agents.search.tree import evaluate_all


def wins_against_start(plan, folder):
    """Of 100 games, half with each colour. Both exported policies draw their moves at temperature 1."""
    from engine_proxy.builtin.training.run import Training

    (folder / "start").mkdir(exist_ok=True)
    runs = Training(plan, folder, "cpu"), Training(plan, folder / "start", "cpu")
    trained, untrained = (open_network(run.export(), game=plan.game, device="cpu", kind="network") for run in runs)
    subject, random = plan.schooling, np.random.default_rng(0)
    start = subject.start(plan.boards[0], plan.self_play.komi)

    def wins_as(colour):
        def choose(games):
            player = trained if games[0].position.mover == colour else untrained
            return [draw(each.values, 1, random) for each in evaluate_all(player, [game.position for game in games])]

        return sum(game.result(colour) for game in play_games([start] * 50, choose, subject.longest_game(start)))

    return wins_as("black") + wins_as("white")
