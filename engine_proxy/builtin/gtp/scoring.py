"""Finds the dead stones of a finished game of Go, by letting the agent's policy play it out."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from adapters.agents.search.games import Playout, play_games
from adapters.agents.search.policy import draw
from adapters.agents.search.tree import evaluate_all
from adapters.games.go.board import BLACK, NOWHERE
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import Rules
from adapters.games.go.scoring import black_lead, owners
from explain.evaluation import Evaluator

_PLAYOUTS = 8
_TEMPERATURE = 0.5


def dead_chains(position: GoPosition, evaluator: Evaluator) -> list[tuple[int, ...]]:
    """The chains whose points end as the opponent's in most playouts. Each side starts half of them."""
    if not (chains := position.chains()):
        return []
    random = np.random.default_rng(0)

    def choose(games: list[Playout]) -> Sequence[int]:
        results = evaluate_all(evaluator, [game.position for game in games])
        return [draw(result.values, _TEMPERATURE * evaluator.info.temperature, random) for result in results]

    # Under Tromp-Taylor rules dead stones have to be captured, and doing so costs nothing.
    terms = position.terms._replace(rules=Rules(), bonus=0.0, button=False)
    starts = [GoPosition(terms._replace(mover=mover), position.stones, NOWHERE, ()) for mover in ("black", "white")]
    games = play_games(starts * (_PLAYOUTS // 2), choose, terms.grid.size)
    black = np.mean([owners(cast(GoPosition, game.position)) for game in games], axis=0)
    return [
        chain for chain in chains if black[list(chain)].mean() * (1 if position.stones[chain[0]] == BLACK else -1) < 0
    ]


def final_lead(position: GoPosition, evaluator: Evaluator) -> float:
    """Black's, once the dead stones are taken off."""
    cleared = position.edited(remove=[point for chain in dead_chains(position, evaluator) for point in chain])
    assert cleared
    return black_lead(cleared)
