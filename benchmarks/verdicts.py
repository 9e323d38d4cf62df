"""How far verdicts agree with a long search, and what a review costs beside analysing each move.

Usage: python -m benchmarks.verdicts chess | go | puzzles | speed [FIRST [LAST]]

FIRST and LAST count games or puzzles from 1. The long searches are described in `verdict_references.py`.
"""

import json
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from adapters.agents.evaluators import open_driver
from adapters.games.chess.history import ChessHistory
from adapters.games.game import game_named
from adapters.games.reading import read_game, read_games
from adapters.games.referee import Outcome
from adapters.records.formats import Heading
from adapters.support.cores import usable_cores
from benchmarks.verdict_references import katago, reference_losses, stockfish_backwards
from engine_proxy import Settings
from engine_proxy.config.locate import locate_agent
from engine_proxy.runs.review import review
from engine_proxy.runs.survey import Selection
from engine_proxy.service.surveying import survey
from explain.analysis import FAULTS
from explain.evaluation import never
from explain.method import Question
from tests.support.resources import SHARED, SMALL_NETWORK, find_program

GO_GAMES = (
    "files/xmgt97.sgf",
    "files/ogs.sgf",
    "files/panda1.sgf",
    "files/test.gib",
    "files/handicap2.ngf",
    "games/cgos-407143.sgf",
    "games/cgos-407482.sgf",
)
GO_MOVES = 120


def games(game):
    if game == "go":
        histories = (read_game(str(SHARED / "data" / name)) for name in GO_GAMES)
        return [history.at(min(history.ply, GO_MOVES)) for history in histories]
    files = (SHARED / "data" / name for name in ("kasparov-topalov.pgn", "chess-games.pgn"))
    return [record.history() for file in files for record in read_games(str(file))]


def settings(game):
    return (
        Settings(model=str(SMALL_NETWORK), device="cpu")
        if game == "go"
        else Settings(engine=[find_program("stockfish")])
    )


def tally(line, reference):
    """A flag is borne out by a loss of 4% or 2 points. A game's three worst moves count from 15%, or 6 points."""
    flagged = Selection().worst(line | {"black": None, "white": None})
    faults = [ply for ply, grade in enumerate(line["grades"]) if grade in FAULTS]
    real = {ply for ply, (chance, points) in enumerate(reference) if chance >= 0.04 or points >= 2}

    def worst(sizes):
        return [ply for ply in sorted(range(len(sizes)), key=lambda ply: -sizes[ply])[:3] if sizes[ply] >= 1]

    by_chance = worst([chance / 0.15 for chance, _ in reference])
    by_points = worst([points / 6 for _, points in reference])
    hits = {
        "flagged moves that are borne out": [ply in real for ply in flagged],
        "graded faults that are borne out": [ply in real for ply in faults],
        "worst moves by chance that are flagged": [ply in flagged for ply in by_chance],
        "worst moves by points that are flagged": [ply in flagged for ply in by_points],
    }
    return Counter((name, hit) for name, each in hits.items() for hit in each)


def show(counts):
    for name in dict.fromkeys(name for name, _ in counts):
        hits, total = counts[name, True], counts[name, True] + counts[name, False]
        print(f"{name}: {hits} of {total}, {hits / total:.1%}")


def agreement(game, part):
    driver, counts = open_driver(locate_agent(settings(game), game)), Counter()
    with closing(driver):
        for history in games(game)[part]:
            *_, line = survey(driver, history, "normal", never)
            counts += tally(line, reference_losses(history))
    show(counts)


def puzzles(part):
    driver, counts, efforts = open_driver(locate_agent(settings("chess"), "chess")), Counter(), Counter()

    def analysis(fen, move):
        position = (history := ChessHistory(fen)).position()
        found = driver.root(Question(position, position.parse_move(move), history=history), never).settle()
        efforts[found.effort] += 1
        return found

    with closing(driver):
        for puzzle in map(json.loads, (SHARED / "data/chess-themes.jsonl").read_text().splitlines()[part]):
            blunder = analysis(puzzle["fen_before"], puzzle["blunder"])
            counts["blunders graded mistake or blunder", blunder.grade in FAULTS[1:]] += 1
            if blunder.other and (blunder.other.mate or 0) >= 0:
                counts["of those where another move avoids mate", blunder.grade in FAULTS[1:]] += 1
            counts["solutions that are not", analysis(puzzle["fen"], puzzle["line"][0]).grade not in FAULTS[1:]] += 1
    show(counts)
    print("verdicts by the effort that settled them:", dict(sorted(efforts.items())))


def speed(part):
    """The review's time holds all that it does, from loading the agent to the report."""
    cores = len(usable_cores())
    for game, peer, size in (("chess", stockfish_backwards, 1_000_000), ("go", katago, 500)):
        for history in games(game)[part]:
            with tempfile.TemporaryDirectory() as folder:
                source = Path(folder, "game" + game_named(game).formats[0].suffix)
                source.write_text(
                    game_named(game).referee.write(history, Heading("B", "W", "*"), Outcome(None, "cut"), 1)
                )
                start = time.perf_counter()
                review([source], folder, settings(game))
                ours = time.perf_counter() - start
            start = time.perf_counter()
            peer(history, size, cores)
            theirs = time.perf_counter() - start
            print(
                f"{game}, {history.ply} moves: peer {theirs:.1f} s, review {ours:.1f} s, {theirs / ours:.1f}x",
                flush=True,
            )


if __name__ == "__main__":
    mode, first, last = [*sys.argv[1:], None, None][:3]
    chosen = slice(int(first or 1) - 1, int(last) if last else None)
    {"puzzles": puzzles, "speed": speed}.get(mode, lambda part: agreement(mode, part))(chosen)
