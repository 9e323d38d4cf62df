"""An outcome and its tactics, as sentences."""

from collections.abc import Sequence

from adapters.games.chess.coaching.outcome import Outcome, clauses
from adapters.games.chess.coaching.tactics import Trick
from adapters.games.chess.material import balance, listed
from adapters.games.chess.validity import side_name

_DRAWS = {
    "perpetual check": "perpetual check",
    "stalemate": "stalemate",
    "dead draw": "leaving too little material to mate",
}


def achievement(subject: str, outcome: Outcome, tricks: Sequence[Trick], *, counts: bool = True) -> list[str]:
    """What the line's first move brings its side. `counts` is false if the verdict has given the length of a mate."""
    line, shown = outcome.line, f": {outcome.words}" * (outcome.plies > 1)
    if outcome.kind in _DRAWS:
        return [f"{subject} draws by {_DRAWS[outcome.kind]}{shown}."]
    if outcome.kind == "mate":
        pattern, tricks = _pattern(tricks)
        count = f" in {outcome.size}" * counts
        if outcome.plies == 1 and line.is_mate:
            how = listed([trick.shape.text for trick in tricks])
            return [f"{subject} is mate{count}{pattern}{how and ': it '}{how}."]
        rest = "" if line.is_mate else " and so on"
        shown = shown if line.is_mate or (outcome.plies > 1 and len(line) > 1) else (rest := "")
        return [f"{subject} forces mate{count}{pattern}{shown}{rest}.", *_how(outcome, tricks)]
    first = [trick for trick in tricks if trick.ply == 0]
    if outcome.plies == 1 and first and first[0].shape.name == "hanging piece" and not outcome.takes_back:
        return [f"{subject} {listed([trick.shape.text for trick in first])}."]
    lead = [trick for trick in first if trick.shape.name != "promotion"][:1]
    deeds = [trick.shape.text for trick in lead]
    promotion = [trick for trick in tricks if trick.shape.name == "promotion" and outcome.promotes]
    result = promotion[0].shape.text if promotion else _result(outcome)
    if promotion and outcome.spoils and " for " not in outcome.spoils and line.gained(outcome.plies) > 9:
        result += f" and wins {outcome.spoils}"
    joint = ", and " if any(mark in text for text in deeds for mark in (" and ", ",")) else " and "
    rest_of_tricks = [trick for trick in tricks if trick not in (*lead, *promotion)]
    return [f"{subject} {joint.join([*deeds, result])}{shown}.", *_how(outcome, rest_of_tricks)]


def punishment(outcome: Outcome, tricks: Sequence[Trick], *, was_threatened: bool, counts: bool) -> list[str]:
    """What a move allows. The outcome's line starts with the reply."""
    line, opponent = outcome.line, side_name(outcome.line.side)
    opening = "It does not stop the threat, and" if was_threatened else "It"
    if outcome.kind in _DRAWS:
        return [f"It lets {opponent} draw by {_DRAWS[outcome.kind]}: {outcome.words}."]
    if outcome.kind == "mate":
        pattern, tricks = _pattern(tricks)
        count, rest = f" in {outcome.size}" * counts, "" if line.is_mate else " and so on"
        opening = "It does not stop the threat: " * was_threatened
        return [f"{opening}{opponent} mates{count} with {outcome.words}{rest}{pattern}.", *_how(outcome, tricks)]
    if outcome.promotes:
        rest_of_tricks = [trick for trick in tricks if trick.shape.name != "promotion"]
        return [f"It lets {opponent} promote a pawn: {outcome.words}.", *_how(outcome, rest_of_tricks)]
    if tricks and tricks[0].shape.name == "hanging piece":
        piece = tricks[0].shape.text.removeprefix("takes the hanging ")
        first = f"It leaves the {piece} hanging, and loses {outcome.spoils} to {outcome.words}."
        if outcome.plies == 1 and not outcome.takes_back:
            first = f"It leaves the {piece} hanging: {outcome.words} takes it for nothing."
        return [first, *_how(outcome, tricks[1:])]
    return [f"{opening} loses {outcome.spoils} to {outcome.words}.", *_how(outcome, tricks)]


def _result(outcome: Outcome) -> str:
    line = outcome.line
    if outcome.promotes:
        return "promotes a pawn"
    if outcome.takes_back:
        return f"comes out of the exchanges winning {outcome.spoils}" if outcome.plies > 1 else f"wins {outcome.spoils}"
    start = line.boards[0]
    is_owed = line.debt >= outcome.size or (not start.halfmove_clock and balance(start, line.side) == -outcome.size)
    return f"wins {'back ' * is_owed}{outcome.spoils}"


def _pattern(tricks: Sequence[Trick]) -> tuple[str, Sequence[Trick]]:
    """Such as ", a back-rank mate", and the other tricks."""
    if tricks and tricks[-1].shape.name.endswith(" mate"):
        return f", a {tricks[-1].shape.name}", tricks[:-1]
    return "", tricks


def _how(outcome: Outcome, tricks: Sequence[Trick]) -> list[str]:
    return [f"{'; '.join(clauses(outcome.line, tricks))}."] if tricks else []
