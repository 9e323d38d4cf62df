"""Times one warm map for each agent that `speed` does not: python -m benchmarks.agents [--seconds S] [WORD]"""

import argparse
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from engine_proxy import Explainer, Settings
from explain.explanation import NOT_REACHED
from tests.agents.commands import ONLY_ANALYSIS, ONLY_GENMOVE, ONLY_LZ, leela_zero, wrapped
from tests.support.resources import KATAGO_CONFIG, SHARED, SMALL_NETWORK, find_program


def program(name):
    return find_program(name) or sys.exit(f"{name} is not installed")


def go_agents(folder):
    config = Path(folder, "gtp.cfg")
    config.write_text(KATAGO_CONFIG)
    katago = [program("katago"), "gtp", "-model", str(SMALL_NETWORK), "-config", str(config)]
    gnugo, leelaz = [program("gnugo"), "--mode", "gtp"], leela_zero(program("leelaz"), folder)
    return {
        "KataGo, lookahead": Settings(engine=katago, values="lookahead"),
        "KataGo, search": Settings(engine=katago, values="search"),
        "KataGo behind a wrapper": Settings(engine=wrapped(katago, folder)),
        "KataGo with only kata-analyze": Settings(engine=wrapped(katago, folder, ONLY_ANALYSIS)),
        "KataGo with only lz-analyze": Settings(engine=wrapped(katago, folder, ONLY_LZ, "pachi")),
        "Leela Zero": Settings(engine=leelaz),
        "Leela Zero behind a wrapper": Settings(engine=wrapped(leelaz, folder)),
        "GNU Go": Settings(engine=gnugo),
        "GNU Go with only genmove": Settings(engine=wrapped(gnugo, folder, ONLY_GENMOVE)),
        "GNU Go with a surrogate": Settings(engine=gnugo, model=str(SMALL_NETWORK)),
    }


def chess_agents():
    maia = Settings(model=str(SHARED / "models/maia-1900.pb.gz"))
    return {
        "Maia": maia,
        "Maia, lookahead": replace(maia, values="lookahead"),
        "Fairy-Stockfish": Settings(engine=[program("fairy-stockfish")]),
        "Ethereal": Settings(engine=[program("ethereal-chess")]),
        "Toga II": Settings(engine=[program("toga2")]),
        "GNU Chess": Settings(engine=[program("gnuchess"), "--uci"]),
    }


def measure(name, settings, warm_up, timed):
    with Explainer(settings) as explainer:
        explainer.settings = replace(settings, seconds=1)
        explainer.explain(**warm_up)
        explainer.settings = settings
        found = explainer.explain(**timed)
    missed = sum(reason == NOT_REACHED for reason in found.untested.values())
    points, stated = len(found.scores) + len(found.untested), found.evaluator.settings
    how = f"{found.evaluator.kind}: {stated.get('command', stated['values'])}"
    print(f"| {name} | {how} | {found.seconds:.2f} s | {points - missed} of {points} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("word", nargs="?", default="", help="time only the agents whose names hold this")
    parser.add_argument("--seconds", type=float, help="in place of the default budgets")
    arguments = parser.parse_args()
    game = min((SHARED / "data/games").glob("*.sgf"))
    moves = [{"source": game, "at": ply, "move": "played"} for ply in (40, 80)]
    puzzles = json.loads((SHARED / "data/chess-pieces.json").read_text())[:2]
    puzzles = [{"source": puzzle["fen"], "move": puzzle["move"]} for puzzle in puzzles]
    print("| Engine | Evaluator | Time | Points reached |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for agents, positions in ((go_agents(folder), moves), (chess_agents(), puzzles)):
            for name, settings in agents.items():
                if arguments.word.lower() in name.lower():
                    measure(name, replace(settings, device="cpu", seconds=arguments.seconds), *positions)


if __name__ == "__main__":
    main()
