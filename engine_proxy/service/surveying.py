"""A whole game's values, grades and summaries, as the fields of its line in a log."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any

from adapters.games.game import game_named
from adapters.records.history import History
from engine_proxy.config.settings import Settings
from explain.analysis import EFFORTS, GRADES, Analysis
from explain.driver import Driver
from explain.errors import InputError
from explain.evidence import rounded
from explain.game_analysis import GameAnalysis, Ply
from explain.position import Ending, Position

MAX_MOVES = 2000
SECONDS = 330.0
"""For one game's searches at the normal effort. The rest of ten minutes is for its explanations."""
_HURRIED_SECONDS = 35.0


def survey(
    driver: Driver, history: History, effort: str, stopped: Callable[[], bool], share: float | None = None
) -> Iterator[dict[str, Any]]:
    """Ever better versions, of which the last is final. `share` is the `effort_share` of a survey that goes on."""
    moves = [history.move_at(ply) for ply in range(history.ply)]
    positions = list(history.positions())
    plies = [
        Ply(position, history.at(ply), _legal(position, moves[ply : ply + 1])) for ply, position in enumerate(positions)
    ]
    first, factor = positions[0], EFFORTS[effort]
    search, can_search = partial(driver.search, stopped=stopped), not first.ending and driver.can_search(first)
    work = GameAnalysis(plies, _ending(history), search, driver.scale(first), has_hindsight=driver.evaluator.searches)
    seconds = SECONDS * max(1, factor) if can_search else 0
    share = share or (work.affordable(factor, seconds) if can_search else 1.0)
    if share < 1:  # The engine itself may be faster, if it runs on a GPU and we do not.
        share = driver.try_spare(lambda: work.affordable(factor, seconds), share)
    for _ in work.steps(factor * share, seconds):
        info, side = driver.evaluator.info, game_named(history.game).first
        movers, analyses = [position.mover for position in positions[:-1]], work.analyses[:-1]
        standings = [
            found if not found or position.mover == side else found.preceded_by("")
            for position, found in zip(positions, work.standings, strict=True)
        ]
        yield {
            "game": history.game,
            "judge": info.name,
            "judge_kind": info.kind,
            "temperature": info.temperature,
            "effort": effort,
            "effort_share": share,
            "history": history.stored(),
            "moves": moves,
            "movers": movers,
            "best": [found.line[0] if found else None for found in work.standings[:-1]],
            "wins_for": side,
            "wins": [_rounded(found and found.win) for found in standings],
            "leads": [_rounded(found and found.lead) for found in standings],
            "losses": [_rounded(found and found.chance_lost) for found in analyses],
            "lead_losses": [_rounded(found and found.loss("lead")) for found in analyses],
            "grades": [found and found.grade for found in analyses],
            "severities": [_rounded(found and found.severity) for found in analyses],
            "analyses": [found and found.as_assessment() for found in analyses],
            "hard_moves": work.highlights(),
            "summaries": {
                colour: summary_of(
                    [found for found, mover in zip(analyses, movers, strict=True) if found and mover == colour]
                )
                for colour in dict.fromkeys(movers)
            },
        }


def stored_analysis(game: Mapping[str, Any], ply: int) -> Analysis | None:
    """From a game's line. One that release 0.1.0 wrote has none."""
    found = game["analyses"][ply] if "analyses" in game else None
    return Analysis.from_assessment(found, game["temperature"]) if found else None


def hurried(settings: Settings) -> Settings:
    """For the explanations of a game whose searches had to be cut."""
    if settings.effort == "deep":
        return settings
    return replace(settings, effort="quick", seconds=settings.seconds or _HURRIED_SECONDS)


def _legal(position: Position, move: list[str]) -> int | None:
    with suppress(InputError):  # Records hold null moves and ko violations, which no agent can value.
        return position.parse_move(move[0]) if move else None
    return None


def _ending(history: History) -> Ending | None:
    referee = game_named(history.game).referee
    *earlier, last = referee.replay(history)
    ending = referee.ending(last, list(map(referee.signature, earlier)).count(referee.signature(last)))
    # A count that takes dead stones for alive says less than the agent can.
    return ending if ending and (last.ending or ending.win == 0.5) and ending.final else None


def summary_of(analyses: list[Analysis]) -> dict[str, Any]:
    counts = Counter(analysis.grade for analysis in analyses)
    losses = {name: [n for each in analyses if (n := each.loss(name)) is not None] for name in ("win", "lead")}
    means = {"loss": losses["win"], "lead_loss": losses["lead"] if analyses and analyses[0].scale.counts_lead else []}
    summary: dict[str, Any] = rounded(**{name: fmean(each) for name, each in means.items() if each})
    return {grade: counts[grade] for grade in GRADES} | summary


def _rounded(number: Any) -> float | None:
    return None if number is None else round(float(number), 4)
