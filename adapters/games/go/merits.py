"""The story of a sound move: what it does, what the opponent would do without it, and what it threatens."""

from collections.abc import Iterator
from typing import NamedTuple

from adapters.games.go.board import NOWHERE, as_array
from adapters.games.go.deeds import FATES, confirmed_tactics, deeds
from adapters.games.go.gains import futility
from adapters.games.go.motifs import TRAPS, tactics
from adapters.games.go.outlook import Choice
from adapters.games.go.shapes import GESTURES
from adapters.games.go.stones import CODES
from adapters.games.go.story import Story
from adapters.games.go.swing import FEW_STONES, NEAR, SURE, Region, Swing
from adapters.games.go.words import Deed, about_points, place, unlike

_WANTED, _EXPECTED = 0.08, 0.35
"""The policy of a move that the opponent could play, and of one that it would."""
_URGENT = 0.25
"""The policy of a follow-up that is a real threat."""
_FORCED = 0.75
"""The share of the policy on the answers to a move that is sente."""
_WORTH_COUNTING = 4
_AGREEMENT = 0.6
_NOTHING_LEFT = 1.0
_LONG = 100
"""In letters. Such a sentence takes no further clause."""


class _Threat(NamedTuple):
    move: int
    deeds: list[Deed]

    @property
    def only_captures(self) -> bool:
        return self.deeds[0].name == "capture" and not any(deed.name in FATES for deed in self.deeds)


def merits(story: Story) -> Iterator[str]:
    position, move = story.position, story.move
    if story.is_pass(move):
        yield from _passing(story)
        return
    story.outlook.look([story.after, position.skipped(), story.after.skipped()])
    (swing,) = story.outlook.read_swings([Choice(position, move, position.skipped(), move)])
    story.settle(swing.stakes if swing else (), for_mover=True)
    threat = _threat(story, swing)
    if threat and position.ko != NOWHERE and any(each.stones[position.ko] for each in story.line[3:4]):
        story.deeds = [Deed("ko", f"is a threat for the ko at {story.name(position.ko)}")]
        yield f"It {story.say(*story.deeds)}: {_if_ignored(story, threat)}."
        return
    story.deeds = _point(story, swing)
    if threat and story.deeds and story.deeds[0].name == "atari" and threat.only_captures:
        story.deeds[0], threat = story.deeds[0]._replace(text="puts {} in atari with sente"), None
    elif story.deeds and story.deeds[0].name == "broken ladder":
        threat = None
    elif story.deeds and story.deeds[0].name == "failed escape":
        story.deeds[0] = story.deeds[0]._replace(text="is a sacrifice, since {} cannot escape")
    elif swing and not story.deeds and not threat:
        story.deeds = list(filter(None, [futility(swing, is_fault=False) or _forcing(story)]))

    done = story.say(*story.deeds) + _worth(story, swing)
    ladder = story.ladder()
    aside, otherwise = ("", None) if ladder else _otherwise(story, swing)
    if done:
        yield f"It {done}{aside if len(done) < _LONG and ', but' not in done else ''}."
    if ladder:
        yield f"It {story.say(ladder)}."
    if otherwise:
        yield f"{'Otherwise' if done else f'If {story.mover} played elsewhere,'} {story.opponent} {otherwise}."
    if threat:
        yield f"It is sente: {_if_ignored(story, threat)}."


def _point(story: Story, swing: Swing | None) -> list[Deed]:
    found = deeds(story.position, story.move, swing, counts=True)
    if swing is None or any(deed.name == "ko" or (deed.name in FATES and deed.is_sure) for deed in found):
        return found
    distances = story.position.terms.grid.distances([story.move])
    kos = [each.ko for each in story.line[2:5] if each.ko != NOWHERE and distances[each.ko] <= NEAR]
    if kos and any(abs(shift.gained) < SURE for shift in swing.pressures):
        return [*found[:1], Deed("ko", f"leads to a ko at {story.name(kos[0])}")]
    return found


def _forcing(story: Story) -> Deed | None:
    if story.reply is None or not _is_in_contact(story) or not _must_answer(story, story.surroundings(None)):
        return None
    return Deed("sente", f"is a forcing move, which {story.opponent} answers at {story.name(story.reply)}")


def _must_answer(story: Story, region: Region) -> bool:
    view = story.outlook.view(story.after)
    return bool(view and story.is_answered_in(region) and view.share(region) >= _FORCED)


def _if_ignored(story: Story, threat: _Threat) -> str:
    sequel = f"{story.mover} plays {story.name(threat.move)}, which {story.say(*threat.deeds)}"
    return f"if {story.opponent} ignores it, {sequel}"


def _passing(story: Story) -> Iterator[str]:
    passed, other = story.lesson.analysis.move, story.lesson.analysis.other
    view = story.outlook.view(story.position.skipped())
    if not (view and other) or other.lead is None or passed.lead is None:
        return
    if view.policy.argmax() == story.move and other.lead - passed.lead < _NOTHING_LEFT:
        yield "Neither side has a move left that is worth a point."


def _worth(story: Story, swing: Swing | None) -> str:
    """Of stones that are won or saved, if the count before reading agrees with the count after it."""
    if not swing or not swing.stakes or not swing.stakes[0].is_plain or story.deeds[-1].name not in (*FATES, *TRAPS):
        return ""
    points = (swing.gained - swing.lost)[swing.zone].sum()
    if not swing.is_countable or swing.points < max(_WORTH_COUNTING, _AGREEMENT * points):
        return ""
    return f"; {about_points(swing.points)} change hands {place(story.position.terms.grid, swing.change.clip(0))}"


def _otherwise(story: Story, swing: Swing | None) -> tuple[str, str | None]:
    """What the opponent would do here, had the move been played elsewhere: as a clause, or else as a sentence."""
    instead, later = story.position.skipped(), story.outlook.view(story.after)
    if not (later and (view := story.outlook.view(instead))):
        return "", None
    answer = next(iter(view.likeliest(story.surroundings(swing))), None)
    if swing and swing.stakes and swing.answer is not None:
        story.threats.append(swing.answer)
        would = "would" if view.policy[swing.answer] >= _EXPECTED else "could"
        return "", f"{would} {_undoing(story, swing, swing.answer)} with {story.name(swing.answer)}"
    if any(deed.name in ("escape", "empty corner", "futility", "sente") for deed in story.deeds):
        return "", None
    if answer is None or view.policy[answer] < max(_WANTED, 2 * later.policy[answer]):
        return "", None
    story.threats += [answer] * bool(view.policy[answer] >= _URGENT)
    would, name = "would" if view.policy[answer] >= _EXPECTED else "could", story.name(answer)
    if done := _deed_of_answer(story, answer, swing):
        return "", f"{would} play {f'at {name} first' if answer == story.move else name}, which {story.say(done)}"
    if view.policy[answer] < 2 * _WANTED:
        return "", None
    if answer == story.move:
        return f", on a point that {story.opponent} wants too", None
    is_near = instead.terms.grid.distances([story.move])[answer] <= NEAR
    return f", before {story.opponent} can play {name}" if is_near else "", None


def _undoing(story: Story, swing: Swing, answer: int) -> str:
    shift = swing.stakes[0]
    if story.deeds[0].name == "capturing race":
        return "win the race"
    if not story.position.skipped().play(answer).stones[shift.group.points[0]]:
        verb = "capture"
    elif swing.is_own(shift):
        verb = "kill" if shift.lost <= -SURE else "attack"
    else:
        verb = "save" if shift.lost <= -SURE else "defend"
    told = [group for deed in story.deeds for group in deed.groups[:1] if group.overlaps(shift.group)]
    return story.say(Deed("kill", verb + " {}", (max(told, key=lambda group: len(group.points), default=shift.group),)))


def _deed_of_answer(story: Story, answer: int, swing: Swing | None) -> Deed | None:
    instead, mirrored = story.position.skipped(), None
    if swing and swing.answer == answer:
        mirrored = Swing(instead, answer, swing.around, -swing.lost, -swing.gained, swing.glance)
    found = [*confirmed_tactics(instead, answer, mirrored), *deeds(instead, answer, mirrored)]
    found = [deed for deed in found if deed.name not in (*GESTURES, *FATES, "territory", "empty corner")]
    if story.after.legal[answer]:
        found = unlike(found, tactics(story.after, answer))  # The move does not stop those.
    is_new = answer != story.move  # On the same point, pressure on the same stones only mirrors what has been said.
    fresh = (d for d in found if d.name not in ("attack", "defence") or (is_new and any(map(d.concerns, story.deeds))))
    return next(fresh, None)


def _threat(story: Story, swing: Swing | None) -> _Threat | None:
    """The follow-up, if the opponent has to answer."""
    again, region = story.after.skipped(), story.surroundings(swing)
    if not (_must_answer(story, region) and (ignored := story.outlook.view(again))):
        return None
    follow_up = next(iter(ignored.likeliest(region)), None)
    if follow_up is None or ignored.policy[follow_up] < _URGENT or ignored.share(region) < _FORCED:
        return None
    if swing and any(not swing.is_own(shift) and len(shift.group.points) >= FEW_STONES for shift in swing.stakes):
        return None  # That they die has been said.
    (sequel,) = story.outlook.swings([Choice(again, follow_up, story.after, follow_up)])
    found = [deed for deed in deeds(again, follow_up, sequel, counts=True) if deed.name not in (*GESTURES, "defence")]
    if swing and any(map(swing.is_own, swing.stakes)):
        found = [deed for deed in found if deed.name != "rescue"]
    if all(deed.name in ("territory", "attack") for deed in found) and not _is_in_contact(story):
        return None  # On a small board, the reply to any move is near it.
    return _Threat(follow_up, found) if found else None


def _is_in_contact(story: Story) -> bool:
    near = story.position.terms.grid.distances([story.move]) < 2
    return bool(near[as_array(story.position.stones) == CODES[story.after.mover]].any())
