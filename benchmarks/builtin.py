"""Measures the built-in agent on positions and opponents that it was not trained on.

python -m benchmarks.builtin [go-moves] [chess-moves] [gnugo] [stockfish] [self-play]
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import chess
import chess.engine
import numpy as np

from adapters.agents.agent import Agent
from adapters.agents.engines.protocols import open_pool
from adapters.agents.networks.evaluator import open_network
from adapters.agents.search.games import play_games
from adapters.agents.search.policy import draw
from adapters.agents.search.tree import evaluate_all
from adapters.games.chess.position import ChessPosition
from adapters.games.reading import read_games
from adapters.support.processes import EngineCommand
from engine_proxy.config.builtin_agent import builtin_engine, builtin_network
from engine_proxy.config.settings import Settings
from explain.evaluation import Request
from tests.builtin.duels import wins_against_start
from tests.support.clients import Gtp
from tests.support.resources import ROOT, SHARED, SMALL_NETWORK, find_program

GAMES = 20
SEED = 2027
"""Not the seed of the training configs."""


def network(path, game):
    return open_network(path, game=game, device="cpu", kind="network")


def top_moves(evaluator, positions):
    return [
        p.move_name(int(np.nanargmax(r.values)))
        for p, r in zip(positions, evaluate_all(evaluator, positions), strict=True)
    ]


def agreement(label, ours, theirs):
    share = np.mean(np.array(ours) == np.array(theirs))
    print(f"{label}: {share:.1%} ± {1.96 * np.sqrt(share * (1 - share) / len(ours)):.1%} of {len(ours)}", flush=True)


def go_moves():
    games = [next(read_games(str(path))).history() for path in sorted((SHARED / "data/games").glob("*.sgf"))]
    turns = [(game, ply) for game in games for ply in range(10, game.ply, 5)]
    positions = [game.at(ply).position() for game, ply in turns]
    ours = top_moves(network(builtin_network("go"), "go"), positions)
    agreement("19x19, the teacher's top move", ours, top_moves(network(SMALL_NETWORK, "go"), positions))
    agreement("19x19, the move played", ours, [game.move_at(ply) for game, ply in turns])


def chess_moves():
    stockfish, random = EngineCommand((find_program("stockfish"),), ROOT), np.random.default_rng(SEED)
    with closing(open_pool(Agent("chess", stockfish, depth=4))) as teacher:

        def choose(games):
            return [draw(each.values, 0.15, random) for each in evaluate_all(teacher, [g.position for g in games])]

        games = play_games([ChessPosition(chess.Board())] * 60, choose, 120)
        puzzles = json.loads((SHARED / "data/chess-tactics.json").read_text())
        records = [each.history() for each in read_games(str(SHARED / "data/files/kasparov-deep-blue-1997.pgn"))]
        sets = {
            "new games of the teacher's": [each for game in games for each in game.positions[12:-1:5]],
            "Kasparov - Deep Blue": [game.at(ply).position() for game in records for ply in range(12, game.ply)],
            "puzzles": [ChessPosition.from_fen(puzzle["fen"]) for puzzle in puzzles],
        }
        for name, positions in sets.items():
            ours = top_moves(network(builtin_network("chess"), "chess"), positions)
            agreement(f"{name}, depth 4", ours, [each.line[0] for each in evaluate_all(teacher, positions)])
            deeper = teacher.evaluate([Request(position, top=1, effort=2) for position in positions], lambda: False)
            agreement(f"{name}, 20,000 nodes", ours, [each.line[0] for each in deeper])


def gnugo(levels=((1, 0), (10, 32))):
    """GNU Go counts, and says which stones are dead."""
    for level, visits in levels:
        wins, agreed, different = 0, 0, set()
        with Gtp([*builtin_engine("go", Settings(visits=visits)).words, "--no-resign"]) as agent:
            for number in range(GAMES):
                words = ["--mode", "gtp", "--level", level, "--chinese-rules", "--never-resign", "--seed", number + 1]
                with Gtp([find_program("gnugo"), *words]) as rival:
                    colour = "BW"[number % 2]
                    verdict, moves = _go_game({colour: agent, "BW"[1 - number % 2]: rival}, rival)
                    different.add(tuple(moves))
                    wins += verdict.startswith(colour)
                    agreed += agent.do("final_score") == verdict
        outcome = f"won {wins} of {GAMES} ({len(different)} different games); same count in {agreed}"
        print(f"9x9, {visits} visits, GNU Go level {level}: {outcome}", flush=True)


def _go_game(players, judge):
    for player in players.values():
        player.do("boardsize 9", "clear_board", "komi 7.5")
    moves = []
    while moves[-2:] != ["pass", "pass"] and len(moves) < 200:
        mover, other = "BW"[len(moves) % 2], "WB"[len(moves) % 2]
        moves.append(players[mover].do(f"genmove {mover}").lower())
        players[other].do(f"play {mover} {moves[-1]}")
    return judge.do("final_score"), moves


def stockfish(elo=1350, visits=32):
    results, words = [], [*builtin_engine("chess", Settings(visits=visits)).words]
    with (
        chess.engine.SimpleEngine.popen_uci(words, timeout=60) as agent,
        chess.engine.SimpleEngine.popen_uci(find_program("stockfish")) as rival,
    ):
        rival.configure({"UCI_LimitStrength": True, "UCI_Elo": elo})
        for number in range(GAMES):
            board, colour = chess.Board(), number % 2 == 0
            while not board.is_game_over(claim_draw=True):
                player, nodes = (agent, visits) if board.turn == colour else (rival, 10_000)
                board.push(player.play(board, chess.engine.Limit(nodes=nodes), game=number).move)
            winner = board.outcome(claim_draw=True).winner
            results.append("=" if winner is None else "+" if winner == colour else "-")
    print(f"{visits} visits, Stockfish at UCI_Elo {elo}:", *(f"{sign}{results.count(sign)}" for sign in "+=-"))


def self_play():
    from engine_proxy.builtin.training.run import Training
    from engine_proxy.commands.train import load_plan

    with tempfile.TemporaryDirectory() as folder:
        plan = load_plan(ROOT / "configs/train-self-play.toml")
        Training(plan, Path(folder), "cpu").train(None, lambda: False, lambda _: None, print)
        print(f"self-play on 5x5: beat its starting self in {wins_against_start(plan, Path(folder)):g} of 100 games")


PARTS = {part.__name__.replace("_", "-"): part for part in (go_moves, chess_moves, gnugo, stockfish, self_play)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
