"""What a line achieves by force, and the tactics that it takes."""

from collections.abc import Iterable
from itertools import groupby
from typing import Literal, NamedTuple

from adapters.games.chess.coaching.combinations import combinations, mate_pattern
from adapters.games.chess.coaching.inquiry import Inquiry
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.tactics import Trick, confirmed, geometry
from adapters.games.chess.material import listed

_SHOWN_MATE = 6
"""In moves. Of a longer mate only the start is shown."""
_DRAWN = 0.3
_PLIES_TO_A_DRAW = 9
_TRICKS_TOLD = 3


class Outcome(NamedTuple):
    kind: Literal["mate", "stalemate", "perpetual check", "dead draw", "material"]
    line: Line
    plies: int
    size: int = 0
    """The moves to mate; or the pawns won, less what the side had just lost if it takes that back."""
    takes_back: bool = False

    @property
    def words(self) -> str:
        return self.line.words(self.plies)

    @property
    def spoils(self) -> str:
        return self.line.spoils(self.plies, with_past=self.takes_back)

    @property
    def promotes(self) -> bool:
        return self.line.promotion(self.plies) is not None


def outcome_of(inquiry: Inquiry, line: Line, mate: int | None) -> Outcome | None:
    """`mate` is the agent's count for the line's side, and is never second-guessed."""
    if not line.moves or (mate and mate < 0):
        return None
    if mate := 1 if line.boards[1].is_checkmate() else mate:
        plies = 2 * mate - 1
        whole = inquiry.played_out(line, plies) if mate <= _SHOWN_MATE and not line.is_mate else line
        if whole.is_mate and len(whole) == plies and mate <= _SHOWN_MATE:
            return Outcome("mate", whole, plies, mate)
        return Outcome("mate", line.continued(min(plies - 1, 5), ()), min(plies - 1, 5), mate)
    if any(line.takes(ply) or line.checks(ply) for ply in range(len(line))) or len(line) < 3:
        line = inquiry.played_out(line)
    return _draw(line) or material(line)


def material(line: Line) -> Outcome | None:
    if not (gain := line.gain):
        return None
    fall = line.fall(0, line.past[-1][1].to_square) if line.past else None
    takes_back = fall is not None and fall < gain.plies
    return Outcome("material", line, gain.plies, gain.pawns - line.debt * takes_back, takes_back)


def _draw(line: Line) -> Outcome | None:
    if abs(line.value) > _DRAWN and len(line) > 1:
        return None
    if line.repetition and all(map(line.checks, range(2 * (not line.checks(0) and line.takes(0)), line.repetition, 2))):
        return Outcome("perpetual check", line, line.repetition + 1 - line.repetition % 2)
    if len(line) <= _PLIES_TO_A_DRAW and line.boards[-1].is_stalemate():
        return Outcome("stalemate", line, len(line))
    dead = (plies for plies, board in enumerate(line.boards[:6]) if board.is_insufficient_material())
    return Outcome("dead draw", line, plies) if (plies := next(dead, 0)) else None


def tricks_of(inquiry: Inquiry, outcome: Outcome) -> list[Trick]:
    """In the order of play, with one of each name at most."""
    line, end = outcome.line, outcome.plies
    if outcome.kind != "material" and not line.is_mate:
        return []
    if outcome.kind == "material" and line.is_mate:  # The agent has not counted that mate, so it is not told.
        line = line.continued(len(line) - 1, ())
    found: dict[str, Trick] = {}
    for ply in range(0, min(end, len(line)), 2):
        for trick in (*combinations(line, ply, end), *geometry(line, ply, end)):
            found.setdefault(trick.shape.name, trick)
    if "fork" in found or len(found) > 1:
        found.pop("double attack", None)
    tricks = confirmed(inquiry, line, list(found.values()))[:_TRICKS_TOLD]
    return [*tricks, *filter(None, [mate_pattern(line)])] if line.is_mate else tricks


def clauses(line: Line, tricks: Iterable[Trick]) -> list[str]:
    """Such as "13.Nf7+ forks the king and the queen on d8", one for each move."""
    moves = groupby(tricks, lambda trick: trick.ply)
    return [f"{line.words(1, ply)} {listed([trick.shape.text for trick in group])}" for ply, group in moves]
