"""The task of playing one game, and the line that it makes."""

import random
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from adapters.agents.contestant import Contestant, Limits
from adapters.agents.engines.protocols import open_player
from adapters.agents.evaluators import open_evaluator
from adapters.agents.python_agents import as_evaluator
from adapters.agents.search.player import TreePlayer
from adapters.games.game import game_named
from adapters.records.formats import Heading
from adapters.records.history import History
from adapters.support.files import errors_about
from adapters.support.processes import EngineCommand
from engine_proxy.config.builtin_agent import MOST_VISITS
from engine_proxy.config.locate import choose_engine, locate_agent, locate_player
from engine_proxy.config.settings import Settings
from engine_proxy.runs.explaining import Judge
from engine_proxy.runs.matches.config import Match, Player, PythonPlayer
from engine_proxy.runs.matches.table import Conduct, Table
from engine_proxy.runs.workers import Bench
from engine_proxy.service.ids import digest
from engine_proxy.service.log import Line
from explain.errors import InputError
from explain.explanation import FORMAT
from explain.position import opponent

_MISTAKE = 0.1
"""Of the chance to win."""
_MOST_MISTAKES = 5


@dataclass(frozen=True)
class Seat:
    """A player whose programs have been found."""

    judge: Judge
    engine: EngineCommand | None
    limits: Limits
    temperature: float = 0.0

    @property
    def name(self) -> str:
        return self.judge.name

    def open(self) -> Contestant:
        with errors_about(self.name):
            if self.engine:
                return open_player(self.judge.agent.game, self.engine, self.limits)
            own = as_evaluator(self.judge.own) if self.judge.own else None
            return TreePlayer(open_evaluator(self.judge.agent, own), self.limits, self.temperature)


def seat(player: Player, game: str) -> Seat:
    if isinstance(player, PythonPlayer):
        judge = Judge(locate_agent(player.explain, game), player.explain, player.agent, player.name)
        return Seat(judge, None, player.limits, player.temperature)
    limits, needs_limit = player.limits, game_named(game).protocol == "uci"
    chosen = Settings(engine=player.engine, folder=player.folder, model=player.model)
    if not player.model:  # A network that is named plays by itself, whatever engine is stored.
        chosen = choose_engine(chosen, game)
    if player.engine and player.model:
        raise InputError("model is for the built-in agent; an engine's network belongs in its own command")
    if not chosen.engine:  # The built-in agent takes its visits from its command line.
        usual = MOST_VISITS if limits.clock or limits.move_time else chosen.visits
        chosen = replace(chosen, visits=usual if limits.visits is None else limits.visits)
        limits = limits._replace(visits=None)
    elif needs_limit and limits == Limits():
        raise InputError("give it a clock, a move_time, visits or a depth")
    options = tuple((name, str(v).lower() if isinstance(v, bool) else str(v)) for name, v in player.options.items())
    engine = locate_player(chosen, game).with_options(options).engine
    assert engine
    settings = replace(player.explain, engine=engine.words, folder=str(engine.folder))
    settings = replace(settings, model=settings.model or chosen.model)
    return Seat(Judge(locate_agent(settings, game).with_options(options), settings, None, player.name), engine, limits)


def game_line_id(number: int) -> str:
    return digest("match", number)


@dataclass(frozen=True)
class PlayGame:
    number: int
    """Counted from 1."""
    match: Match
    seats: tuple[Seat, Seat]
    opening: History
    scorer: EngineCommand | None
    setup: str

    @property
    def id(self) -> str:
        return game_line_id(self.number)

    def __call__(self, bench: Bench) -> Line:
        match, game = self.match, game_named(self.match.game)
        colours = [game.first, opponent(game.first)]
        seats = dict(zip(colours, self.seats if self.number % 2 else self.seats[::-1], strict=True))
        table = Table(
            self.opening,
            {colour: bench.keep(each.name, each.open) for colour, each in seats.items()},
            {colour: each.limits for colour, each in seats.items()},
            Conduct(match.max_moves, match.resign_below, match.resign_after, match.time_margin, match.patience),
            bench.stopped,
            self.scorer,
        )
        seed = random.Random(f"{match.seed} game {self.number}").getrandbits(31)
        outcome = table.play(seed)
        for colour in table.broken:
            bench.drop(seats[colour].name)
        history, heading = (
            table.history,
            Heading(seats["black"].name, seats["white"].name, game.referee.result(outcome)),
        )
        start = self.opening.position()
        movers = [
            start.mover if (ply - self.opening.ply) % 2 == 0 else opponent(start.mover) for ply in range(history.ply)
        ]
        movers[: self.opening.ply] = [each.mover for each in islice(history.positions(), self.opening.ply)]
        wins = [
            None if own is None else round(own if mover == game.first else 1 - own, 4)
            for own, mover in zip(table.chances, movers, strict=True)
        ]
        return {
            "id": self.id,
            "format": FORMAT,
            "kind": "game",
            "game_id": f"game-{self.number}-{self.setup[:8]}",
            "game": match.game,
            "run": self.setup,
            "title": f"Game {self.number}",
            "number": self.number,
            **heading._asdict(),
            "winner": seats[outcome.winner].name if outcome.winner else None,
            "termination": outcome.termination,
            "detail": outcome.detail,
            "opening": digest(start.describe())[:8],
            "opening_moves": self.opening.ply,
            "moves": [history.move_at(ply) for ply in range(history.ply)],
            "movers": movers,
            "move_seconds": table.seconds,
            "wins": [before if win is None else win for before, win in pairwise([None, *wins])],
            "wins_for": game.first,
            "mistakes": _mistakes(table.chances),
            "record": game.referee.write(history, heading, outcome, self.number),
        }


def _mistakes(chances: list[float | None]) -> list[int]:
    """`chances` are each mover's own. Two players' scales may differ, so a move is judged by the opponent's alone.

    The gain must last for the opponent's next two moves, since a weak player often sees one that is not there.
    """
    losses = {}
    for ply, before in enumerate(chances, 1):
        after = [chance for chance in chances[ply + 1 : ply + 4 : 2] if chance is not None]
        if before is not None and after and min(after) - before >= _MISTAKE:
            losses[ply] = min(after) - before
    return sorted(sorted(losses, key=lambda ply: -losses[ply])[:_MOST_MISTAKES])
