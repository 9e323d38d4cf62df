"""Chooses what to say of one move, and says the point first."""

from functools import cached_property

import chess

from adapters.games.chess.coaching.inquiry import Inquiry, pawns
from adapters.games.chess.coaching.outcome import Outcome, clauses, outcome_of, tricks_of
from adapters.games.chess.coaching.purposes import drawbacks, purposes
from adapters.games.chess.coaching.remark import Remark, sentences, weightiest
from adapters.games.chess.coaching.tactics import Trick
from adapters.games.chess.coaching.telling import achievement, punishment
from adapters.games.chess.coaching.threats import FreeMove, threat_made, threat_met
from adapters.games.chess.material import balance, cheapest_capture, kind_words, profit
from adapters.games.chess.validity import side_name
from adapters.games.coach import Lesson
from explain.analysis import FAULTS, Option, decisive_mate
from explain.evidence import Tactic

_SHARE_OF_A_GAIN = 0.3
"""The agent's values must show this much of any material that is said to be won or lost."""


class _Choice:
    """One move of the root, with what its line wins and what it loses."""

    def __init__(self, inquiry: Inquiry, option: Option) -> None:
        self._inquiry, self.option, self.line = inquiry, option, inquiry.line(option)
        self.name = self.line.words()

    @cached_property
    def win(self) -> Outcome | None:
        found = outcome_of(self._inquiry, self.line, self.option.mate)
        return found if found and (found.kind != "material" or found.size > 0) else None

    @cached_property
    def loss(self) -> Outcome | None:
        line = self.win.line if self.win else self.line
        found = outcome_of(self._inquiry, line.answer(), self.option.mate and -self.option.mate)
        return found if found and (found.kind != "material" or (found.size > 0 and not self.win)) else None

    @property
    def material(self) -> int:
        """What it wins, or else what it loses as a negative number."""
        told = [(sign, outcome) for sign, outcome in ((1, self.win), (-1, self.loss)) if outcome]
        return sum(sign * outcome.size for sign, outcome in told if outcome.kind == "material")


class Story:
    def __init__(self, lesson: Lesson) -> None:
        self._inquiry, self._analysis = Inquiry(lesson), lesson.analysis
        self.motifs: list[Tactic] = []
        self.threats: list[str] = []
        self._move = _Choice(self._inquiry, self._analysis.move)
        other, versus = (
            option and _Choice(self._inquiry, option) for option in (self._analysis.other, self._analysis.versus)
        )
        if other and self._analysis.grade in FAULTS:
            self.sentences = self._fault(other)
            versus = None if versus and versus.name == other.name else versus
        else:
            self.sentences = self._merit(other, versus)
            versus = versus or (other if self._analysis.is_only_good_move and not self._move.win else None)
        if versus:
            self.sentences += self._contrast(versus)

    def _merit(self, other: _Choice | None, versus: _Choice | None) -> list[str]:
        move = self._move
        if move.win and self._is_earned(move, other):
            return [*achievement("It", move.win, self._tricks(move.win, 0)), *self._offer()]
        if move.loss and move.loss.kind == "mate":
            return punishment(move.loss, self._tricks(move.loss, 1), was_threatened=False, counts=True)
        if offer := self._offer():
            return [*sentences("It", self._texts(move, versus or other, 1)), *offer]
        if cost := self._cost():
            return [*sentences("It", self._texts(move, versus or other, 1)), cost]
        return sentences("It", self._texts(move, versus or other, 2))

    def _fault(self, better: _Choice) -> list[str]:
        move, told = self._move, list[str]()
        if move.line.boards[1].is_stalemate():
            return [f"It is stalemate: {side_name(not move.line.side)} has no legal move, so the game is drawn."]
        mate = decisive_mate(move.option, better.option) or 0
        if move.loss and self._is_punished(move, better):
            threat = self._danger.threat
            was_threatened = bool(threat and threat.line.moves[0] == move.loss.line.moves[0])
            told = punishment(move.loss, self._tricks(move.loss, 1), was_threatened=was_threatened, counts=mate >= 0)
        if better.win and self._is_earned(better, move) and self._is_missed(better, move):
            if mate != 1:
                tricks = tricks_of(self._inquiry, better.win)
                told += achievement(f"Instead, {better.name}", better.win, tricks, counts=mate <= 0)[: 2 - bool(told)]
            return told
        told = told or self._concessions(move, better)
        return told + sentences(f"Instead, {better.name}", self._texts(better, move, 1 if told else 2, unlike=move))

    def _contrast(self, rival: _Choice) -> list[str]:
        """What the other move does differently."""
        move, subject = self._move, f"By contrast, {rival.name}"
        if rival.line.boards[1].is_stalemate():
            return [f"{subject} is stalemate."]
        if rival.loss and self._is_punished(rival, move):
            said = punishment(rival.loss, [], was_threatened=False, counts=True)[0]
            return [subject + said.removeprefix("It") if said.startswith("It ") else f"After {rival.name}, {said}"]
        if not self._analysis.versus:
            return []
        if rival.win and self._is_earned(rival, move):
            return achievement(subject, rival.win, tricks_of(self._inquiry, rival.win))[:1]
        if pawns(rival.option) < pawns(move.option) - 0.5 and (told := self._concessions(rival, move)):
            return [subject + told[0].removeprefix("It")]
        return sentences(subject, self._texts(rival, move, 1, unlike=move))

    def _is_earned(self, choice: _Choice, rival: _Choice | None) -> bool:
        """Whether the values bear out a gain, and the move has a part in it."""
        win, line = choice.win, choice.line
        assert win
        if win.kind != "material":
            return win.kind == "mate" or win.plies == 1 or not rival or pawns(rival.option) <= line.value
        if rival and line.value - rival.line.value >= max(0.5, _SHARE_OF_A_GAIN * min(win.size, 5)):
            return True
        is_reflected = line.value >= balance(line.boards[0], line.side) + win.size / 2 - 1.5
        is_immediate = line.takes(0) and (win.plies <= 3 or win.size > 1)
        return bool(is_reflected and (is_immediate or (win.size > 1 and win.plies <= 5 and line.checks(0))))

    def _is_missed(self, better: _Choice, move: _Choice) -> bool:
        assert better.win
        return better.win.kind != "material" or better.material > move.material

    def _is_punished(self, choice: _Choice, better: _Choice) -> bool:
        loss, drop = choice.loss, better.line.value - choice.line.value
        assert loss
        if loss.kind != "material":
            return loss.kind == "mate" or drop > 0.5
        return choice.material < better.material and drop >= _SHARE_OF_A_GAIN * min(loss.size, 5)

    @cached_property
    def _danger(self) -> FreeMove:
        """What the opponent threatened before the move."""
        found = FreeMove(self._inquiry, self._inquiry.board, -pawns(self._analysis.best))
        if found.threat:
            self.threats = [chess.square_name(found.threat.line.moves[0].to_square)]
        return found

    def _texts(self, choice: _Choice, rival: _Choice | None, count: int, unlike: _Choice | None = None) -> list[str]:
        """The weightiest purposes of a move, without those that it shares with `unlike`."""
        line, remarks = choice.line, list[Remark]()
        plans = [rival.line.answer()] if rival and len(rival.line) > 1 else []
        if not line.is_recapture:
            remarks += threat_met(line, self._danger)
            plans += filter(None, [self._danger.line])
        if not (line.takes(0) and (line.is_taken(0) or profit(line.boards[0], line.moves[0]) < line.takes(0))):
            remarks += threat_made(line, FreeMove(self._inquiry, line.boards[1], line.value))
        remarks += purposes(line, rival.line if rival else None, plans)
        shared = {remark.text for remark in purposes(unlike.line, None)} if unlike else set()
        return [remark.text for remark in weightiest((r for r in remarks if r.text not in shared), count)]

    def _concessions(self, choice: _Choice, better: _Choice) -> list[str]:
        """What a move allows, short of material. A recapture punishes nothing."""
        remarks, answer = list(drawbacks(choice.line, better.line)), choice.line.answer()
        if answer.moves and not answer.is_recapture:
            deeds = purposes(answer, None)
            if not answer.takes(0):
                deeds += threat_made(answer, FreeMove(self._inquiry, answer.boards[1], answer.value))
            is_new = answer.moves[0] not in better.line.moves[1:2]
            for deed in weightiest(deeds, 1) if is_new else ():
                if deed.weight >= 4.4 and deed.topic not in ("defence", "capture", "check", "king"):
                    remarks.append(Remark(deed.weight - 1, "reply", f"allows {answer.words()}, which {deed.text}"))
        return sentences("It", [remark.text for remark in weightiest(remarks, 1)])

    def _offer(self) -> list[str]:
        """Why a piece that the move leaves to be taken is not taken."""
        line = self._move.line
        before, move, after = line.boards[0], line.moves[0], line.boards[1]
        capture = cheapest_capture(after, move.to_square)
        if not capture or len(line) < 2 or line.is_taken(0) or profit(before, move) > -2:
            return []
        if not (found := self._inquiry.search([(after, capture)])[0]):
            return []
        option = found.preceded_by(line.names[0])
        outcome = outcome_of(self._inquiry, self._inquiry.line(option), option.mate)
        if not outcome or outcome.plies < 3 or outcome.size <= 0 or pawns(option) < line.value - 1:
            return []
        result = f"wins {outcome.spoils}" if outcome.kind == "material" and not outcome.promotes else "wins"
        result = "mates" if outcome.kind == "mate" else result
        tricks = [t for t in tricks_of(self._inquiry, outcome) if t.shape.name in ("deflection", "attraction")]
        how = "".join(f", as {clause}" for clause in clauses(outcome.line, tricks[:1]))
        piece, side = kind_words(after, move.to_square), side_name(line.side)
        return [f"If the {piece} is taken, {side} {result} after {outcome.line.words(outcome.plies - 1, 1)}{how}."]

    def _cost(self) -> str | None:
        """The material that a good move gives up."""
        line, loss = self._move.line, self._move.loss
        if not loss or loss.kind != "material" or loss.promotes or loss.plies > (5 if loss.size > 1 else 1):
            return None
        side = side_name(line.side)
        if line.value > max(-1, balance(line.boards[0], line.side) - loss.size / 2):
            return f"{side} sacrifices {loss.spoils} for the play that follows {loss.words}."
        return f"{side} still loses {loss.spoils} after {loss.words}." if loss.size > 1 else None

    def _tricks(self, outcome: Outcome, first_ply: int) -> list[Trick]:
        """Those of the move's own line, which pictures may then draw."""
        tricks = tricks_of(self._inquiry, outcome)
        for ply, shape, _ in tricks:
            name, points, text = shape.as_motif()
            move = outcome.line.names[ply]
            self.motifs.append(Tactic(name=name, points=list(points), text=text, move=move, ply=ply + first_ply))
        return tricks
