"""Sentences from templates over a record's evidence. Each states only what was measured or what the rules confirm."""

from collections.abc import Iterator, Mapping
from typing import Any

from explain.analysis import FAULTS
from explain.explanation import Explanation
from explain.position import MATE

_OPPONENT = {"black": "White", "white": "Black"}
_WORTH_TELLING = 0.05
_LINE_SHOWN = 6


def caveats(explanation: Explanation) -> Iterator[str]:
    """What a reader must know before trusting the map."""
    assessment, move = explanation.assessment, explanation.move
    verdicts = assessment.get("verdicts", ())
    if "disliked" in verdicts and assessment.get("grade") not in FAULTS:
        yield f"At first sight the agent dislikes {move}, so the map may miss its reason."
    if "flat" in verdicts and explanation.complete:
        yield f"No point matters much: no edit that leaves {move} legal clearly changes its standing."


def evidence_sentences(explanation: Explanation) -> Iterator[str]:
    """The strongest evidence on an occupied point, then on an open one, then the rest, and what else is known."""
    told: dict[str, str] = {}
    for point in explanation.top(len(explanation.scores)):
        if explanation.evidence[point]["telling"] and explanation.scores[point] >= _WORTH_TELLING:
            told.setdefault(explanation.evidence[point]["condition"], point)
    occupied = [point for point in told.values() if explanation.role(point) in ("for", "against")]
    empty = [point for point in told.values() if explanation.role(point) == "open"]
    for point in (*occupied[:1], *empty[:1], *occupied[1:], *empty[1:]):
        yield evidence_sentence(explanation, point)
    assessment = explanation.assessment
    if len(line := assessment.get("move", {}).get("line", ())) > 2:
        yield f"The main line runs {' '.join(line[:_LINE_SHOWN])}."
    if threats := assessment.get("threats"):
        opponent = _OPPONENT[explanation.position["to_move"]]
        yield f"{opponent}'s threats, which would need an answer: {', '.join(threats)}."


def evidence_sentence(explanation: Explanation, point: str) -> str:
    evidence, move, versus = explanation.evidence[point], explanation.move, explanation.versus
    if not evidence["legal"]:
        effect = f"{move} is illegal"
    elif versus and "margin" not in evidence:
        effect = f"{versus} is illegal"
    elif versus:
        effect = f"the edge of {move} over {versus} {_change(explanation, evidence, 'margin')}"
    else:
        effect = f"{move} {_change(explanation, evidence, 'probability' if 'probability' in evidence else 'value')}"
    best, mover = evidence.get("best"), explanation.position["to_move"].capitalize()
    if best and best != move:
        effect += f" and {mover} would {'prefer' if best == versus else 'play'} {best}"
        if "margin" in evidence and not versus:
            worth = _amount(explanation, round(evidence["value"] - evidence["margin"], 2))
            effect += f" ({worth.removesuffix(' ' + _unit(explanation))})"
    elif best and explanation.assessment.get("margin", {}).get("value", 0) < -explanation.evaluator.temperature:
        effect += f" and {mover} would {'prefer' if versus else 'play'} it"
    return f"{evidence['condition']}, {effect}."


def _change(explanation: Explanation, evidence: Mapping[str, Any], name: str) -> str:
    before, after = evidence[f"{name}_before"], evidence[name]
    if name == "probability":
        old, new = _percent(before), _percent(after)
    else:
        old, new = (_amount(explanation, number, is_gap=name == "margin") for number in (before, after))
    if old == new:
        return f"stays at {new}"
    if new.endswith(unit := f" {_unit(explanation)}"):
        old = old.removesuffix(unit)
    return f"{'falls' if after < before else 'rises'} from {old} to {new}"


def _amount(explanation: Explanation, number: float, *, is_gap: bool = False) -> str:
    """An action value, or the gap between two, with its unit."""
    if is_gap and _is_mate(explanation, 2 * number):  # No search counts half as much without a mate.
        return "a decisive one" if number > 0 else "a decisive deficit"
    if not _is_mate(explanation, number):
        return f"{number:+z.{1 if explanation.evaluator.temperature >= 1 else 2}f} {_unit(explanation)}"
    return "a forced mate" if number > 0 else "being mated"


def _unit(explanation: Explanation) -> str:
    unit = explanation.evaluator.unit
    return "logits" if unit == "logit" else unit if unit.endswith("s") else f"in {unit}"


def _is_mate(explanation: Explanation, number: float) -> bool:
    return explanation.evaluator.unit == "pawns" and abs(number) >= MATE


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else f"{share:.0%}"
