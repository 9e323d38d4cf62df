"""The two ways of learning. Each works in rounds: gather some games, then train."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.search.games import Playout, play_games
from adapters.agents.search.policy import draw
from engine_proxy.builtin.training.examples import Examples, load_examples, make_examples, played, save_examples
from engine_proxy.builtin.training.learner import Learner, log_policy, value_loss
from engine_proxy.builtin.training.plan import Plan, SelfPlay, Supervised
from engine_proxy.builtin.training.replay import Replay
from engine_proxy.builtin.training.views import VIEWS

Figures = dict[str, tuple[float, float]]
"""Totals and their counts, by name."""
Step = Callable[[Tensor], None]


def imitate(learner: Learner, stage: Supervised, replay: Replay, path: Path, step: Step) -> Figures:
    """Trains on the round that has been written to the path. New positions first serve as a test."""
    before, agreed, tested = replay.added, 0, 0
    for examples in load_examples(path):
        fresh = replay.add(examples)
        learner.knows_lead = bool(fresh.lead.isfinite().any())
        batch = replay.turned(fresh, torch.randint(len(fresh.planes), (stage.batch,), device=learner.device))
        with torch.no_grad():
            choices = log_policy(learner.guess(batch.planes, batch.numbers), batch).argmax(1)
        agreed, tested = agreed + int((choices == batch.policy.argmax(1)).sum()), tested + stage.batch
    total = torch.zeros((), device=learner.device)
    steps = math.ceil(replay.added * stage.reuse / stage.batch) - math.ceil(before * stage.reuse / stage.batch)
    for _ in range(steps):
        loss = learner.imitation_loss(replay.sample(stage.batch))
        step(loss)
        total += loss.detach()
    return {"loss": (float(total), steps), "top move": (agreed, tested)}


def reinforce(learner: Learner, plan: Plan, stage: SelfPlay, replay: Replay, path: Path, step: Step) -> Figures:
    """Plays a round and writes it to the path. The policy learns from that round alone, the value from the buffer."""
    games = _play(learner, plan, stage, np.random.default_rng(int(torch.randint(1 << 62, ()))))
    turns = [
        (position, played(position, move, result[position.mover]))
        for game, result in ((game, {"black": game.result("black"), "white": game.result("white")}) for game in games)
        for position, move in zip(game.positions, game.moves, strict=False)
    ]
    examples = make_examples(*zip(*turns, strict=True))
    save_examples(path, [examples])
    learner.knows_lead = False
    fresh, total = replay.add(examples), torch.zeros((), device=learner.device)
    batches = torch.randperm(len(turns), device=learner.device).tensor_split(math.ceil(len(turns) / stage.batch))
    chances = [learner.log_chances(Examples(*(each[rows] for each in fresh)), stage.temperature) for rows in batches]
    for rows, drawn_with in zip(batches, chances, strict=True):
        remembered = replay.sample(stage.batch)
        loss = value_loss(learner.guess(remembered.planes, remembered.numbers), remembered)
        step(loss + learner.reinforce_loss(replay.turned(fresh, rows), drawn_with, stage.temperature, stage.entropy))
        total += loss.detach()
    return {"value loss": (float(total), len(batches)), "moves a game": (len(turns), len(games))}


def _play(learner: Learner, plan: Plan, stage: SelfPlay, random: np.random.Generator) -> list[Playout]:
    schooling = plan.schooling
    encoding, view = ENCODINGS[schooling.encoding], VIEWS[schooling.encoding]

    def choose(games: list[Playout]) -> list[int]:
        positions = [game.position for game in games]
        shown = (torch.as_tensor(each, device=learner.device) for each in view.shown(encoding.encode(positions)))
        with torch.no_grad():
            policies = learner.guess(*shown).policy.cpu().numpy()
        return [
            draw(np.where(position.legal, policy[encoding.policy_indices(position)], np.nan), stage.temperature, random)
            for position, policy in zip(positions, policies, strict=True)
        ]

    start = schooling.start(int(random.choice(plan.boards)), stage.komi)
    return play_games([start] * stage.games, choose, schooling.longest_game(start), schooling.shortest_game(start))
