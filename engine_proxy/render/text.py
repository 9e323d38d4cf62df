"""An explanation in words, safe for both protocols: no empty line, arrow, brace or double quote."""

import re

from adapters.games.game import game_named
from engine_proxy.render.selection import is_signed, strength
from engine_proxy.render.sentences import caveats, ground, grounds, leaders, moves_named
from engine_proxy.render.verdict import verdict
from explain.evidence import Role
from explain.explanation import NOT_REACHED, Explanation

_CHOSEN_BY = {
    "engine": "the engine's decision",
    "analysis": "the top move of the engine's analysis",
    "evaluator": "the agent's choice",
    "played": "the move played",
    "user": "as asked",
}
_EVALUATED_BY = {
    "network": "the network {name} on {device}",
    "engine": "asking {name}",
    "surrogate": "the surrogate network {name} on {device}, not by the engine that plays",
}
ROLE_NAMES: dict[Role, str] = {
    "for": "speaks for the move",
    "against": "speaks against the move",
    "open": "must stay empty",
    "threat": "an enemy here would need an answer",
    "required": "needed for the move to be legal",
    "line": "part of the main line",
}
_PUBLISHED_NAMES: dict[Role, str] = {
    "for": "taking it off sways the agent",
    "open": "an enemy put here sways the agent",
    "threat": "an enemy that moves here sways the agent",
}
"""Their scores have no sign, or count a change to any move."""
_SIGNS: dict[Role, str] = {"required": "=", "line": "~"}
_LINE_PLIES = 4


def as_text(explanation: Explanation) -> str:
    return "\n".join(text_lines(explanation))


def text_lines(explanation: Explanation) -> list[str]:
    return [*headline(explanation), *reasons(explanation), *_grid(explanation), legend(explanation)]


def headline(explanation: Explanation) -> list[str]:
    """Which move was explained and who evaluated it, with every caveat that a rendering must show."""
    evaluator, mover = explanation.evaluator, game_named(explanation.game).side(explanation.position["to_move"])
    move, name = moves_named(explanation, explanation.move), evaluator.name
    # Only a file has a hash. Nothing is known of where an agent in Python works.
    is_code = evaluator.kind == "network" and "sha256" not in evaluator.settings
    judge = name if is_code else _EVALUATED_BY[evaluator.kind].format(name=name, device=evaluator.device)
    judge = judge.replace("the network small built-in", "the small built-in")
    versus = f" versus {moves_named(explanation, explanation.versus)}" if explanation.versus else ""
    lines = [
        f"Why {mover} {move} ({_CHOSEN_BY[explanation.chosen_by]}){versus}",
        f"Evaluated by {judge}: {explanation.evaluations} evaluations in {explanation.seconds:.2f} s.",
    ]
    if evaluator.notice:
        lines.append(f"Note: {evaluator.notice}.")
    if not explanation.complete:
        missed = sum(reason == NOT_REACHED for reason in explanation.untested.values())
        lines.append(f"Incomplete: the work was stopped with {missed} points not reached.")
    return [plain(line) for line in (*lines, *caveats(explanation))]


def caption(explanation: Explanation) -> list[str]:
    """For a channel that draws only points: the move, and who evaluated it if that is a surrogate or has a notice."""
    evaluator, lines = explanation.evaluator, headline(explanation)
    lines = lines if evaluator.kind == "surrogate" or evaluator.notice else lines[:1]
    return [line for line in lines if not line.startswith("Incomplete")]


def reasons(explanation: Explanation) -> list[str]:
    """How good the move is, what it does, and what that rests on. The published methods tell only the last."""
    if explanation.reasons:
        return list(map(plain, explanation.reasons))
    told = [*verdict(explanation), *explanation.assessment.get("story", ()), *grounds(explanation)]
    return list(map(plain, told or leaders(explanation))) or ["No point stands out."]


def role_name(explanation: Explanation, role: Role) -> str:
    if role == "required" and explanation.versus:
        return "needed for one of the two moves to be legal"
    return (ROLE_NAMES if is_signed(explanation) else ROLE_NAMES | _PUBLISHED_NAMES)[role]


def legend(explanation: Explanation) -> str:
    """Of the marks that `label` puts on this board."""
    labels = {point: label(explanation, point) for row in explanation.rows() for point, _ in row}
    meanings = {sign: role_name(explanation, role) for role, sign in _SIGNS.items()}
    marked = dict.fromkeys(explanation.role(point) for point, text in labels.items() if text.endswith("!"))
    meanings = {"!": ", or ".join(role_name(explanation, role) for role in marked), **meanings, "-": "untested"}
    keys = [f"{sign} {meaning}" for sign, meaning in meanings.items() if any(sign in text for text in labels.values())]
    scale = "on a fixed scale" if is_signed(explanation) else "from the least to the greatest on this board"
    return "; ".join([f"Scores are the effects of changing each point, 0 to 100 {scale}", *keys]) + "."


def percent(explanation: Explanation, point: str) -> str:
    return f"{strength(explanation, point) * 100:.0f}" if point in explanation.scores else "-"


def plain(text: str) -> str:
    """Makes text from a file or an engine harmless: it stays one line, with nothing that a GUI acts on."""
    words = " ".join(re.sub(r"[\0-\x1f\x7f]", " ", text).split()).translate(str.maketrans('{}"', "()'"))
    return re.sub(r"\bpv\b", "PV", words.replace("->", "to"))


def describe_point(explanation: Explanation, point: str) -> str:
    """The evidence for one scored point. What would happen without it is told only if that was checked."""
    evidence, role = explanation.evidence[point], explanation.role(point)
    if role == "required":
        moves = [explanation.versus if evidence["legal"] and explanation.versus else explanation.move]
        meaning = f"needed for {moves_named(explanation, *moves)} to be legal"
    elif role == "line":
        line = explanation.assessment.get("move", {}).get("line", [explanation.move])[:_LINE_PLIES]
        meaning = f"part of the main line, {moves_named(explanation, *line)}"
    elif strength(explanation, point):
        whose = "its group scores" if "group" in evidence else "it scores"
        meaning = f"{role_name(explanation, role)}; {whose} {percent(explanation, point)}"
    else:
        meaning = "no clear effect"
    checked = f" {ground(explanation, evidence['check'])}" if "check" in evidence else ""
    return plain(f"Point {point}: {meaning}. Tested: {evidence['edit']}.{checked}")


def label(explanation: Explanation, point: str) -> str:
    """A point's score, or the sign of its layer, as a board shows it."""
    role, text = explanation.role(point) if point in explanation.scores else None, percent(explanation, point)
    if role in _SIGNS:
        return _SIGNS[role]
    is_marked = text != "0" and (role == "against" or (role == "threat" and is_signed(explanation)))
    return f"{text}!" if is_marked else text


def _grid(explanation: Explanation) -> list[str]:
    rows = explanation.rows()
    lines = ["  " + "".join(f"{column:>5}" for column in explanation.position["columns"])]
    for number, row in zip(explanation.row_numbers(), rows, strict=True):
        cells = (content.strip(".") + label(explanation, point) for point, content in row)
        lines.append(f"{number:>2}" + "".join(f"{cell:>5}" for cell in cells))
    return lines
