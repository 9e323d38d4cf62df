"""A line of play, and what it comes to by the rules: mate, a draw, or material."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple, Self

import chess

from adapters.games.chess.material import (
    WORTH,
    balance,
    greatest_risk,
    played,
    profit,
    risk,
    spoils_words,
    takings,
    victim,
)
from adapters.games.chess.moves import line_words

Step = tuple[chess.Board, chess.Move]
"""A move, and the board before it."""

_HORIZON, _LONG_LINE, _PROMOTION_HORIZON = 13, 10, 7
_QUIET_MOVES = 3
"""A gain that takes more plies, or more moves without a check or capture, is a prospect and no outcome."""
_HELD_FOR = 5
_COST_OF_A_PLY, _COST_OF_A_QUIET_MOVE, _COST_OF_A_LOOSE_END = 0.1, 0.25, 1.0
"""Against the logarithm of the gain: a longer line is told only for a clearly greater one."""


class Gain(NamedTuple):
    plies: int
    pawns: int
    """Less what the side had just lost, if it `takes_back`."""
    takes_back: bool


class Line:
    """Everything is seen from the side that moves first."""

    is_answer = False
    """Whether it is the rest of another line, whose first move then counts in what it wins."""

    def __init__(
        self, board: chess.Board, names: Iterable[str], value: float, past: Sequence[Step] | None = ()
    ) -> None:
        """`value` is the agent's, in pawns. `past` holds the captures that led here without a pause, if known."""
        self.boards, self.moves, self.names = [board], list[chess.Move](), list[str]()
        self.side, self.value, self.past, self._knows_past = board.turn, value, tuple(past or ()), past is not None
        with suppress(ValueError):
            for name in names:
                if not (move := self.boards[-1].parse_uci(name)):
                    break
                self.boards.append(played(self.boards[-1], move))
                self.moves.append(move)
                self.names.append(name)

    def __len__(self) -> int:
        return len(self.moves)

    def continued(self, plies: int, names: Iterable[str]) -> Self:
        found = type(self)(
            self.boards[0], [*self.names[:plies], *names], self.value, self.past if self._knows_past else None
        )
        found.is_answer = self.is_answer
        return found

    def answer(self) -> Self:
        """The rest of the line from the opponent's side, who first has to make up for whatever the move took."""
        found = type(self)(
            self.boards[1], self.names[1:], -self.value, [(self.boards[0], self.moves[0])] * bool(self.takes(0))
        )
        found.is_answer = True
        return found

    def words(self, plies: int = 1, start: int = 0) -> str:
        return line_words(self.boards[start], self.names[start : start + plies])

    def takes(self, ply: int) -> int:
        return takings(self.boards[ply], self.moves[ply]) if ply < len(self) else 0

    def checks(self, ply: int) -> bool:
        return ply < len(self) and self.boards[ply + 1].is_check()

    def is_forcing(self, ply: int) -> bool:
        return self.takes(ply) > 0 or self.checks(ply)

    def is_taken(self, ply: int) -> bool:
        """Whether the reply takes the man that has just moved."""
        return self.fall(ply + 1, self.moves[ply].to_square) == ply + 1

    def fall(self, start: int, square: chess.Square) -> int | None:
        """The ply that takes the man who stands on a square before ply `start`, wherever he goes."""
        for ply in range(start, len(self)):
            move = self.moves[ply]
            if victim(self.boards[ply], move) == square:
                return ply
            square = move.to_square if move.from_square == square else square
        return None

    @property
    def is_recapture(self) -> bool:
        return bool(self.past and self.moves and self.past[-1][1].to_square == self.moves[0].to_square)

    @property
    def debt(self) -> int:
        """What the side has lost in the captures that led here."""
        return balance(self.past[0][0], self.side) - self._balances[0] if self.past else 0

    @property
    def may_follow_a_capture(self) -> bool:
        """A position without its game shows that only by its clock."""
        return not self._knows_past and not self.boards[0].halfmove_clock

    @property
    def likely_debt(self) -> int:
        return max(0, -self._balances[0]) if self.may_follow_a_capture else self.debt

    @cached_property
    def is_mate(self) -> bool:
        return len(self) % 2 == 1 and self.boards[-1].is_checkmate()

    @cached_property
    def repetition(self) -> int | None:
        """After how many plies a position first comes back."""
        seen = [(board.turn, board.occupied_co[chess.WHITE], board.occupied, board.pawns) for board in self.boards]
        return next((plies for plies in range(4, len(seen)) if seen[plies] in seen[:plies]), None)

    def gained(self, plies: int) -> int:
        return self._balances[plies] - self._balances[0]

    def held(self, plies: int) -> int:
        """The least that is left of the gain over the next few plies, each exchange being played out."""
        last = plies + _HELD_FOR
        if plies % 2 and risk(self.boards[plies], taker := self.moves[plies - 1].to_square):
            last = max(last, (self.fall(plies, taker) or 0) + 1)  # The opponent may take back much later.
        later = range(plies + plies % 2, min(last, len(self)) + 1, 2)
        least = min([self.gained(plies), *map(self._recovered, later)])
        if plies + 1 >= len(self) and len(self) % 2:
            return min(least, self.gained(len(self)) - greatest_risk(self.boards[-1], self.side))
        return least

    @cached_property
    def gain(self) -> Gain | None:
        """The material that the side wins and keeps, and how many plies show it."""
        merits, quiet = dict[Gain, float](), 0
        avenged = None if not self.past else 0 if self.is_answer else self.fall(0, self.past[-1][1].to_square)
        for ply in range(min(len(self), _HORIZON)):
            if (ply >= _PROMOTION_HORIZON and self.moves[ply].promotion) or self._is_despair(ply):
                break
            quiet += ply % 2 == 0 and not self.is_forcing(ply) and not self._is_forced_or_a_run(ply)
            if not (held := self._kept_after(ply, quiet)):
                continue
            takes_back = avenged is not None and avenged <= ply
            gain = Gain(ply + 1, held - self.debt * takes_back, takes_back)
            beyond_a_piece = ply - min((earlier.plies for earlier in merits if earlier.pawns >= 3), default=ply)
            loose_ends = (ply % 2 == 0 and self.takes(ply + 1) > 1) + (ply == 0 and avenged == 2)
            cost = _COST_OF_A_PLY * (ply + beyond_a_piece) + _COST_OF_A_QUIET_MOVE * quiet
            later_promotions = sum(WORTH[move.promotion] for move in self.moves[2 : ply + 1 : 2])
            size = max(0, gain.pawns - later_promotions / 2)
            merits[gain] = math.log(1 + size) - cost - _COST_OF_A_LOOSE_END * loose_ends
        return max(merits, key=merits.__getitem__, default=None)

    def _kept_after(self, ply: int, quiet_moves: int) -> int:
        """The lasting gain, if a ply ends an exchange and was reached by force. A large one may shrink a little."""
        pawns = self.gained(ply + 1)
        most_quiet = 1 if ply > _LONG_LINE else _QUIET_MOVES if pawns > 1 else _QUIET_MOVES - 1
        if pawns <= 0 or not self.takes(ply) or quiet_moves > most_quiet or self.is_taken(ply):
            return 0
        goal = self.moves[ply].to_square
        if self.fall(ply + 1, goal) == ply + 3 and self.moves[ply + 3].to_square == goal and self.takes(ply + 3) > 1:
            return 0  # Taking back has only been put off.
        held = self.held(ply + 1)
        return held if held >= pawns - (pawns >= 3) - (pawns >= 5) else 0

    def spoils(self, plies: int, *, with_past: bool) -> str:
        """What changes hands, in words. A pawn that is taken as it promotes counts as a pawn."""
        taken: dict[bool, Counter[chess.PieceType]] = {True: Counter(), False: Counter()}
        promoted: set[chess.Square] = set()
        for board, move in (*self.past * with_past, *zip(self.boards, self.moves[:plies], strict=False)):
            if (square := victim(board, move)) is not None:
                kind = None if square in promoted else board.piece_type_at(square)
                taken[board.turn][kind or chess.PAWN] += 1
                promoted.discard(square)
            if move.promotion or move.from_square in promoted:
                promoted = promoted - {move.from_square} | {move.to_square}
        return spoils_words(taken[self.side], taken[not self.side])

    def promotion(self, plies: int) -> int | None:
        """The ply at which the side makes a new piece that is not taken at once."""
        own = range(0, min(plies, len(self)), 2)
        return next((ply for ply in own if self.moves[ply].promotion and not self.is_taken(ply)), None)

    @cached_property
    def _balances(self) -> list[int]:
        found = [balance(self.boards[0], self.side)]
        for ply in range(len(self)):
            found.append(found[-1] + self.takes(ply) * (-1 if ply % 2 else 1))
        return found

    def _recovered(self, plies: int) -> int:
        """The gain once the side has had its turn to take back; a check, on either side, puts that off."""
        if plies == len(self):
            return self.gained(plies) + (greatest_risk(self.boards[-1], not self.side) if self.takes(plies - 1) else 0)
        is_put_off = (self.checks(plies - 1) or self.checks(plies)) and plies + 2 <= len(self)
        return max(self.gained(plies + 1), self._recovered(plies + 2)) if is_put_off else self.gained(plies + 1)

    def _is_despair(self, ply: int) -> bool:
        """Deep in a lost line, an engine throws away pieces that nothing attacks."""
        board, move = self.boards[ply], self.moves[ply]
        if ply < 5 or ply % 2 == 0 or self.takes(ply - 1) > 1 or not self.is_taken(ply) or board.is_check():
            return False
        return profit(board, move) <= -3 and not risk(board, move.from_square) and not self.moves[ply - 1].promotion

    def _is_forced_or_a_run(self, ply: int) -> bool:
        board, move = self.boards[ply], self.moves[ply]
        is_far = chess.square_rank(move.to_square) in ((5, 6) if self.side else (1, 2))
        return board.is_check() or (is_far and board.piece_type_at(move.from_square) == chess.PAWN)
