"""The story of a sound move: what it does, what the opponent would do without it, and what it threatens."""

from collections.abc import Iterator

from adapters.games.go.board import NOWHERE
from adapters.games.go.deeds import FATES, TRAPS, confirmed_tactics, deeds, futility
from adapters.games.go.ladder_reading import shown_ladder
from adapters.games.go.outlook import Choice
from adapters.games.go.shapes import shape
from adapters.games.go.story import Story
from adapters.games.go.swing import LIKELY, NEAR, SAME_FIGHT, SURE, Swing
from adapters.games.go.words import Deed

_WANTED, _EXPECTED = 0.08, 0.35
"""The policy of a move that the opponent could play, and of one that it would."""
_URGENT = 0.25
"""The policy of a follow-up that is a real threat."""
_FORCED = 0.75
"""The share of the policy on the answers to a move that is sente."""
_WORTH_COUNTING = 4
_NOTHING_LEFT = 0.5


def merits(story: Story) -> Iterator[str]:
    position, move, after = story.position, story.move, story.after
    if move == position.terms.grid.size:
        yield from _passing(story)
        return
    story.outlook.look([after, position.skipped(), after.skipped()])
    (swing,) = story.outlook.swings([Choice(position, move, position.skipped(), move)])
    story.deeds = deeds(position, move, swing, counts=True)
    story.settle(swing.stakes if swing else (), for_mover=True)
    if swing and not any(deed.name in (*FATES, "ko") for deed in story.deeds) and (ko := _coming_ko(story, swing)):
        story.deeds = [*story.deeds[:1], ko]
    threat = _threat(story, swing)
    if swing and not story.deeds and not threat:
        story.deeds = list(filter(None, [futility(swing)]))
    ladder = None
    if not any(deed.name == "ladder" for deed in story.deeds):
        ladder = shown_ladder(story.line[:5], story.lesson.explanation.scores)
    is_ko_threat = threat and position.ko != NOWHERE and story.line[3:] and story.line[3].stones[position.ko]
    if story.deeds and not is_ko_threat:
        yield f"It {story.say(*story.deeds)}{_worth(story, swing)}."
    if ladder:
        story.deeds.append(ladder)
        yield f"It {story.say(ladder)}."
    elif not is_ko_threat and (otherwise := _otherwise(story, swing)):
        yield otherwise
    if threat:
        follow_up, threatened = threat
        what = f"a threat for the ko at {story.name(position.ko)}" if is_ko_threat else "sente"
        sequel = f"{story.mover} plays {story.name(follow_up)}, which {story.say(*threatened)}"
        yield f"It is {what}: if {story.opponent} ignores it, {sequel}."


def _passing(story: Story) -> Iterator[str]:
    passed, other = story.lesson.analysis.move, story.lesson.analysis.other
    view = story.outlook.view(story.position.skipped())
    if not (view and other) or other.lead is None or passed.lead is None:
        return
    if view.policy.argmax() == story.move and other.lead - passed.lead < _NOTHING_LEFT:
        yield "Neither side has a move left that gains anything."


def _worth(story: Story, swing: Swing | None) -> str:
    """Of stones that are won or saved."""
    if not swing or not swing.stakes or swing.stakes[0].gained < SURE or story.deeds[-1].name not in (*FATES, *TRAPS):
        return ""
    points = swing.change.sum() - swing.change[story.move]
    return f"; about {points:.0f} points change hands" if points >= _WORTH_COUNTING else ""


def _coming_ko(story: Story, swing: Swing) -> Deed | None:
    """A ko that the main line takes nearby, and on which stones depend."""
    distances = story.position.terms.grid.distances([story.move])
    is_open = any(abs(shift.gained) < SURE for shift in swing.pressures)
    kos = (each.ko for each in story.line[2:5] if each.ko != NOWHERE and distances[each.ko] <= NEAR)
    return next((Deed("ko", f"leads to a ko at {story.name(ko)}") for ko in kos if is_open), None)


def _otherwise(story: Story, swing: Swing | None) -> str | None:
    """What the opponent would do here, had the move been played elsewhere."""
    instead, opponent = story.position.skipped(), story.opponent
    if not (view := story.outlook.view(instead)):
        return None
    answer = swing.answer if swing else next(iter(view.likeliest(story.surroundings(None))), None)
    if answer is None:
        return None
    would, name = "would" if view.policy[answer] >= _EXPECTED else "could", story.name(answer)
    if swing and swing.stakes and (shift := swing.stakes[0]).lost <= -LIKELY:
        story.threats.append(answer)
        if story.deeds[0].name == "capturing race":
            return f"Otherwise {opponent} {would} win the race with {name}."
        is_taken = not instead.play(answer).stones[shift.group.points[0]]
        verb = "save" if not swing.is_own(shift) else "capture" if is_taken else "kill"
        deed = Deed("kill", f"{'' if shift.lost <= -SURE else 'probably '}{verb} {{}} with {name}", (shift.group,))
        return f"Otherwise {opponent} {would} {story.say(deed)}."
    later = story.outlook.view(story.after)
    is_prevented = answer == story.move or (later and later.policy[answer] < view.policy[answer] / 2)
    if view.policy[answer] < _WANTED or not is_prevented:
        return None
    story.threats += [answer] * bool(view.policy[answer] >= _URGENT)
    where = "there first" if answer == story.move else name
    if done := _deed_of_answer(story, answer, swing):
        return f"Otherwise {opponent} {would} play {where}, which {story.say(done)}."
    if instead.terms.grid.distances([story.move])[answer] > SAME_FIGHT or not story.deeds:
        return None
    return (
        f"Otherwise {opponent} {would} {'take this point' if answer == story.move else f'get there first with {name}'}."
    )


def _deed_of_answer(story: Story, answer: int, swing: Swing | None) -> Deed | None:
    instead = story.position.skipped()
    if swing is None:
        return next(iter(deeds(instead, answer, None)), None)
    mirrored = Swing(instead, answer, swing.around, -swing.lost, -swing.gained, -swing.gained)
    pressed = [deed for deed in deeds(instead, answer, mirrored) if deed.name in ("attack", "defence")]
    return next(filter(None, [*confirmed_tactics(instead, answer, mirrored), *pressed, shape(instead, answer)]), None)


def _threat(story: Story, swing: Swing | None) -> tuple[int, list[Deed]] | None:
    """The follow-up and what it does, if the opponent has to answer."""
    again, region = story.after.skipped(), story.surroundings(swing)
    answered, ignored = story.outlook.view(story.after), story.outlook.view(again)
    if not (answered and ignored and story.is_answered_in(region) and answered.share(region) >= _FORCED):
        return None
    follow_up = next(iter(ignored.likeliest(region)), None)
    if follow_up is None or ignored.policy[follow_up] < _URGENT or ignored.share(region) < _FORCED:
        return None
    if swing and any(not swing.is_own(shift) and len(shift.group.points) > 2 for shift in swing.stakes):
        return None  # Stones that are dead need no answer.
    (sequel,) = story.outlook.swings([Choice(again, follow_up, story.after, follow_up)], careful=False)
    found = deeds(again, follow_up, sequel, counts=True)
    # The move has already done the saving, and a guess is no threat.
    found = [deed for deed in found if deed.name not in ("rescue", "defence") and "probably" not in deed.text]
    return (follow_up, found) if found else None
