"""The stories that compare two moves: a fault with the better move, and a move with the one that the user named."""

from collections.abc import Iterator

from adapters.games.go.deeds import FATES, deeds
from adapters.games.go.gains import futility, needless
from adapters.games.go.motifs import TRAPS
from adapters.games.go.outlook import Choice
from adapters.games.go.shapes import GESTURES
from adapters.games.go.story import Story
from adapters.games.go.swing import SAME_FIGHT, SURE, Swing
from adapters.games.go.words import Deed, place_of
from explain.analysis import Option

_CLEAR_GAP = 2
"""In points. Two moves are counted only if the counts agree with the verdict."""


def fault(story: Story, better: Option) -> Iterator[str]:
    """What the move lets the opponent do, and what the better one does."""
    position, move, after, rival = story.position, story.move, story.after, story.first_move(better)
    story.compared_with, skipped = position.play(rival), position.skipped()
    story.outlook.look([after, story.compared_with, skipped, after.skipped(), *story.line[2:3]])
    is_apart = _are_apart(story, rival)
    is_forcing = is_apart and story.is_answered_in(story.surroundings(None))
    choices = [Choice(position, move, skipped, move), Choice(position, rival, after, rival, not is_forcing)]
    if is_apart:
        choices.append(Choice(position, rival, after, move, tries_answers=False))
    own, missed, *harmed = story.outlook.read_swings(choices)
    (other,) = story.outlook.swings([Choice(position, rival, skipped, rival)])

    losses = [swing for swing in (missed, *harmed) if swing and swing.forfeits]
    losses = [swing for swing in losses if swing.answer is not None or swing.forfeits[0].lost <= -SURE]
    for swing in losses:
        story.settle(swing.forfeits, for_mover=False)
    loss = max(losses, key=lambda swing: len(swing.forfeits[0].group.points), default=None)
    counts = bool(is_apart and not is_forcing and own and other and own.points + _CLEAR_GAP < other.points)
    story.deeds = _own_deeds(story, own, loss, counts)
    if own and any(deed.name in (*FATES, *TRAPS) for deed in story.deeds):
        story.settle(own.stakes, for_mover=True)

    done = story.say(*story.deeds)
    allowed = _forfeit(story, loss) if loss else _punishment(story, better, missed)
    if done and allowed and ("but" in done.split() or "although" in done.split()):
        yield from (f"It {done}.", f"{'' if allowed.startswith(story.opponent) else 'It '}{allowed}.")
    elif done or allowed:
        yield f"It {done}, but {allowed}." if done and allowed else f"It {done or allowed}."
    if ladder := story.ladder():
        yield f"It {story.say(ladder)}."
    if rival == position.terms.grid.size:
        return
    found, name = _better_deeds(story, rival, missed, other, counts), story.name(rival)
    if not is_apart or loss:
        if found:
            yield f"{name}, the better move, {story.say(*found)}."
    elif found:
        is_bigger = all(deed.name in (*GESTURES, "territory", "corner", "empty corner") for deed in found)
        yield f"{name} is {'bigger' if is_bigger else 'more urgent'}: it {story.say(*found)}."
    elif (where := place_of(position.terms.grid, rival)) != place_of(position.terms.grid, move):
        yield f"The play {where}, at {name}, comes first."


def comparison(story: Story, versus: Option) -> Iterator[str]:
    """What each of two moves does that the other does not."""
    position, move, rival = story.position, story.move, story.first_move(versus)
    story.compared_with = position.play(rival)
    choices = [
        Choice(position, move, story.compared_with, move),
        Choice(position, rival, story.after, rival),
    ]
    own, other = story.outlook.read_swings(choices)
    story.settle(own.stakes if own else (), for_mover=True)
    story.settle(other.forfeits if other else (), for_mover=False)
    ours, theirs = deeds(position, move, own, counts=True), deeds(position, rival, other, counts=True)
    story.deeds, theirs = _unlike(ours, theirs), _unlike(theirs, ours)
    if story.deeds:
        yield f"Unlike {_called(story, rival)}, it {story.say(*story.deeds)}."
    if theirs:
        yield f"Instead, {_called(story, rival)} {story.say(*theirs)}."


def _called(story: Story, move: int) -> str:
    return "passing" if move == story.position.terms.grid.size else story.name(move)


def _unlike(found: list[Deed], others: list[Deed]) -> list[Deed]:
    def meaning(deed: Deed) -> object:
        return deed.text, [set(group.points) for group in deed.groups]

    return [deed for deed in found if meaning(deed) not in map(meaning, others)]


def _are_apart(story: Story, rival: int) -> bool:
    grid = story.position.terms.grid
    return rival == grid.size or bool(grid.distances([story.move])[rival] > SAME_FIGHT)


def _own_deeds(story: Story, own: Swing | None, loss: Swing | None, counts: bool) -> list[Deed]:
    """One thing at most, and none that the reply undoes."""
    found = [needless(deed, own) if own else deed for deed in deeds(story.position, story.move, own, counts=counts)]
    if loss:
        lost = Deed("", "", tuple(shift.group for shift in loss.forfeits))
        certain = ("capture", "ko", "broken ladder", "failed escape")
        return [deed for deed in found if deed.name in certain or (deed.name in FATES and not deed.concerns(lost))][:1]
    found.sort(key=lambda deed: (deed.name not in (*FATES, *TRAPS), deed.name in GESTURES))
    return found[:1] or list(filter(None, [futility(own, is_fault=True) if own else None]))


def _forfeit(story: Story, loss: Swing) -> str:
    shift, answer = loss.forfeits[0], loss.answer
    means = "" if answer is None else f" with {story.name(answer)}"
    story.threats += [] if answer is None else [answer]
    if shift.lost > -SURE:
        text = "leaves {} in danger of dying" if loss.is_own(shift) else "gives {} a good chance to live"
        text += f" after {story.name(answer)}" if answer is not None else ""
    elif not loss.is_own(shift):
        text = f"lets {story.opponent} save {{}}{means}" if means else "lets {} live"
    elif answer is None:
        text = "leaves {} to die"
    else:
        is_taken = not story.after.play(answer).stones[shift.group.points[0]]
        text = f"lets {story.opponent} {'capture' if is_taken else 'kill'} {{}}{means}"
    return story.say(Deed("kill", text, (shift.group,)))


def _punishment(story: Story, better: Option, missed: Swing | None) -> str | None:
    """The reply, if the better move would not have allowed it."""
    after, reply = story.after, story.reply
    if reply is None or reply == after.terms.grid.size or story.name(reply) in better.line[1:2]:
        return None
    if story.name(reply) == better.line[0]:
        story.threats.append(reply)
        return f"leaves {story.name(reply)} to {story.opponent}"
    is_local = story.is_answered_in(story.surroundings(None))
    if not is_local and not (missed and story.is_answered_in(missed.surroundings)):
        return None
    (swing,) = story.outlook.swings([Choice(after, reply, after.skipped(), reply)])
    # What the reply decides about life and death, it might decide after the better move too.
    found = [deed for deed in deeds(after, reply, swing) if deed.name not in FATES]
    telling = [deed for deed in found if deed.name not in (*GESTURES, "territory")]
    if is_local and story.deeds:
        answer = f"{story.opponent} can answer at {story.name(reply)}"
        return f"{answer}, which {story.say(telling[0])}" if telling else answer
    if not found:
        return None
    return f"lets {story.opponent} play {story.name(reply)}, which {story.say(*(telling[:1] or found))}"


def _better_deeds(story: Story, rival: int, missed: Swing | None, other: Swing | None, counts: bool) -> list[Deed]:
    found = deeds(story.position, rival, missed)
    if not (missed and missed.stakes) and (_are_apart(story, rival) or all(d.name in GESTURES for d in found)):
        found = deeds(story.position, rival, other, counts=counts)
    return _unlike(found, story.deeds)
