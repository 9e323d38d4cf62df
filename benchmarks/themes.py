"""Prints how often the sentences tell the themes of chess puzzles, and the right number of moves to mate.

Usage, from the repository's root: python -m benchmarks.themes [--bare] [--part even|odd] [--model FILE]
"""

import argparse
import json
import re
from contextlib import closing
from pathlib import Path
from statistics import mean

from adapters.agents.agent import Agent
from adapters.agents.evaluators import open_driver
from adapters.games.chess.history import ChessHistory
from benchmarks.measuring import header, row
from benchmarks.quality_cases import DATA, open_stockfish
from tests.support.lessons import words_of

THEMES = {
    "fork": r"\bfork",
    "pin": r"\bpin(s|ned)?\b",
    "skewer": "skewer",
    "discoveredAttack": "discovered",
    "sacrifice": "sacrific",
    "deflection": "deflect",
    "attraction": "attraction",
    "backRankMate": "back-rank mate",
    "hangingPiece": "hanging",
    "promotion": "promot",
    "trappedPiece": r"\btrap",
    "intermezzo": "in-between",
}


def puzzles():
    return [json.loads(line) for line in (DATA / "chess-themes.jsonl").read_text(encoding="utf-8").splitlines()]


def said(driver, puzzle, *, bare=False):
    """Of the solution's first move. A bare position comes without the move that led to it."""
    history = ChessHistory(puzzle["fen"]) if bare else ChessHistory(puzzle["fen_before"], (puzzle["blunder"],))
    return " ".join(words_of(driver, history, puzzle["line"][0]))


def told_themes(text):
    return {theme for theme, pattern in THEMES.items() if re.search(pattern, text)}


def tells_the_mate(puzzle, text):
    return re.findall(r"\bmate in (\d+)", text)[:1] == [str((len(puzzle["line"]) + 1) // 2)]


def report(cases):
    """`cases` are pairs of a puzzle and what was said of it."""
    header("Theme", "Tagged", "Of those, told", "Told", "Of those, tagged")
    pairs, shares, borne_out = [(set(puzzle["themes"]), told_themes(text)) for puzzle, text in cases], [], []
    for theme in THEMES:
        found = [theme in told for tags, told in pairs if theme in tags]
        right = [theme in tags for tags, told in pairs if theme in told]
        row(theme, len(found), f"{mean(found or [0]):.0%}", len(right), f"{mean(right or [0]):.0%}")
        shares += [mean(found)] if found else []
        borne_out += right
    mates = [tells_the_mate(puzzle, text) for puzzle, text in cases if "mate" in puzzle["themes"]]
    print(f"\nTold, averaged over the themes: {mean(shares):.1%}")
    print(f"Told themes that the tags bear out: {mean(borne_out):.1%} of {len(borne_out)}")
    print(f"Mate in N, with the right N: {mean(mates):.1%} of {len(mates)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bare", action="store_true", help="give each position without the move before it")
    parser.add_argument("--part", choices=("even", "odd"), help="only every other puzzle, counted from 0")
    parser.add_argument("--model", type=Path, help="a network to ask in place of Stockfish")
    options = parser.parse_args()
    driver = open_driver(Agent("chess", model=options.model)) if options.model else open_stockfish()
    chosen = puzzles()[options.part == "odd" :: 2 if options.part else 1]
    with closing(driver):
        report([(puzzle, said(driver, puzzle, bare=options.bare)) for puzzle in chosen])


if __name__ == "__main__":
    main()
