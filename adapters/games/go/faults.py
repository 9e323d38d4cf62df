"""The story of a fault: what it lets the opponent do, and what the better move does."""

from collections.abc import Iterator

from adapters.games.go.deeds import FATES, deeds
from adapters.games.go.gains import futility, needless
from adapters.games.go.motifs import TRAPS, tactics
from adapters.games.go.outlook import Choice
from adapters.games.go.shapes import GESTURES
from adapters.games.go.story import Story
from adapters.games.go.swing import FEW_STONES, SURE, Swing
from adapters.games.go.words import Deed, place_of, unlike

_CLEAR_GAP = 2
"""In points. By less, one move is not said to be worth more than another."""
_CERTAIN = ("capture", "ko", "broken ladder", "failed escape")
_MILD = (*GESTURES, "territory", "corner", "empty corner")


def fault(story: Story) -> Iterator[str]:
    return _Fault(story).sentences()


class _Fault:
    def __init__(self, story: Story) -> None:
        position, move, after, outlook = story.position, story.move, story.after, story.outlook
        self._story, self._better = story, story.first_move(story.lesson.analysis.best)
        better, skipped, near = self._better, position.skipped(), story.surroundings(None)
        story.compared_with = position.play(better)
        self._is_apart = story.is_pass(better) or not near[better]
        is_forcing = self._is_apart and story.is_answered_in(near)
        outlook.look([position, after, story.compared_with, skipped, after.skipped(), *story.line[2:3]])

        choices = [Choice(position, move, skipped, move), Choice(position, better, after, better, not is_forcing)]
        if self._is_apart:
            choices.append(Choice(position, better, after, move, tries_answers=False))
            choices += [Choice(position, other, after, other) for other in self._local_improvement()]
        self._own, *swings = outlook.read_swings(choices)
        self._missed = swings[0]
        """What the better move gains over this one."""
        (self._alone,) = outlook.swings([Choice(position, better, skipped, better)])
        """And over no move."""
        losses = [swing for swing in swings if swing and self._is_loss(swing)]
        self._loss = max(losses, key=lambda swing: len(swing.forfeits[0].group.points), default=None)
        own, alone = self._own, self._alone
        is_smaller = own and alone and own.points + _CLEAR_GAP < alone.points
        self._counts = bool(self._is_apart and not is_forcing and is_smaller)

    def sentences(self) -> Iterator[str]:
        story, loss = self._story, self._loss
        story.deeds = self._own_deeds()
        story.settle(loss.forfeits if loss else (), for_mover=False)
        if self._own and any(deed.name in (*FATES, *TRAPS) for deed in story.deeds):
            story.settle(self._own.stakes, for_mover=True)
        done = story.say(*story.deeds)
        allowed = self._forfeit(loss) if loss else self._punishment()
        if done and allowed and {"but", "although"} & set(done.split()):
            yield from (f"It {done}.", f"{'' if allowed.startswith(story.opponent) else 'It '}{allowed}.")
        elif done or allowed:
            yield f"It {done}, but {allowed}." if done and allowed else f"It {done or allowed}."
        if ladder := story.ladder():
            yield f"It {story.say(ladder)}."
        if loss and loss.move != self._better:
            yield f"In that fight, {story.name(loss.move)} {story.say(*deeds(story.position, loss.move, loss))}."
        if not story.is_pass(self._better):
            yield from self._better_move()

    def _local_improvement(self) -> list[int]:
        """The agent's favourite in the same fight, where the better move leaves that fight."""
        story = self._story
        view = story.outlook.view(story.position)
        return [move for move in (view.likeliest(story.surroundings(None)) if view else ()) if move != story.move]

    def _is_loss(self, swing: Swing) -> bool:
        if not swing.forfeits:
            return False
        worst = swing.forfeits[0]
        if swing.move == self._better:
            return swing.answer is not None or worst.lost <= -SURE
        is_group = len(worst.group.points) >= FEW_STONES
        return is_group and worst.lost <= -SURE and bool(swing.stakes) and (swing.lead or 0) >= _CLEAR_GAP

    def _own_deeds(self) -> list[Deed]:
        """One thing at most, and none that the reply undoes."""
        story, own = self._story, self._own
        found = deeds(story.position, story.move, own, counts=self._counts)
        found = [needless(deed, own) if own else deed for deed in found]
        if self._loss:
            lost = Deed("", "", tuple(shift.group for shift in self._loss.forfeits))
            kept = [deed for deed in found if deed.name in FATES and deed.is_sure and not deed.concerns(lost)]
            return [deed for deed in found if deed.name in _CERTAIN or deed in kept][:1]
        decided = Deed("", "", tuple(shift.group for shift in self._missed.stakes) if self._missed else ())
        found = [deed for deed in found if deed.name not in ("attack", "defence") or not deed.concerns(decided)]
        found.sort(key=lambda deed: (deed.name not in (*FATES, *TRAPS), deed.name in GESTURES))
        if own and all(deed.name in GESTURES for deed in found) and (nothing := futility(own, is_fault=True)):
            return [nothing]
        return found[:1]

    def _forfeit(self, loss: Swing) -> str:
        story, shift = self._story, loss.forfeits[0]
        seen = story.outlook.owned(story.after, story.position.mover)
        is_over = seen is not None and seen[list(shift.group.points)].mean() <= -SURE and loss.answer != story.reply
        if is_over or loss.answer is None:
            text = "leaves {} to die" if loss.is_own(shift) else "lets {} live"
            return story.say(Deed("kill", text, (shift.group,)))
        story.threats.append(loss.answer)
        name, is_taken = story.name(loss.answer), not story.after.play(loss.answer).stones[shift.group.points[0]]
        if shift.lost > -SURE and not is_taken:
            text = "leaves {} in danger of dying" if loss.is_own(shift) else "gives {} a good chance to live"
            return story.say(Deed("kill", f"{text} after {name}", (shift.group,)))
        verb = "save" if not loss.is_own(shift) else "capture" if is_taken else "kill"
        return story.say(Deed("kill", f"lets {story.opponent} {verb} {{}} with {name}", (shift.group,)))

    def _punishment(self) -> str | None:
        """The reply, if the better move would not have allowed it."""
        story = self._story
        after, reply = story.after, story.reply
        if reply is None or story.is_pass(reply) or story.name(reply) in story.lesson.analysis.best.line[1:2]:
            return None
        name, is_local = story.name(reply), story.is_answered_in(story.surroundings(None))
        if not is_local and not (self._missed and story.is_answered_in(self._missed.surroundings)):
            return None
        (swing,) = story.outlook.swings([Choice(after, reply, after.skipped(), reply)])
        # What the reply decides about life and death, it might decide after the better move too.
        found = [deed for deed in deeds(after, reply, swing) if deed.name not in FATES]
        telling = [deed for deed in found if deed.name not in _MILD][:1]
        if reply == self._better and not (telling and is_local):
            return f"leaves {name} to {story.opponent}"
        if is_local and story.deeds:
            return f"{story.opponent} can answer at {name}" + (f", which {story.say(*telling)}" if telling else "")
        return f"lets {story.opponent} play {name}, which {story.say(*(telling or found))}" if found else None

    def _better_move(self) -> Iterator[str]:
        story, better, missed = self._story, self._better, self._missed
        name, grid = story.name(better), story.position.terms.grid
        found = deeds(story.position, better, missed)
        if not (missed and missed.stakes) and (self._is_apart or all(deed.name in GESTURES for deed in found)):
            found = deeds(story.position, better, self._alone, counts=self._counts)
        if not self._is_apart or (missed and self._loss is missed):
            repeated = [deed for deed in found if deed.name == "atari" and not unlike([deed], story.deeds)]
            other_side = [deed._replace(text="puts {} in atari from the other side") for deed in repeated]
            shared = [*story.deeds, *tactics(story.position, story.move)] if not story.is_pass(story.move) else []
            if found := other_side + unlike(found, shared):
                yield f"{name}, the better move, {story.say(*found)}."
        elif found and not unlike(found, story.deeds):
            yield f"{name} does that better."
        elif found:
            is_mild = all(deed.name in _MILD for deed in found)
            yield f"{name} is {'bigger' if is_mild else 'more urgent'}: it {story.say(*found)}."
        elif story.is_pass(story.move) or place_of(grid, better) != place_of(grid, story.move):
            yield f"The play {place_of(grid, better)}, at {name}, comes first."
