"""Prints how well each method explains, as a Markdown table.

Usage, from the repository's root: python -m benchmarks.quality [chess] [go]
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import mean

from benchmarks import quality_measures as measures
from benchmarks.quality_cases import (
    Case,
    chess_cases,
    game_cases,
    ladder_cases,
    open_random_agent,
    open_small_network,
    open_stockfish,
    places,
    removable,
)
from benchmarks.quality_measures import Mapper
from explain.driver import Driver
from explain.methods import METHODS

Row = tuple[str, dict[str, str]]
COLUMNS = (*METHODS, "geometry", "random")
_PUZZLES_FOR_FAITHFULNESS, _PUZZLES_FOR_STABILITY = 40, 20
_CHECKPOINTS = (25, 72)


def mappers(driver: Driver, *, occupied_only: bool) -> dict[str, Mapper]:
    methods = {name: measures.method_mapper(driver, name) for name in METHODS}
    if occupied_only:
        methods["paper"] = methods["sarfa"]  # The same scores there, without the cost of the empty points.
    return {**methods, "geometry": measures.geometry}


def faithfulness(driver: Driver, cases: Sequence[Case], maps: dict[str, Mapper]) -> dict[str, str]:
    drops: dict[str, list[float]] = {name: [] for name in (*maps, "random")}
    for case in cases:  # Case by case, so that the methods share the driver's cache.
        for name, mapper in maps.items():
            drops[name].append(measures.probability_drop(driver, case, measures.ranked(case, mapper(case))))
        drops["random"].append(measures.random_drop(driver, case))
    return {name: f"{mean(each):.3f}" for name, each in drops.items()}


def stability(cases: Sequence[Case], maps: dict[str, Mapper]) -> dict[str, str]:
    others = [measures.low_scorer(case, [maps[name](case) for name in ("advantage", "sarfa")]) for case in cases]
    pairs = [(case, other) for case, other in zip(cases, others, strict=True) if other]
    return {name: f"{mean(measures.leaders_lost(*pair, maps[name]) for pair in pairs):.2f}" for name in METHODS}


def sameness(cases: Sequence[Case], kinds: Sequence[bool]) -> dict[str, str]:
    pairs = ([open_random_agent(seed, searches=searches) for seed in (1, 2)] for searches in kinds)
    return {"advantage": "; ".join(f"{measures.correlation(cases, *pair):.2f}" for pair in pairs)}


def chess_rows(driver: Driver) -> Iterator[Row]:
    occupied, whole = mappers(driver, occupied_only=True), mappers(driver, occupied_only=False)
    for title, name, maps, points in (
        ("Chess: AUC over pieces", "chess-pieces", occupied, removable),
        ("Chess: AUC over all squares", "chess-squares", whole, places),
    ):
        cases = list(chess_cases(name))
        yield title, {method: f"{measures.pooled_auc(cases, each, points):.3f}" for method, each in maps.items()}
        alone = measures.measured_auc(driver, cases, points)
        yield f"{title}, `measured` alone", {"advantage": f"{alone:.3f}"}
    puzzles = list(chess_cases("chess-tactics"))
    yield "Chess: two random agents, one pass; searching", sameness(puzzles, (False, True))
    yield "Chess: faithfulness", faithfulness(driver, puzzles[:_PUZZLES_FOR_FAITHFULNESS], occupied)
    yield "Chess: leaders lost by a removal", stability(puzzles[:_PUZZLES_FOR_STABILITY], occupied)


def go_rows(driver: Driver) -> Iterator[Row]:
    maps, ladders, games = mappers(driver, occupied_only=True), list(ladder_cases()), list(game_cases(driver))
    found = {
        name: sum(measures.breaker_stands_out(case, each(case)) for case in ladders) for name, each in maps.items()
    }
    yield f"Go: ladder breakers, of {len(ladders)}", {name: str(count) for name, count in found.items()}
    early = list(zip(*(measures.early_leaders(driver, case, _CHECKPOINTS) for case in games), strict=True))
    yield "Go: faithfulness", faithfulness(driver, games, maps)
    yield "Go: leaders lost by a removal", stability(games, maps)
    lost = {name: mean(measures.leaders_lost_by_turning(case, maps[name]) for case in games) for name in METHODS}
    yield "Go: leaders lost by turning", {name: f"{count:.2f}" for name, count in lost.items()}
    for checkpoint, counts in zip(_CHECKPOINTS, early, strict=True):
        cell = f"{mean(counts):.1f}; 8 or more in {sum(count >= 8 for count in counts)} of {len(counts)}"
        yield f"Go: of the top ten after {checkpoint} evaluations", {"advantage": cell}
    yield (
        "Go: of the top ten in a quick map",
        {"advantage": f"{mean(measures.quick_leaders(driver, case) for case in games):.1f}"},
    )
    yield "Go: two random agents", sameness(games, (False,))


GAMES = {"chess": (open_stockfish, chess_rows), "go": (open_small_network, go_rows)}


def main(games: Sequence[str]) -> None:
    if not set(games) <= set(GAMES):
        raise SystemExit(__doc__)
    print("| Test |", " | ".join(COLUMNS), "|\n" + "|---" * (len(COLUMNS) + 1) + "|")
    for game in games or GAMES:
        open_driver, rows = GAMES[game]
        with closing((driver := open_driver()).evaluator):
            for title, cells in rows(driver):
                print(f"| {title} |", " | ".join(cells.get(column, "") for column in COLUMNS), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
