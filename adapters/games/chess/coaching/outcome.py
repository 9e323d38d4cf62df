"""What a line achieves by force, and the tactics that it takes."""

from typing import Literal, NamedTuple

import chess

from adapters.games.chess.coaching.combinations import combinations, mate_pattern
from adapters.games.chess.coaching.inquiry import Inquiry
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.tactics import Trick, confirmed, geometry, may_be_zugzwang, zugzwang
from adapters.games.chess.material import balance

_SHOWN_MATE = 5
"""In moves. Of a longer mate only the start is shown."""
_DRAWN, _ATTACK = 0.3, 2.5
"""In pawns."""
_PLIES_TO_A_DRAW = 9
_TRICKS_TOLD, _TRICKS_WITHIN = 3, 5
"""A tactic that comes after so many plies is not the point of the first move."""
_BY_IMPORTANCE = (
    "zugzwang",
    "in-between move",
    "hanging piece",
    "sacrifice",
    "fork",
    "double check",
    "discovered attack",
    "skewer",
    "trapped piece",
    "attraction",
    "pin",
    "deflection",
    "promotion",
    "overload",
    "capturing the defender",
    "double attack",
)


class Outcome(NamedTuple):
    kind: Literal["mate", "stalemate", "perpetual check", "dead draw", "material", "attack", "advantage"]
    line: Line
    plies: int
    size: int = 0
    """The moves to mate; or the pawns won, less what the side had just lost if it takes that back."""
    takes_back: bool = False

    @property
    def words(self) -> str:
        return self.words_from(0)

    def words_from(self, ply: int) -> str:
        is_cut = self.kind == "mate" and not self.line.boards[-1].is_checkmate()
        return self.line.words(self.plies - ply, ply) + " and so on" * is_cut

    @property
    def is_far(self) -> bool:
        """Whether the opponent has choices on the way that a short search may get wrong."""
        return self.plies > 6 or (self.plies > 3 and not all(map(self.line.is_forcing, range(0, self.plies, 2))))

    @property
    def counts_past(self) -> bool:
        """A pawn that was lost before the line is not worth a mention beside a piece."""
        return self.takes_back and (self.line.is_answer or self.line.debt > 1 or self.size < 2)

    @property
    def spoils(self) -> str:
        return self.line.spoils(self.plies, with_past=self.counts_past)

    @property
    def promotes(self) -> bool:
        return self.kind == "material" and self.line.promotion(self.plies) is not None


def outcome_of(inquiry: Inquiry, line: Line, mate: int | None) -> Outcome | None:
    """`mate` is the agent's count for the line's side, and is never second-guessed."""
    if not line.moves or (mate and mate < 0):
        return None
    if mate := 1 if line.boards[1].is_checkmate() else mate:
        plies = 2 * mate - 1
        whole = inquiry.played_out(line, plies) if mate <= _SHOWN_MATE and not line.is_mate else line
        if whole.is_mate and len(whole) == plies and mate <= _SHOWN_MATE:
            return Outcome("mate", whole, plies, mate)
        start = line.continued(min(plies - 2, 5), ())
        return Outcome("mate", start, len(start), mate)
    if any(line.takes(ply) or line.checks(ply) for ply in range(len(line))) or len(line) < 3:
        line = inquiry.played_out(line)
    gain = material(line)
    return _draw(line) or (gain if gain and gain.size > 1 else _attack(line) or gain)


def material(line: Line) -> Outcome | None:
    return line.gain and Outcome("material", line, *line.gain)


def _attack(line: Line) -> Outcome | None:
    """The king is chased, and the side stands far better than its material."""
    plies = min(_TRICKS_WITHIN, len(line))
    checks = sum(map(line.checks, range(0, plies, 2)))
    if checks < 2 or not line.is_forcing(0) or not line.boards[plies].pieces_mask(chess.QUEEN, line.side):
        return None
    is_strong = line.value >= max(0, balance(line.boards[0], line.side) + 1) + _ATTACK
    return Outcome("attack", line, plies) if is_strong else None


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
    if outcome.kind not in ("material", "attack", "advantage") and not line.is_mate:
        return []
    if outcome.kind != "mate" and line.is_mate:  # The agent has not counted that mate, so it is not told.
        line = line.continued(len(line) - 1, ())
    found, end = dict[str, Trick](), min(end, len(line))
    for ply in range(0, end, 2):
        here = {trick.shape.name: trick for trick in (*geometry(line, ply, end), *combinations(line, ply, end))}
        for name, trick in here.items():
            is_near = ply < _TRICKS_WITHIN or name == "promotion"
            if is_near and not any(_covers(line, other, trick) for other in here.values()):
                found.setdefault(name, trick)
    if not found.keys() - {"promotion"} and not line.is_mate and may_be_zugzwang(line):
        found |= {trick.shape.name: trick for trick in zugzwang(line, inquiry.free_move(line.boards[1])[0])}
    if len(found) > 1:
        found.pop("double attack", None)
    tricks = sorted(confirmed(inquiry, line, end, list(found.values())), key=_rank)[:_TRICKS_TOLD]
    tricks.sort(key=lambda trick: trick.ply)
    return [*tricks, *filter(None, [mate_pattern(line)])] if line.is_mate else tricks


def _rank(trick: Trick) -> int:
    return _BY_IMPORTANCE.index(trick.shape.name)


def _covers(line: Line, trick: Trick, lesser: Trick) -> bool:
    """Whether two tactics of one move win the same man, so that the second adds nothing."""
    names, squares = (trick.shape.name, lesser.shape.name), lesser.shape.squares
    if names == ("overload", "capturing the defender"):
        return True
    if names == ("fork", "deflection"):
        return squares[2] in trick.shape.squares
    if names[1] == "in-between move" and (lesser.ply or not line.past):
        return names[0] in ("fork", "deflection", "discovered attack")
    if names[1] != "pin" or names[0] == "pin":
        return False
    return lesser.ply > 0 or (names[0] in ("fork", "discovered attack") and squares[1] in trick.shape.squares[1:])
