"""One move of the root: what its line wins or loses, and whether the agent's values bear that out."""

from functools import cached_property
from typing import Self

import chess

from adapters.games.chess.coaching.inquiry import Inquiry, pawns
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.outcome import Outcome, outcome_of
from adapters.games.chess.material import balance, profit, takings
from explain.analysis import Option

_SHARE_SHOWN, _SHARE_SHOWN_IF_FAR = 0.3, 0.5
"""The values must show this much of any material that is said to be won or lost."""
WIDE_GAP = 1.5
"""In pawns. Two moves that are this far apart differ by something that a deeper line may show."""


class Choice:
    def __init__(self, inquiry: Inquiry, option: Option, line: Line | None = None) -> None:
        self._inquiry, self.option, self.line = inquiry, option, line or inquiry.line(option)
        self.name, self.value = self.line.words(), pawns(option)

    @cached_property
    def win(self) -> Outcome | None:
        """Also material that is only taken back, if something comes first."""
        found = outcome_of(self._inquiry, self.line, self.option.mate)
        if found and found.kind == "material" and found.size <= 0:
            return found if found.size == 0 and found.plies in (3, 4) and not self.line.is_recapture else None
        return found

    @cached_property
    def loss(self) -> Outcome | None:
        line = self.win.line if self.win else self.line
        found = outcome_of(self._inquiry, line.answer(), self.option.mate and -self.option.mate)
        return found if found and (found.kind != "material" or (found.size > 0 and not self.win)) else None

    @property
    def material(self) -> int:
        """What it wins from here on, or else what it loses as a negative number."""
        if gain := self.line.gain:
            return gain.pawns + self.line.debt * gain.takes_back
        return sum(
            sign * told.size for sign, told in ((1, self.win), (-1, self.loss)) if told and told.kind == "material"
        )

    def looked_into(self, rival: Self | None) -> Self:
        """With a deeper line, if this one's outcome is far off, or if it does not explain a wide gap to the rival."""
        if not rival or self.option.mate:
            return self
        gap, claim = self.value - rival.value, self.earned(rival) or self.punished(rival)
        unexplained = self.value - balance(self.line.boards[0], self.line.side) - self.material
        sign = 1 if gap > 0 else -1
        is_vague = min(sign * gap, sign * unexplained) >= WIDE_GAP and sign * self.material < 2
        if (claim.kind in ("material", "attack") and (claim.is_far or is_vague)) if claim else is_vague:
            return type(self)(self._inquiry, self.option, self._inquiry.second_look(self.line))
        return self

    def earned(self, rival: Self | None) -> Outcome | None:
        """Its win, if the values bear that out and the move has a part in it."""
        win, line = self.win, self.line
        if not win or win.kind == "mate":
            return win
        if win.kind == "attack":
            return win if rival and self.value - rival.value >= 1 else None
        if win.kind != "material":
            return win if win.plies == 1 or not rival or rival.value <= self.value else None
        margin, is_direct = self.value - rival.value if rival else 0, line.takes(0) and win.plies <= 3
        is_beside_the_point = win.size == 1 and margin > 2 and self.value - balance(line.boards[0], line.side) > 4
        if is_beside_the_point and not line.is_forcing(0):
            return None
        if margin >= 0.5 and _is_shown(win, margin):
            return win if is_direct or _is_believable(win) else None
        is_forced = win.size > 1 and win.plies <= 5 and line.is_forcing(0)
        return win if _is_believable(win) and (is_direct or is_forced) else None

    def advantage(self, rival: Self | None) -> Outcome | None:
        """The start of its line, where that is far the best and wins nothing that can be counted."""
        if not rival or min(self.value - rival.value, self.value) <= WIDE_GAP or len(self.line) < 3:
            return None
        is_plain = self.line.is_recapture and not rival.line.is_recapture
        return None if is_plain else Outcome("advantage", self.line, min(5, len(self.line)))

    def punished(self, better: Self) -> Outcome | None:
        """Its loss, if the better move avoids that."""
        loss, drop = self.loss, better.value - self.value
        if not loss or loss.kind != "material":
            return loss if loss and (loss.kind == "mate" or drop > 0.5) else None
        if not _is_shown(loss, drop):
            return None
        if loss.plies == 1 and loss.line.moves[0] not in better.line.moves[1:4:2] and self.material <= better.material:
            return loss
        return loss if self.material < better.material and (loss.plies <= 2 or _is_believable(loss)) else None


def _is_shown(outcome: Outcome, gap: float) -> bool:
    """Whether the gap between two moves is wide enough for that material to be its cause."""
    if outcome.promotes:
        return gap >= 1
    if outcome.is_far:
        return gap >= _SHARE_SHOWN_IF_FAR * min(outcome.size, 6) and (outcome.size > 1 or outcome.plies <= 5)
    return gap >= _SHARE_SHOWN * min(outcome.size, 5)


def _is_believable(outcome: Outcome) -> bool:
    """If the winner's value is far below the material that he ends with, it was the other side's sacrifice."""
    line = outcome.line
    if outcome.promotes:
        return line.value >= WIDE_GAP
    return line.value >= min(balance(line.boards[outcome.plies], line.side), 6) - 1.5 - min(outcome.size, 5) / 2


def declined_offer(inquiry: Inquiry, line: Line) -> Outcome | None:
    """What follows if the opponent takes the piece that the first move leaves to him, where the line has him refuse."""
    if len(line) < 2:
        return None
    after = line.boards[1]
    grabs = {move: profit(after, move) for move in after.generate_legal_captures() if takings(after, move) > 1}
    capture = max(grabs, key=grabs.__getitem__, default=chess.Move.null())
    if grabs.get(capture, 0) < max(2, line.takes(0) - 1) or line.fall(1, capture.to_square) in (1, 3):
        return None
    if not (found := inquiry.search([(after, capture)], 2)[0]):
        return None
    option = found.preceded_by(line.names[0])
    outcome = outcome_of(inquiry, line.continued(0, option.line), option.mate)
    is_sound = outcome and outcome.size > 0 and 3 <= outcome.plies <= 7 and pawns(option) > min(line.value - 1, 3)
    return outcome if is_sound else None
