"""What a move rests on, in a player's words. Each sentence states only what the record's checks have confirmed."""

import re
from collections.abc import Iterator, Sequence

from adapters.games.game import game_named
from engine_proxy.render.selection import notable_things
from explain.analysis import FAULTS
from explain.evidence import Check
from explain.explanation import SKIPPED, Explanation
from explain.position import opponent

_LEADERS = 3


def moves_named(explanation: Explanation, *moves: str, start: int = 0) -> str:
    """Played in turn from the explained position."""
    return game_named(explanation.game).look.line(explanation.position, moves, start)


def caveats(explanation: Explanation) -> Iterator[str]:
    """What a reader must know before trusting the map."""
    assessment, move = explanation.assessment, moves_named(explanation, explanation.move)
    verdicts, is_fault = assessment.get("verdicts", ()), assessment.get("grade") in FAULTS
    if "disliked" in verdicts and not is_fault:
        yield f"At first sight the agent dislikes {move}, so the map may miss its reason."
    if skipped := sum(reason == SKIPPED for reason in explanation.untested.values()):
        yield f"This is a quick map, which leaves {skipped} unlikely points untested."
    # Where the verdict or the coach has found something at stake, a pale map has only missed it.
    has_point = (
        is_fault
        or {"forced", "only"} & set(verdicts)
        or any(map(assessment.get, ("stakes", "threats", "motifs", "mate_in")))
    )
    if "flat" in verdicts and explanation.complete and not has_point and not skipped:
        others = moves_named(explanation, explanation.versus) if explanation.versus else "other good moves"
        yield f"No point matters much to the choice between {move} and {others}."


def grounds(explanation: Explanation) -> Iterator[str]:
    """Unless the coach has already named the man."""
    named = set(re.findall(r" on (\w+)", " ".join(explanation.assessment.get("story", ()))))
    for point, evidence in explanation.evidence.items():
        if "check" in evidence and point not in named:
            yield ground(explanation, evidence["check"])


def ground(explanation: Explanation, check: Check) -> str:
    def named(moves: Sequence[str], start: int = 0) -> str:
        return game_named(explanation.game).look.line(check["position"], moves, start)

    line, plies, outcome = check["move"]["line"], check["plies"], check["outcome"]
    move, other = named(line[:1]), game_named(explanation.game).side(opponent(check["position"]["to_move"]))
    if outcome == "dropped":
        return f"{check['condition']}, the agent would choose {named(check['rival']['line'][:1])} instead."
    if outcome == "chosen":
        return f"{check['condition']}, the agent would choose {move}."
    if check["sequel"]:
        effect = check["sequel"]
    elif outcome in ("mended", "eased"):
        effect = f"{move} would {'be playable' if outcome == 'mended' else 'cost much less'}"
    elif plies == 2:
        reply = named(line[:2], 1)
        effect = f"{move} would fail to {reply}" if outcome == "fails" else f"{other} could answer {move} with {reply}"
    elif plies:
        effect = f"{other} would have a defence in {named(line[:plies])}"
    else:
        effect = f"{move} would {'be a mistake' if outcome == 'fails' else 'lose its point'}"
    text = check["text"]
    return f"{text[0].upper()}{text[1:]}: without {'them' if check['points'][1:] else 'it'}, {effect}."


def leaders(explanation: Explanation) -> Iterator[str]:
    """For a map that comes with no verdict: what it shows, and no more."""
    contents = {point: content for row in explanation.rows() for point, content in row}
    for motif in explanation.assessment.get("motifs", [])[:1]:
        if motif["ply"] == 0:
            yield f"{moves_named(explanation, explanation.move)} {motif['text']}."
    points = [thing[0] for thing in notable_things(explanation)]
    if men := [point for point in points if contents[point] != "."]:
        yield f"Of the occupied points, these score highest: {', '.join(men[:_LEADERS])}."
    if empty := [point for point in points if contents[point] == "."]:
        yield f"Of the empty points, these score highest: {', '.join(empty[:_LEADERS])}."
