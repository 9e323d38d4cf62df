"""The stories that compare two moves: a fault with the better move, and a move with the one that the user named."""

from collections.abc import Iterator

from adapters.games.go.deeds import FATES, TRAPS, deeds, futility
from adapters.games.go.ladder_reading import shown_ladder
from adapters.games.go.outlook import Choice
from adapters.games.go.story import Story
from adapters.games.go.swing import SAME_FIGHT, SURE, Swing
from adapters.games.go.words import Deed
from explain.analysis import Option


def fault(story: Story, better: Option) -> Iterator[str]:
    """What the move lets the opponent do, and what the better one does."""
    position, move, after, rival = story.position, story.move, story.after, story.first_move(better)
    story.compared_with, skipped = position.play(rival), position.skipped()
    story.outlook.look([after, story.compared_with, skipped, after.skipped(), *story.line[2:3]])
    is_apart = _are_apart(story, rival)
    is_forcing = is_apart and story.is_answered_in(story.surroundings(None))
    choices = [Choice(position, rival, after, rival, story.reply, not is_forcing)]
    if is_apart:
        choices.append(Choice(position, rival, after, move, story.reply, False))
    missed, *harmed = story.outlook.swings(choices)
    own, other = story.outlook.swings([Choice(position, each, skipped, each) for each in (move, rival)], careful=False)

    losses = [swing for swing in (missed, *harmed) if swing and swing.forfeits]
    for swing in losses:
        story.settle(swing.forfeits, for_mover=False)
    loss = max(losses, key=lambda swing: len(swing.forfeits[0].group.points), default=None)
    counts = bool(is_apart and own and other and own.change.sum() + 2 < other.change.sum())
    story.deeds = _own_deeds(story, own, loss, counts)
    if own and any(deed.name in (*FATES, *TRAPS) for deed in story.deeds):
        story.settle((shift for shift in own.stakes if shift.gained >= SURE), for_mover=True)

    done = story.say(*story.deeds)
    allowed = _forfeit(story, loss) if loss else _punishment(story, rival)
    if done or allowed:
        yield f"It {done}, but {allowed}." if done and allowed else f"It {done or allowed}."
    if found := _better_deeds(story, rival, missed, other, counts):
        yield f"Instead, {story.name(rival)} {story.say(*found)}."
    if not any(deed.name in ("ladder", "failed escape") for deed in story.deeds) and (
        ladder := shown_ladder(story.line[:5], story.lesson.explanation.scores)
    ):
        story.deeds.append(ladder)
        yield f"{story.name(move)} {story.say(ladder)}."


def comparison(story: Story, versus: Option) -> Iterator[str]:
    """What each of two moves does that the other does not."""
    position, move, rival = story.position, story.move, story.first_move(versus)
    story.compared_with = position.play(rival)
    choices = [
        Choice(position, move, story.compared_with, move),
        Choice(position, rival, story.after, rival, story.reply),
    ]
    own, other = story.outlook.swings(choices)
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
    found = [deed for deed in deeds(story.position, story.move, own, counts=counts) if "probably" not in deed.text]
    if loss:
        lost = Deed("", "", tuple(shift.group for shift in loss.forfeits))
        certain = ("capture", "ko", "failed escape")
        return [deed for deed in found if deed.name in certain or (deed.name in FATES and not deed.concerns(lost))][:1]
    found.sort(key=lambda deed: deed.name not in (*FATES, *TRAPS) and not (counts and deed.name == "territory"))
    return found[:1] or list(filter(None, [futility(own) if own else None]))


def _forfeit(story: Story, loss: Swing) -> str:
    shift, answer = loss.forfeits[0], loss.answer
    means = "" if answer is None else f" with {story.name(answer)}"
    story.threats += [] if answer is None else [answer]
    if not loss.is_own(shift):
        text = f"lets {story.opponent} save {{}}{means}" if means else "lets {} live"
    elif answer is None:
        text = "leaves {} to die"
    else:
        is_taken = not story.after.play(answer).stones[shift.group.points[0]]
        text = f"lets {story.opponent} {'capture' if is_taken else 'kill'} {{}}{means}"
    return story.say(Deed("kill", text if shift.lost <= -SURE else f"probably {text}", (shift.group,)))


def _punishment(story: Story, rival: int) -> str | None:
    after, reply = story.after, story.reply
    if reply is None or reply == after.terms.grid.size:
        return None
    (swing,) = story.outlook.swings([Choice(after, reply, after.skipped(), reply)], careful=False)
    found = [deed for deed in deeds(after, reply, swing) if "probably" not in deed.text]
    if reply == rival:
        return f"leaves {story.name(reply)} to {story.opponent}"
    if story.is_answered_in(story.surroundings(None)):
        opening = f"{story.opponent} answers at {story.name(reply)}"
        opening = opening if story.deeds else f"is answered at {story.name(reply)}"
        return f"{opening}, which {story.say(*found[:2])}" if found else opening
    return f"lets {story.opponent} play {story.name(reply)}, which {story.say(*found[:2])}" if found else None


def _better_deeds(story: Story, rival: int, missed: Swing | None, other: Swing | None, counts: bool) -> list[Deed]:
    if rival == story.position.terms.grid.size:
        return []
    found = deeds(story.position, rival, missed)
    if not (missed and missed.stakes) and (_are_apart(story, rival) or not found):
        found = deeds(story.position, rival, other, counts=counts)
    return _unlike(found, story.deeds)
