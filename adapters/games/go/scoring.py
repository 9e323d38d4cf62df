"""Finds the dead stones of a finished game of Go, and counts it."""

from collections.abc import Collection
from contextlib import closing, suppress
from typing import NamedTuple

from adapters.agents.agent import EngineCommand
from adapters.agents.contestant import Limits, Player
from adapters.agents.engines.gtp_player import GtpPlayer
from adapters.games.go.board import EMPTY
from adapters.games.go.coordinates import PASS, move_index
from adapters.games.go.position import GoPosition
from adapters.games.go.referee import black_lead, owners
from adapters.records.history import History
from engine_proxy.runs.matches.table import Lost, Outcome, Table
from explain.errors import EvaluatorError, InputError


class Opinion(NamedTuple):
    dead: frozenset[int]
    seki: frozenset[int]


def conclude(table: Table, scorer: EngineCommand | None) -> Outcome:
    position, ended = _position(table), table.game.verdict is not None
    if ended and table.history.move_at(table.history.ply - 1) != PASS:
        return Outcome(None, "repetition", "a cycle of moves, which these rules leave without a result")
    opinions = [_scorers_opinion(scorer, table.history, position)] if scorer else _players_opinions(table)
    if ended and _disagree(opinions):
        _play_out(table)
        final, opinions = _position(table), _players_opinions(table)
        if position.terms.rules.scoring == "area":
            position = final
        else:  # Under territory scoring the play-out only shows what was dead, since filling in costs points.
            captured = {
                point for point, stone in enumerate(position.stones) if stone not in (EMPTY, final.stones[point])
            }
            opinions = [each._replace(dead=each.dead | captured) for each in opinions]
    agreed = frozenset.intersection(*(each.dead for each in opinions)) if opinions else frozenset()
    dead = sorted(point for point in agreed if position.stones[point] != EMPTY)
    lead = count(position, dead, [point for each in opinions for point in each.seki])
    detail = f"dead stones: {' '.join(map(position.move_name, dead)) or 'none'}"
    if _disagree(opinions):
        detail += "; those that the players dispute count as alive"
    return Outcome(
        None if lead == 0 else "black" if lead > 0 else "white",
        "score" if ended else "move limit",
        detail if opinions else "neither player names dead stones, so all count as alive",
        abs(lead),
    )


def count(position: GoPosition, dead: Collection[int], seki: Collection[int] = ()) -> float:
    """Black's lead after komi. Where the rules say so, the eyes of the stones in `seki` count for nobody."""
    cleared = position.edited(remove=dead)
    assert cleared
    lead = black_lead(cleared)
    if position.terms.rules.tax == "seki":
        owner = owners(cleared)
        lead -= sum(int(owner[point]) for point in _empty_regions_beside(cleared, seki))
    return lead


def _empty_regions_beside(position: GoPosition, stones: Collection[int]) -> set[int]:
    width, height = position.terms.grid
    reached: set[int] = set()
    edge = [point for point in stones if position.stones[point] != EMPTY]
    while edge:
        y, x = divmod(edge.pop(), width)
        for row, column in ((y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)):
            point = row * width + column
            if 0 <= row < height and 0 <= column < width and position.stones[point] == EMPTY and point not in reached:
                reached.add(point)
                edge.append(point)
    return reached


def _position(table: Table) -> GoPosition:
    assert isinstance(table.game.position, GoPosition)
    return table.game.position


def _disagree(opinions: list[Opinion]) -> bool:
    return len({each.dead for each in opinions}) > 1


def _play_out(table: Table) -> None:
    passes = 0
    while passes < 2 and not table.at_limit:
        table.turn(cleanup=True)
        passes = passes + 1 if table.history.move_at(table.history.ply - 1) == PASS else 0


def _players_opinions(table: Table) -> list[Opinion]:
    opinions = []
    for colour, player in table.players.items():
        with suppress(Lost), table.forfeiting(colour):  # The game is over, so a crash only costs a say in the count.
            player.observe(table.history)
            opinions.append(_opinion(player, _position(table)))
    return [each for each in opinions if each]


def _scorers_opinion(engine: EngineCommand, history: History, position: GoPosition) -> Opinion:
    with closing(GtpPlayer(engine, Limits())) as scorer:
        scorer.begin(history, 0)
        if opinion := _opinion(scorer, position):
            return opinion
    raise EvaluatorError("the scorer does not answer final_status_list with points of the board")


def _opinion(player: Player, position: GoPosition) -> Opinion | None:
    if (dead := player.stones("dead")) is None:
        return None
    seki = player.stones("seki") if position.terms.rules.tax == "seki" else None
    try:
        named = [{move_index(name, *position.terms.grid) for name in names} for names in (dead, seki or [])]
    except InputError:
        return None
    # A chain lives or dies as a whole, and some engines name only one of its stones.
    chains = position.chains()
    return Opinion(*(frozenset(p for chain in chains if not each.isdisjoint(chain) for p in chain) for each in named))
