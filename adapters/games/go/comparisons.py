"""The story of a move against the one that the user named: what each does that the other does not."""

from collections.abc import Iterator

from adapters.games.go.deeds import deeds
from adapters.games.go.outlook import Choice
from adapters.games.go.story import Story
from adapters.games.go.words import unlike
from explain.analysis import Option


def comparison(story: Story, versus: Option) -> Iterator[str]:
    position, move, rival = story.position, story.move, story.first_move(versus)
    story.compared_with, name = position.play(rival), "passing" if story.is_pass(rival) else story.name(rival)
    choices = [Choice(position, move, story.compared_with, move), Choice(position, rival, story.after, rival)]
    own, other = story.outlook.read_swings(choices)
    ours, theirs = deeds(position, move, own, counts=True), deeds(position, rival, other, counts=True)
    story.deeds, theirs = unlike(ours, theirs), unlike(theirs, ours)
    story.settle(own.stakes if own else (), for_mover=True)
    story.settle(other.forfeits if other else (), for_mover=False)
    if story.deeds:
        yield f"Unlike {name}, it {story.say(*story.deeds)}."
    if theirs:
        yield f"{name}, for its part, {story.say(*theirs)}."
