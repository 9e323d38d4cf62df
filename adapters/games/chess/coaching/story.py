"""Chooses what to say of one move, and says the point first."""

from functools import cache, cached_property

import chess

from adapters.games.chess.coaching.choice import WIDE_GAP, Choice, declined_offer
from adapters.games.chess.coaching.inquiry import Inquiry, pawns
from adapters.games.chess.coaching.line import Line
from adapters.games.chess.coaching.outcome import Outcome, tricks_of
from adapters.games.chess.coaching.plans import advance_words
from adapters.games.chess.coaching.purposes import drawbacks, follow_up, purposes
from adapters.games.chess.coaching.remark import Remark, sentences, weightiest
from adapters.games.chess.coaching.tactics import Trick
from adapters.games.chess.coaching.telling import achievement, demonstration, punishment, refusal
from adapters.games.chess.coaching.threats import FreeMove, threat_made, threat_met
from adapters.games.chess.material import balance, man, profit
from adapters.games.chess.validity import side_name
from adapters.games.coach import Lesson
from explain.analysis import FAULTS, decisive_mate
from explain.evidence import Tactic

_LEVEL, _STEEP = 0.7, 2.5
"""In pawns."""
_SLIGHT, _TELLING, _URGENT, _GRAVE = 2.6, 4.4, 6.5, 8.5
"""Weights of remarks."""


class Story:
    def __init__(self, lesson: Lesson) -> None:
        self._inquiry, self._analysis = Inquiry(lesson), lesson.analysis
        self._remarks = cache(self._find_remarks)
        self.motifs: list[Tactic] = []
        self.threats: list[str] = []
        move = Choice(self._inquiry, self._analysis.move)
        other, versus = (
            Choice(self._inquiry, option) if option else None
            for option in (self._analysis.other, self._analysis.versus)
        )
        move = move.looked_into(other)
        if other and self._analysis.grade in FAULTS:
            self.sentences = self._fault(move, other if move.punished(other) else other.looked_into(move))
            is_known = versus and (versus.name == other.name or abs(versus.value - move.value) < 0.5)
            versus = None if is_known else versus
        else:
            self.sentences = self._merit(move, other, versus)
        if versus:
            self.sentences += self._contrast(move, versus)

    def _merit(self, move: Choice, other: Choice | None, versus: Choice | None) -> list[str]:
        if win := move.earned(other):
            tricks = self._tricks(win, 0)
            if win.kind != "material" or win.size > 0 or tricks:
                return self._with_offer(achievement("It", win, tricks), win, tricks)
        if told := self._cost(move, other) or _abandonment(move.line):
            return told
        if offer := declined_offer(self._inquiry, move.line):
            return [*self._purposes("It", move, other, 1), *refusal(offer, tricks_of(self._inquiry, offer))]
        if versus:
            return self._likeness(move, versus)
        lead = move.advantage(other)
        if lead and (move.line.is_forcing(0) or not self._danger.threat):
            return demonstration("It", self._purposes("It", move, other, 1), lead, self._tricks(lead, 0))
        told = self._purposes("It", move, other, 2)
        if other and self._analysis.is_only_good_move and not move.line.takes(0) and len(told) < 2:
            loss = other.punished(move)
            if loss and (loss.kind == "mate" or not loss.is_far):
                return told + punishment(f"By contrast, {other.name}", loss, [])
        chosen = weightiest(self._remarks(move, other), 2)
        is_all_forced = [remark.topic for remark in chosen] == ["evasion"]  # Every legal move gets out of check.
        return [] if is_all_forced else told

    def _likeness(self, move: Choice, versus: Choice) -> list[str]:
        """What sets a move apart from the one that the user named, after a threat that both of them meet."""
        own = self._distinct(move, versus)
        shared = [r for r in self._remarks(move, versus) if r not in own and (r.topic == "parry" or not own)]
        told = sentences(f"Like {versus.name}, it", [remark.text for remark in weightiest(shared, 1)])
        subject = f"Unlike {versus.name}, it" if told else "It"
        return told + sentences(subject, [remark.text for remark in weightiest(own, 2 - len(told))])

    def _cost(self, move: Choice, other: Choice | None) -> list[str]:
        """What a move loses although it is no fault: it is a sacrifice, or there is nothing better."""
        line, loss, side = move.line, move.loss, side_name(move.line.side)
        if loss and loss.kind == "mate":
            return [f"{side_name(not line.side)} still mates with {loss.words}."]
        if not loss or loss.kind != "material" or loss.plies > (5 if loss.size > 1 else 1):
            return []
        is_offered = loss.plies <= 2 and profit(loss.line.boards[0], loss.line.moves[0]) >= loss.size
        is_felt = move.value <= balance(line.boards[0], line.side) - loss.size / 2
        if is_offered and not is_felt and move.value >= -_LEVEL and (line.is_taken(0) or loss.size > 1):
            if (lead := move.advantage(other)) and (tricks := self._tricks(lead, 0)):
                return demonstration("It", [], lead, tricks)
            purpose = [] if line.takes(0) else self._purposes("It", move, other, 1)
            result = "still stands better" if move.value > _LEVEL else "has enough for it"
            return [*purpose, f"{side} sacrifices {loss.spoils}, and {result} after {loss.words}."]
        if loss.size == 1 or not (is_offered or (is_felt and loss.size > 2 and not loss.is_far)):
            return []
        is_avoidable = other and other.material > move.material and other.value > move.value
        return punishment("It" if is_avoidable else "It still", loss, self._tricks(loss, 1))

    def _fault(self, move: Choice, better: Choice) -> list[str]:
        told, subject = list[str](), f"Instead, {better.name}"
        if move.line.boards[1].is_stalemate():
            return [f"It is stalemate: {side_name(not move.line.side)} has no legal move, so the game is drawn."]
        mate = decisive_mate(move.option, better.option) or 0
        loss = move.punished(better)
        if loss and loss.kind == "material" and better.material >= 3 * loss.size:
            loss = None  # What was not taken counts for far more.
        if loss:
            told = self._refutation(move, better, loss, counts=mate >= 0)
        win, taken = better.earned(move), 0 if move.line.is_taken(0) else move.line.takes(0)
        if win and (win.kind != "material" or (win.size > 0 and better.material > max(move.material, taken))):
            if mate != 1:  # The verdict has said all of that.
                told += achievement(subject, win, tricks_of(self._inquiry, win), counts=mate <= 0)[: 2 - bool(told)]
            return told
        if loss:  # Only what the better move does about it is of interest, and the verdict says who avoids a mate.
            urgent = [r for r in self._distinct(better, move) if r.topic in ("parry", "capture", "evasion", "block")]
            urgent = [] if loss.kind == "mate" or better.material < -1 else urgent
            return told + sentences(subject, [remark.text for remark in weightiest(urgent, 1)])
        if better.line.is_recapture and better.material > max(0, move.material) and not move.line.is_recapture:
            return self._purposes(subject, better, move, 1)
        told = self._concessions("It", move, better)
        lead = better.advantage(move)
        instead = self._purposes(subject, better, move, 1 if told or lead else 2, are_distinct=True)
        return told + (demonstration(subject, instead, lead, []) if lead else instead)

    def _refutation(self, move: Choice, better: Choice, loss: Outcome, *, counts: bool) -> list[str]:
        threat, tricks = self._danger.threat, self._tricks(loss, 1)
        is_old = threat and threat.line.moves[0] == loss.line.moves[0]
        subject = "It ignores the threat, and" if is_old else "It"
        told = punishment(subject, loss, tricks, counts=counts)
        told = self._with_offer(told, loss, tricks)[:2]
        if len(told) == 1 and loss.kind == "material" and loss.size == 1 and better.value - move.value > 2:
            if min(better.value, 0.5) - move.value > _STEEP and loss.plies < 4 < len(loss.line):
                return [f"{subject} loses a pawn, and worse follows: {loss.line.words(5)}."]
            told += sentences("It also", [remark.text for remark in weightiest(drawbacks(move.line, better.line), 1)])
        return told

    def _contrast(self, move: Choice, rival: Choice) -> list[str]:
        """What the move that the user named does differently."""
        subject, rival = f"By contrast, {rival.name}", rival.looked_into(move)
        if rival.line.boards[1].is_stalemate():
            return [f"{subject} is stalemate."]
        if loss := rival.punished(move):
            return punishment(subject, loss, tricks_of(self._inquiry, loss))
        win = rival.earned(move) if rival.value > move.value - 0.5 else None
        if win and (win.kind != "material" or rival.material != move.material):
            return achievement(subject, win, tricks_of(self._inquiry, win))[:1]
        told = self._concessions(subject, rival, move) if rival.value < move.value - 0.5 else []
        return told or self._purposes(subject, rival, move, 1, are_distinct=True)

    def _with_offer(self, told: list[str], outcome: Outcome, tricks: list[Trick]) -> list[str]:
        """Adds why a piece is not taken, where the main line does not show it."""
        if (
            outcome.kind != "material"
            or outcome.plies > 7
            or not (offer := declined_offer(self._inquiry, outcome.line))
        ):
            return told
        named = {trick.shape.name for trick in tricks}
        news = [trick for trick in tricks_of(self._inquiry, offer) if trick.shape.name not in named]
        return told + refusal(offer, news if len(told) == 1 else [])

    @cached_property
    def _danger(self) -> FreeMove:
        """What the opponent threatened before the move."""
        found = FreeMove(self._inquiry, self._inquiry.board, -pawns(self._analysis.best))
        if found.threat:
            self.threats = [chess.square_name(found.threat.line.moves[0].to_square)]
        return found

    def _purposes(
        self, subject: str, choice: Choice, rival: Choice | None, count: int, *, are_distinct: bool = False
    ) -> list[str]:
        remarks = self._distinct(choice, rival) if rival and are_distinct else self._remarks(choice, rival)
        return sentences(subject, [remark.text for remark in weightiest(remarks, count)])

    def _distinct(self, choice: Choice, rival: Choice) -> list[Remark]:
        """Without what the rival does too, and what is too slight to tell two moves apart."""
        shared = self._remarks(rival, choice)
        texts = {remark.text for remark in shared} | {f"prepares {advance_words(rival.line.moves[0])}"}
        is_safe = any(remark.topic == "parry" for remark in shared)
        remarks = [r for r in self._remarks(choice, rival) if r.text not in texts and r.weight > _SLIGHT]
        common = {"development"} & {remark.topic for remark in shared} | ({"parry", "defence"} if is_safe else set())
        return [remark for remark in remarks if remark.topic not in common]

    def _find_remarks(self, choice: Choice, rival: Choice | None) -> list[Remark]:
        line, remarks = choice.line, list[Remark]()
        plans = [rival.line.answer()] if rival and len(rival.line) > 1 else []
        if not line.is_recapture:
            remarks += threat_met(line, self._danger) if not choice.loss or choice.loss.kind != "mate" else ()
            plans += filter(None, [self._danger.line])
        remarks += [*self._threats(line), *purposes(line, rival.line if rival else None, plans)]
        return [*remarks, *follow_up(line)] if all(remark.weight < _TELLING for remark in remarks) else remarks

    def _threats(self, line: Line) -> list[Remark]:
        """None for a move that starts an exchange: a free move would only keep what it took."""
        if line.takes(0) and (line.is_taken(0) or profit(line.boards[0], line.moves[0]) < line.takes(0)):
            return []
        return list(threat_made(line, FreeMove(self._inquiry, line.boards[1], line.value)))

    def _concessions(self, subject: str, choice: Choice, better: Choice) -> list[str]:
        """What a move allows, short of material. A recapture punishes nothing."""
        remarks, answer = list(drawbacks(choice.line, better.line)), choice.line.answer()
        is_exchange = answer.takes(0) and (answer.is_recapture or profit(answer.boards[0], answer.moves[0]) <= 0)
        if answer.moves and not is_exchange and not answer.boards[0].is_check():
            least = _URGENT if answer.moves[0] in better.line.moves[1:2] else _TELLING
            deeds = [deed for deed in (*purposes(answer, None), *self._threats(answer)) if deed.weight >= least]
            deeds = [d for d in deeds if d.topic in ("threat", "capture", "check", "post") and " after " not in d.text]
            for deed in weightiest([d for d in deeds if d.topic == "capture" or d.weight > _GRAVE] or deeds, 1):
                remarks.append(Remark(deed.weight - 1, "reply", f"allows {answer.words()}, which {deed.text}"))
        fall = min(better.value, 0.5) - choice.value
        if len(answer) > 2 and fall > (_STEEP if answer.is_recapture else WIDE_GAP):
            # After a steep fall, a weak pawn would pass for the reason.
            verb = "leads to" if answer.is_recapture else "runs into"
            shown = answer.words(5 if len(answer) > 6 else 3)
            remarks.append(Remark(_GRAVE if fall > _STEEP else _TELLING, "reply", f"{verb} {shown}"))
        return sentences(subject, [remark.text for remark in weightiest(remarks, 1)])

    def _tricks(self, outcome: Outcome, first_ply: int) -> list[Trick]:
        """Those of the move's own line, which pictures may then draw."""
        tricks = tricks_of(self._inquiry, outcome)
        for ply, shape, _ in tricks:
            name, points, text = shape.as_motif()
            move = outcome.line.names[ply]
            self.motifs.append(Tactic(name=name, points=list(points), text=text, move=move, ply=ply + first_ply))
        return tricks


def _abandonment(line: Line) -> list[str]:
    """Beside a queen or a rook that the reply wins, any small purpose would mislead."""
    for ply in (1, 3) if line.checks(1) else (1,):
        if line.takes(ply) >= 5 and line.gained(ply) + 4 <= profit(line.boards[ply], line.moves[ply]):
            return [f"It gives up {man(line.boards[ply], line.moves[ply].to_square)}: {line.words(3, 1)}."]
    return []
