"""Runs a match: first all the games, then all the explanations, so that explaining never competes with a clock."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path

from adapters.games.game import game_named
from adapters.support.files import errors_about, refuse_overwriting
from engine_proxy.config.locate import locate_engine
from engine_proxy.runs.explaining import ExplainMove
from engine_proxy.runs.matches.config import Match
from engine_proxy.runs.matches.openings import Openings
from engine_proxy.runs.matches.playing import PlayGame, Seat, game_line_id, seat
from engine_proxy.runs.matches.result import MatchResult, tally
from engine_proxy.runs.run import LOG_NAME, REPORT_NAME, Run
from engine_proxy.service.ids import digest
from engine_proxy.service.log import Line
from engine_proxy.service.subject import Subject

_MAY_CHANGE = ("players", "games", "concurrency", "methods", "openings", "patience")
"""Between two runs in one folder. The players and openings are compared by content."""


def play_match(match: Match, out: str | Path, *, scheduler: str | None = None) -> MatchResult:
    """Carries on with whatever `out` already holds."""
    out, kind, openings = Path(out), game_named(match.game).formats[0], Openings(match)
    first, second = seats = _seat(match, 0), _seat(match, 1)
    scorer = locate_engine(match.scorer, match.players[0].folder) if match.scorer else None
    terms = {name: value for name, value in vars(match).items() if name not in _MAY_CHANGE}
    setup = digest(terms, openings.identity, [(each.judge.setup, each.limits, each.temperature) for each in seats])
    games_file, numbers = out / f"games{kind.suffix}", range(1, match.games + 1)
    if match.openings:
        refuse_overwriting(games_file, match.openings)

    with Run(out / LOG_NAME, scheduler) as run:

        def unplayed() -> Iterator[PlayGame]:
            for number in numbers:
                if not run.index.has(game_line_id(number)):
                    yield PlayGame(number, match, seats, openings.for_pair((number - 1) // 2), scorer, setup)

        def played() -> Iterator[Line]:
            """Also those beyond `match.games`, which an earlier run asked for."""
            for number in count(1):
                if line := run.index.get(game_line_id(number)):
                    yield line
                elif number > match.games:
                    return

        run.claim(match.game, setup)
        run.do("Playing", unplayed, match.concurrency)
        run.workers.release()
        run.save(games_file, (line["record"] for line in played()))
        result = tally((first.name, second.name), played())
        _save_result(run, out, result)
        run.do("Explaining", lambda: (task for line in played() for task in _explanations(match, seats, line)))
        result = replace(result, unexplained=run.failures)
        _save_result(run, out, result)
        run.report(out / REPORT_NAME)
        return result


def _seat(match: Match, index: int) -> Seat:
    with errors_about(match.players[index].name):
        return seat(match.players[index], match.game)


def _save_result(run: Run, out: Path, result: MatchResult) -> None:
    run.save(out / "result.json", [json.dumps(asdict(result), indent=2), "\n"])


def _explanations(match: Match, seats: tuple[Seat, Seat], line: Line) -> Iterator[ExplainMove]:
    history, judges = game_named(match.game).formats[0].parse(line["record"]), {each.name: each.judge for each in seats}
    for ply, (move, mover) in enumerate(zip(line["moves"], line["movers"], strict=True)):
        judge = judges[line[mover]]
        subject = Subject(history.at(ply), move, "played" if ply < line["opening_moves"] else "engine")
        for method in dict.fromkeys(match.methods):
            asking, identity = replace(judge, settings=replace(judge.settings, method=method)), (line["game_id"], ply)
            yield ExplainMove(digest(*identity, method), line["game_id"], asking, subject, None, {"player": judge.name})
