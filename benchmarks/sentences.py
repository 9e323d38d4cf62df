"""Prints what is said of random moves of real games, as JSON lines for a reader who has a stronger engine.

Usage: python -m benchmarks.sentences FILE... [--moves N] [--seed N] [--model FILE]
"""

import argparse
import json
import random

from adapters.games.reading import read_games
from engine_proxy import Explainer, Settings
from tests.support.resources import find_program

_OPENING = 6


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--moves", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", help="a network to ask in place of Stockfish")
    options = parser.parse_args()
    moves = [
        (file, number, ply)
        for file in options.files
        for number, record in enumerate(read_games(file), 1)
        for ply in range(_OPENING, record.history().ply)
    ]
    settings = Settings(model=options.model) if options.model else Settings(engine=[find_program("stockfish")])
    with Explainer(settings) as explainer:
        for file, number, ply in random.Random(options.seed).sample(moves, options.moves):
            found = explainer.explain(file, number=number, at=ply, move="played")
            said = {"move": found.move, "reasons": found.reasons, "position": found.position}
            print(json.dumps({"file": file, "game": number, "at": ply} | said), flush=True)


if __name__ == "__main__":
    main()
