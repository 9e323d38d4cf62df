"""What a move threatens, and what threat it meets. Both are found by letting one side move twice."""

from collections.abc import Iterator

import chess

from adapters.games.chess.coaching.inquiry import Inquiry
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.outcome import Outcome, material, outcome_of, tricks_of
from adapters.games.chess.coaching.pawn_play import makes_luft
from adapters.games.chess.coaching.purposes import attack_words
from adapters.games.chess.coaching.remark import Remark
from adapters.games.chess.coaching.tactics import zugzwang
from adapters.games.chess.material import balance, kind_words, man, passed, played, profit, risk, victim, worth
from adapters.games.chess.motifs import targets

_REAL_GAP = 0.6
"""In pawns: what a free move must be worth for its gain to count as a threat."""
_LONGEST_MATE, _LONGEST_GAIN = 5, 5
"""In moves, and in plies."""

_MEANS = {
    "fork": " by a fork",
    "skewer": " by a skewer",
    "pin": " by a pin",
    "trapped piece": " by trapping a piece",
    "discovered attack": " by a discovered attack",
}


class FreeMove:
    """What the side that has just moved would do if it could move again."""

    def __init__(self, inquiry: Inquiry, board: chess.Board, value: float) -> None:
        """`value` is what the board is worth to that side as things stand."""
        self._inquiry, self._value, self.threat, self.line = inquiry, value, None, None
        if board.is_check():
            return
        self.line, mate = inquiry.free_move(board)
        if self.line and not mate and self.line.is_forcing(0) and self._is_more_than_material(self.line):
            self.line, mate = inquiry.free_move(board, deeper=True)
        if mating := next(_mates(start := passed(board)), None):
            self.threat = Outcome("mate", Line(start, [start.uci(mating)], value), 1, 1)
        elif self.line and mate and 0 < mate <= _LONGEST_MATE:
            self.threat = outcome_of(inquiry, self.line, mate)
        elif self.line and self.line.value - value >= _REAL_GAP:
            self.threat = self._forced_gain(self.line)

    def _is_more_than_material(self, line: Line) -> bool:
        """Then it may be a mate that a glance does not reach."""
        return line.value - self._value > 2 and line.value - balance(line.boards[-1], line.side) > 3

    def _forced_gain(self, line: Line) -> Outcome | None:
        found = self._gain(line)
        if found and found.size == 1 and not line.takes(0):
            return None  # A pawn that falls only some moves on is too often the glance's mistake.
        if found and not line.is_forcing(0):  # The opponent has a free hand in it, so a glance is not enough.
            found = self._gain(self._inquiry.second_look(line))
            return found if found and found.size > 1 and found.plies <= 4 and tricks_of(self._inquiry, found) else None
        return found

    def _gain(self, line: Line) -> Outcome | None:
        found = material(self._inquiry.played_out(line, _LONGEST_GAIN))
        is_near = found and found.plies <= (_LONGEST_GAIN + 1 if line.is_forcing(0) else 4)
        return found if found and is_near and line.value - self._value >= found.size / 4 else None

    def aim(self) -> str:
        """The threat as a noun, such as "12.Nxe5, winning a pawn"."""
        assert self.threat
        threat, first = self.threat, self.threat.line.words()
        if threat.kind == "mate":
            return (
                f"mate with {threat.words}"
                if threat.line.is_mate and threat.size < 3
                else f"mate in {threat.size} with {first}"
            )
        if threat.line.moves[0].promotion:
            return f"{first}, promoting"
        names = [trick.shape.name for trick in tricks_of(self._inquiry, threat) if trick.ply == 0]
        how = next((_MEANS[name] for name in names if name in _MEANS), "")
        is_vague = not threat.line.is_forcing(0) or (" for " in threat.spoils and " and " in threat.spoils)
        spoils = "material" if is_vague else threat.spoils
        return f"{first}, {'promoting a pawn' if threat.promotes else f'winning {spoils}'}{how}"


def _mates(board: chess.Board) -> Iterator[chess.Move]:
    """Only men that come to attack the king directly are tried; the search finds the rest."""
    king = board.king(not board.turn) or 0
    near = chess.BB_KNIGHT_ATTACKS[king] | chess.BB_DIAG_ATTACKS[king][0] | chess.BB_KING_ATTACKS[king]
    near |= chess.BB_FILE_ATTACKS[king][0] | chess.BB_RANK_ATTACKS[king][0]
    return (move for move in board.generate_legal_moves(to_mask=near) if played(board, move).is_checkmate())


def _weight(threat: Outcome) -> float:
    return 10 if threat.kind == "mate" else 8 if threat.size > 1 else 6.5


def threat_made(line: Line, free: FreeMove) -> Iterator[Remark]:
    for trick in zugzwang(line, free.line):
        yield Remark(9, "threat", trick.shape.text)
    if not (threat := free.threat):
        return
    after, goal = line.boards[1], line.moves[0].to_square
    before, blow = line.boards[0], threat.line.moves[0]
    if blow.from_square != goal and (
        before.is_check() or (before.is_legal(blow) and profit(before, blow) >= threat.size)
    ):
        return  # The threat was there already.
    prey = [square for square in targets(after, goal) if threat.line.fall(0, square) in range(threat.plies)]
    prey = [square for square in prey if risk(after, square) >= max(1, threat.size - worth(after, goal))]
    if prey and worth(after, prey[0]) == worth(after, goal) > 1 and goal in after.attacks(prey[0]):
        return  # That is an offer to trade.
    is_own = not prey or threat.line.moves[0].from_square == goal or worth(after, prey[0]) > worth(after, goal)
    if threat.kind == "material" and prey and is_own:
        yield Remark(_weight(threat) - 1, "threat", attack_words(line, prey[0]))
    else:
        yield Remark(_weight(threat), "passed pawn" if blow.promotion else "threat", f"threatens {free.aim()}")


def threat_met(line: Line, free: FreeMove) -> Iterator[Remark]:
    """Nothing, if the line still loses as much."""
    if not (threat := free.threat):
        return
    loss = material(line.answer())
    if threat.kind == "material" and loss and loss.size >= threat.size:
        return
    before, move, after, blow = line.boards[0], line.moves[0], line.boards[1], threat.line.moves[0]
    prey, weight = victim(threat.line.boards[0], blow), _weight(threat) + 0.1
    is_plain = threat.kind == "material" and prey is not None and risk(before, prey) > 0
    if threat.kind == "mate" and makes_luft(line):
        yield Remark(weight, "parry", f"gives the king an escape square (luft), and so stops {free.aim()}")
    elif is_plain and prey == move.from_square and move.to_square != blow.from_square:
        if not line.takes(0) and not risk(after, move.to_square):
            attacker = man(before, blow.from_square)
            yield Remark(weight, "parry", f"moves the {kind_words(before, prey)} out of reach of {attacker}")
    elif move.to_square == blow.from_square:
        if is_plain and prey == move.from_square and worth(before, prey) == line.takes(0):
            return  # A plain trade.
        aim = f"attacked {man(before, prey)}" if is_plain and prey is not None else f"threatened {free.aim()}"
        verb = "trades off" if line.is_taken(0) and line.takes(0) == line.takes(1) else "takes"
        yield Remark(weight + 1, "capture", f"{verb} {man(before, move.to_square)}, which {aim}")
    elif is_plain and prey is not None and chess.between(blow.from_square, prey) >> move.to_square & 1:
        yield Remark(weight, "parry", f"shields {man(before, prey)} from {man(before, blow.from_square)}")
    elif is_plain and prey is not None and prey in after.attacks(move.to_square) and not risk(after, prey):
        yield Remark(weight, "parry", f"defends {man(before, prey)} against {threat.line.words()}")
    elif is_plain and prey is not None and risk(after, prey) and after.is_legal(blow):
        return
    elif not line.checks(0) and blow not in line.moves[1:2]:
        yield Remark(weight, "parry", f"{'meets' if after.is_legal(blow) else 'stops'} the threat of {free.aim()}")
