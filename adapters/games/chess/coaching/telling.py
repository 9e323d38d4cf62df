"""An outcome and its tactics, as sentences."""

from collections.abc import Sequence
from itertools import groupby

from adapters.games.chess.coaching.outcome import Outcome
from adapters.games.chess.coaching.tactics import Trick
from adapters.games.chess.material import man, victim
from adapters.games.chess.validity import side_name
from adapters.games.wording import listed

_DRAWS = {
    "perpetual check": "perpetual check",
    "stalemate": "stalemate",
    "dead draw": "leaving too little material to mate",
}


def achievement(subject: str, outcome: Outcome, tricks: Sequence[Trick], *, counts: bool = True) -> list[str]:
    """What the line's first move brings its side. `counts` is false if the verdict has given the length of a mate."""
    shown = f": {outcome.words}" * (outcome.plies > 1)
    if outcome.kind in _DRAWS:
        return [f"{subject} draws by {_DRAWS[outcome.kind]}{shown}."]
    if outcome.kind == "mate":
        pattern, tricks = _pattern(tricks)
        count = f" in {outcome.size}" * counts
        if outcome.size == 1:
            how = listed([trick.shape.text for trick in tricks])
            return [f"{subject} is mate{count}{pattern}{how and ': it '}{how}."]
        return [f"{subject} forces mate{count}{pattern}{shown}.", *_how(outcome, tricks)]
    lead = [trick for trick in tricks if trick.ply == 0 and trick.shape.name != "promotion"][:1]
    deeds = [trick.shape.text for trick in lead]
    is_all = (
        lead and lead[0].shape.name == "hanging piece" and outcome.line.takes(0) >= outcome.line.gained(outcome.plies)
    )
    if not is_all or outcome.promotes or outcome.counts_past:
        deeds.append(_result(outcome, tricks))
    elif outcome.plies > 3 and len(tricks) == 1:
        shown = ""  # The trades that follow change nothing.
    joint = ", and " if any(mark in text for text in deeds for mark in (" and ", ",")) else " and "
    rest = [
        trick for trick in tricks if trick not in lead and not (trick.shape.name == "promotion" and outcome.promotes)
    ]
    return [f"{subject} {joint.join(deeds)}{shown}.", *_how(outcome, rest)]


def punishment(subject: str, outcome: Outcome, tricks: Sequence[Trick], *, counts: bool = True) -> list[str]:
    """What a move allows. The outcome's line starts with the reply."""
    line, opponent = outcome.line, side_name(outcome.line.side)
    if outcome.kind in _DRAWS:
        return [f"{subject} lets {opponent} draw by {_DRAWS[outcome.kind]}: {outcome.words}."]
    if outcome.kind == "mate":
        pattern, tricks = _pattern(tricks)
        count = f" in {outcome.size}" * counts
        return [f"{subject} lets {opponent} mate{count} with {outcome.words}{pattern}.", *_how(outcome, tricks)]
    if outcome.kind == "attack":
        return [f"{subject} gives {opponent} a strong attack on the king: {outcome.words}.", *_how(outcome, tricks)]
    if outcome.promotes:
        rest = [trick for trick in tricks if trick.shape.name != "promotion"]
        return [f"{subject} lets {opponent} promote a pawn: {outcome.words}.", *_how(outcome, rest)]
    is_hanging = outcome.plies == 1 and tricks and tricks[0].shape.name == "hanging piece" and not outcome.takes_back
    if is_hanging and not line.boards[0].is_pinned(not line.side, line.moves[0].to_square):
        return [f"{subject} leaves {man(line.boards[0], line.moves[0].to_square)} hanging: {outcome.words} wins it."]
    return [f"{subject} loses {outcome.spoils} to {outcome.words}.", *_how(outcome, _without_hanging(tricks))]


def demonstration(subject: str, purpose: list[str], outcome: Outcome, tricks: Sequence[Trick]) -> list[str]:
    """A purpose alone would pass for the whole reason of a much stronger move, so its line is shown."""
    first = purpose[0].removesuffix(".") if purpose else f"{subject} keeps the upper hand"
    return [f"{first}: {outcome.words}.", *_how(outcome, _without_hanging(tricks))]


def refusal(outcome: Outcome, tricks: Sequence[Trick]) -> list[str]:
    """Why a piece that is on offer is not taken. The outcome's line starts with the move that offers it."""
    line, (pattern, tricks) = outcome.line, _pattern(_without_hanging(tricks))
    tricks = [trick for trick in tricks if trick.shape.name != "promotion" or not outcome.promotes]
    result = "mates" if outcome.kind == "mate" else "promotes a pawn" if outcome.promotes else f"wins {outcome.spoils}"
    taking = f"If {side_name(not line.side)} takes {man(line.boards[1], line.moves[1].to_square)}"
    return [f"{taking}, {side_name(line.side)} {result}: {outcome.words_from(1)}{pattern}.", *_how(outcome, tricks)]


def _result(outcome: Outcome, tricks: Sequence[Trick]) -> str:
    line, spoils = outcome.line, outcome.spoils
    if (ply := line.promotion(outcome.plies)) is not None:
        own = [trick.shape.text for trick in tricks if trick.shape.name == "promotion" and ply == 0]
        promotion = own[0] if own else "promotes the pawn" if ply == 0 else "leads to a pawn's promotion"
        is_more = spoils and " for " not in spoils and "pawn" not in spoils and line.gained(outcome.plies) > 0
        return f"wins {spoils} and {promotion}" if is_more and line.takes(0) else promotion
    if outcome.kind == "attack":
        return "opens a strong attack on the king"
    if outcome.size <= 0:
        return "gets the material back"
    if outcome.counts_past:
        return f"wins {spoils}, counting the captures just before"
    if outcome.plies == 1 and (taken := victim(line.boards[0], line.moves[0])) is not None:
        spoils = man(line.boards[0], taken)
    return (
        f"wins {'back ' * (line.likely_debt >= outcome.size > line.likely_debt - 2 and not outcome.takes_back)}{spoils}"
    )


def _without_hanging(tricks: Sequence[Trick]) -> list[Trick]:
    return [trick for trick in tricks if trick.shape.name != "hanging piece"]


def _pattern(tricks: Sequence[Trick]) -> tuple[str, Sequence[Trick]]:
    """Such as ", a back-rank mate", and the other tricks."""
    if tricks and tricks[-1].shape.name.endswith(" mate"):
        return f", a {tricks[-1].shape.name}", tricks[:-1]
    return "", tricks


def _how(outcome: Outcome, tricks: Sequence[Trick]) -> list[str]:
    """Such as "13.Nf7+ forks the king and the queen on d8", with a clause for each move."""
    clauses = [
        f"{outcome.line.words(1, ply)} {listed([trick.shape.text for trick in group])}"
        for ply, group in groupby(tricks, lambda trick: trick.ply)
    ]
    return [f"{'; '.join(clauses)}."] if clauses else []
