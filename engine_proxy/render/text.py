"""An explanation in words, safe for both protocols: no empty line, arrow, brace or double quote."""

import re
from itertools import chain, islice

from engine_proxy.render import sentences
from engine_proxy.render.verdict import verdict
from explain.evidence import Role
from explain.explanation import NOT_REACHED, Explanation

_CHOSEN_BY = {
    "engine": "the engine's decision",
    "analysis": "the top move of the engine's analysis",
    "evaluator": "the evaluator's best move",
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
    "threat": "is a threat of the opponent",
    "required": "is needed for the move to be legal",
    "line": "takes part in the main line",
}
_REASONS = 3
_GROUNDS = 2


def as_text(explanation: Explanation) -> str:
    return "\n".join(text_lines(explanation))


def text_lines(explanation: Explanation) -> list[str]:
    return [*headline(explanation), *reasons(explanation), *_grid(explanation), legend(explanation)]


def headline(explanation: Explanation) -> list[str]:
    """Which move was explained and who evaluated it, with every caveat that a rendering must show."""
    evaluator, mover = explanation.evaluator, explanation.position["to_move"].capitalize()
    versus = f" versus {explanation.versus}" if explanation.versus else ""
    lines = [
        f"Why {mover} {explanation.move} ({_CHOSEN_BY[explanation.chosen_by]}){versus}, method {explanation.method}",
        f"Evaluated by {_EVALUATED_BY[evaluator.kind].format(name=evaluator.name, device=evaluator.device)}: "
        f"{explanation.evaluations} evaluations in {explanation.seconds:.2f} s.",
    ]
    if evaluator.notice:
        lines.append(f"Note: {evaluator.notice}.")
    if not explanation.complete:
        missed = sum(reason == NOT_REACHED for reason in explanation.untested.values())
        lines.append(f"Incomplete: the work was stopped with {missed} points not reached.")
    return [plain(line) for line in (*lines, *sentences.caveats(explanation))]


def provenance(explanation: Explanation) -> list[str]:
    """For a channel that draws only points: who evaluated them, if that is a surrogate or comes with a notice."""
    evaluator = explanation.evaluator
    lines = headline(explanation) if evaluator.kind == "surrogate" or evaluator.notice else []
    return [line for line in lines if not line.startswith("Incomplete")]


def reasons(explanation: Explanation) -> list[str]:
    """How good the move is, what it does, and what that rests on. The published methods tell only the last."""
    if explanation.reasons:
        return list(map(plain, explanation.reasons))
    if _is_signed(explanation):
        grounds = islice(sentences.evidence_sentences(explanation), _GROUNDS)
        told = chain(verdict(explanation), explanation.assessment.get("story", ()), grounds)
        return list(map(plain, told)) or ["No point stands out."]
    contents = {point: content for row in explanation.rows() for point, content in row}
    ranked = explanation.top(len(contents))
    lines = [describe_point(explanation, point) for point in [p for p in ranked if contents[p] != "."][:_REASONS]]
    if threats := [point for point in ranked if contents[point] == "."][:_REASONS]:
        lines.append(f"The opponent's biggest threats, whichever move is played: {', '.join(threats)}.")
    return lines or ["No point stands out."]


def legend(explanation: Explanation) -> str:
    if _is_signed(explanation):
        marks = "! marks a point that speaks against the move, or an empty one that is a threat of the opponent"
        return f"Scores run from 0 to 100 on a fixed scale; {marks}; - is untested."
    threats = "; on empty points they show the opponent's threats" if explanation.method == "paper" else ""
    return f"Scores run from 0 to 100{threats}; - is untested."


def percent(explanation: Explanation, point: str) -> str:
    return f"{explanation.scores[point] * 100:.0f}" if point in explanation.scores else "-"


def plain(text: str) -> str:
    """Makes text from a file or an engine harmless: it stays one line, with nothing that a GUI acts on."""
    words = " ".join(re.sub(r"[\0-\x1f\x7f]", " ", text).split()).translate(str.maketrans('{}"', "()'"))
    return re.sub(r"\bpv\b", "PV", words.replace("->", "to"))


def describe_point(explanation: Explanation, point: str) -> str:
    """The evidence for one scored point, as a sentence."""
    evidence, move = explanation.evidence[point], explanation.move
    if _is_signed(explanation):
        score = f"Point {point} scores {percent(explanation, point)}: it {_meaning(explanation, point)}."
        return plain(f"{score} {sentences.evidence_sentence(explanation, point)}")
    if evidence["legal"]:
        effect = f"{move} goes from {evidence['probability_before']:.0%} to {evidence['probability']:.0%}"
    else:
        effect = f"{move} is illegal"
    return f"Point {point} scores {percent(explanation, point)}: {evidence['edit']}, and {effect}."


def label(explanation: Explanation, point: str) -> str:
    """A point's score as a board shows it."""
    text = percent(explanation, point)
    is_marked = _is_signed(explanation) and text not in "-0" and explanation.role(point) in ("against", "threat")
    return f"{text}!" if is_marked else text


def _is_signed(explanation: Explanation) -> bool:
    """Whether the method tells what speaks for a move from what speaks against it, on a fixed scale."""
    return "full_scale" in explanation.settings


def _meaning(explanation: Explanation, point: str) -> str:
    meaning = ROLE_NAMES[explanation.role(point)]
    terms = explanation.evidence[point].get("terms", {})
    return f"{meaning}, and has a part in the main line" if terms.get("acts") or terms.get("serves") else meaning


def _grid(explanation: Explanation) -> list[str]:
    rows = explanation.rows()
    lines = ["  " + "".join(f"{column:>5}" for column in explanation.position["columns"])]
    for number, row in zip(explanation.row_numbers(), rows, strict=True):
        cells = (content.strip(".") + label(explanation, point) for point, content in row)
        lines.append(f"{number:>2}" + "".join(f"{cell:>5}" for cell in cells))
    return lines
