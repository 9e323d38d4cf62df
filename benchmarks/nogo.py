"""The built-in NoGo agent's strength, and its maps' truth and speed: python -m benchmarks.nogo [SEED]"""

import json
import random
import sys

import numpy as np

from adapters.games.nogo.history import NoGoHistory
from benchmarks.measuring import header, row, seconds, timed
from engine_proxy.research.statistics import roc_auc
from tests.support.clients import PROXY, Gtp
from tests.support.nogo import random_game, winners

GAMES, ENDGAMES, RANDOM_PLIES = 100, 60, 4


def greedy(position, dice):
    """The move that leaves the greatest lead in legal moves."""

    def lead(move):
        after = position.play(move)
        return len(after.points_of(position.mover)) - len(after.points_of(after.mover)), dice.random()

    return max(np.flatnonzero(position.legal).tolist(), key=lead)


def set_up(proxy, history):
    moves = (f"play {'bw'[ply % 2]} {history.move_at(ply)}" for ply in range(history.ply))
    proxy.do(f"boardsize {history.width}", "clear_board", *moves)


def play(proxy, own, dice):
    history = NoGoHistory()
    set_up(proxy, history)
    while not (position := history.position()).ending:
        if history.ply >= RANDOM_PLIES and position.mover == own:
            history = history.then(proxy.do(f"genmove {own}"))
            continue
        legal = np.flatnonzero(position.legal).tolist()
        history = history.then(
            position.move_name(greedy(position, dice) if history.ply >= RANDOM_PLIES else dice.choice(legal))
        )
        proxy.do(f"play {position.mover} {history.move_at(history.ply - 1)}")
    return history


def endgame_rows(proxy, seed):
    """For each edit that leaves the move legal: whether it changes the result, and its score."""
    dice = random.Random(seed)
    for number in range(ENDGAMES):
        history = random_game(1000 * seed + number, dice.choice((5, 7, 9)), playable=8)
        if (position := history.position()).ending:
            continue
        won = winners(position)
        move = dice.choice(sorted(won) or np.flatnonzero(position.legal).tolist())
        set_up(proxy, history)
        scores = json.loads(proxy.do(f"explain json {position.move_name(move)}"))["scores"]
        for edit in position.edits(move):
            if edit.position and edit.position.legal[move]:
                yield (move in winners(edit.position)) != (move in won), scores.get(edit.point, 0)


def main(seed=1):
    header("Test", "Measured", "Target")
    dice, colours = random.Random(seed), ("black", "white") * (GAMES // 2)
    with Gtp([PROXY, "gtp", "--variant", "nogo"]) as proxy:
        games = [play(proxy, colour, dice) for colour in colours]
        won = sum(game.to_move != colour for game, colour in zip(games, colours, strict=True))
        row(f"Games won of {GAMES}, against the greatest lead in legal moves", won, 75)
        times = []
        for game in games[:41]:
            set_up(proxy, game.at(dice.randrange(RANDOM_PLIES, game.ply)))
            times.append(timed(proxy.do, "explain json")[0])
        row("A 9x9 map: the median; the slowest", f"{seconds(*times[1:])}; {seconds(max(times[1:]))}", "0.1 s")
        row("Endgames: AUC", f"{roc_auc(*zip(*endgame_rows(proxy, seed), strict=True)):.3f}", "0.90")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
