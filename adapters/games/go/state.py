"""What a position holds besides its stones, and how each move changes it. The conventions are KataGo's."""

from typing import NamedTuple

from adapters.games.go.board import BLACK, WHITE
from adapters.games.go.rules import Rules
from adapters.games.go.stones import Grid
from explain.position import Colour, opponent

RECENT_TURNS = 8
"""The most moves that any network is shown."""


class Terms(NamedTuple):
    """What a position shares with its edits."""

    grid: Grid
    rules: Rules
    komi: float
    mover: Colour
    bonus: float = 0.0
    """What White gets on top of the komi: for a handicap, the button, and stones played under territory scoring."""
    button: bool = False
    """Whether the button is still to be taken."""


class Turn(NamedTuple):
    """A move, and the board on which it was played."""

    move: int
    stones: bytes
    ko: int


class Past(NamedTuple):
    recent: tuple[Turn, ...] = ()
    """Latest first. Of the moves up to an ending, only the last one remains."""
    situations: tuple[tuple[bytes, Colour], ...] = ()
    """The earlier boards, with their movers, that count as a repetition."""
    passes: tuple[tuple[bytes, Colour], ...] = ()
    """Under simple ko, each board on which a player passed, with that player."""
    passes_in_a_row: int = 0
    """The pass that takes the button does not count."""
    finished: bool = False
    handicap: int | None = None
    """Black's stones so far, until White has played one."""


def begin(terms: Terms, stones: bytes) -> tuple[Terms, Past]:
    """The start of a game from these stones."""
    black, white = stones.count(BLACK), stones.count(WHITE)
    bonus = 0 if white else _handicap_bonus(terms.rules, black)
    if terms.rules.scoring == "territory":
        bonus += black - white
    return terms._replace(bonus=float(bonus), button=terms.rules.button), Past(handicap=None if white else black)


def advance(terms: Terms, past: Past, turn: Turn, result: bytes) -> tuple[Terms, Past]:
    """The state after a move that leaves the stones as `result`."""
    rules, mover, bonus, button = terms.rules, terms.mover, terms.bonus, terms.button
    situation = (turn.stones, mover)
    situations, passes, handicap = (*past.situations, situation), past.passes, past.handicap
    sign = 1 if mover == "black" else -1
    in_a_row, finished = 0, False
    if turn.move != len(result):
        if rules.scoring == "territory":
            bonus += sign
        if handicap is not None and mover == "black":
            bonus += _handicap_bonus(rules, handicap + 1) - _handicap_bonus(rules, handicap)
            handicap += 1
        else:
            handicap = None
        finished = rules.ko == "simple" and situations.count((result, opponent(mover))) >= 2
    elif button:
        bonus, button, situations = bonus - sign / 2, False, ()
    else:
        in_a_row = past.passes_in_a_row + 1
        finished = in_a_row >= 2 or repeats_pass(terms, past, turn.stones)
        if rules.ko == "simple":
            situations, passes = (), (*passes, situation)
    recent = (turn,) if finished else (turn, *past.recent[: RECENT_TURNS - 1])
    return (
        Terms(terms.grid, rules, terms.komi, opponent(mover), bonus, button),
        Past(recent, situations, passes, in_a_row, finished, handicap),
    )


def repeats_pass(terms: Terms, past: Past, stones: bytes) -> bool:
    """Whether the mover has passed on this board before. Under simple ko, doing so again ends the game."""
    return (stones, terms.mover) in past.passes


def superko_bans(terms: Terms, past: Past, stones: bytes) -> list[int]:
    """The otherwise playable points at which the mover would bring back an earlier board."""
    if terms.rules.ko == "simple":
        return []
    earlier = {board for board, mover in past.situations if terms.rules.ko == "positional" or mover != terms.mover}
    if not earlier:
        return []
    points = terms.grid.playable([stones], terms.mover, terms.rules.suicide)[0, :-1].nonzero()[0]
    results = terms.grid.play_each(stones, points, terms.mover).stones
    return [point for point, result in zip(points.tolist(), results, strict=True) if result in earlier]


def _handicap_bonus(rules: Rules, stones: int) -> int:
    return {"0": 0, "n": stones, "n-1": stones - 1}[rules.handicap_bonus] if stones >= 2 else 0
