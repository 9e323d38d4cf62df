"""Sentences from templates over a record's evidence. Each states only what was measured or what the rules confirm."""

from collections.abc import Iterator
from typing import Any

from explain.explanation import Explanation

Record = dict[str, Any]
_OPPONENT = {"black": "White", "white": "Black"}
_MATE = 40
_WORTH_TELLING = 0.05
_LINE_SHOWN = 6


def caveats(explanation: Explanation) -> Iterator[str]:
    """What a reader must know before trusting the map."""
    assessment, move = explanation.assessment, explanation.move
    verdicts = assessment.get("verdicts", ())
    if "only" in verdicts:
        yield f"The move is forced: {move} is the only legal one."
    elif "forced" in verdicts:
        yield f"The move is all but forced: the evaluator sees no real alternative to {move}."
    if "disliked" in verdicts:
        chosen = explanation.chosen_by in ("engine", "analysis")
        context = ", which the engine's search chose, so the map may miss its reason" if chosen else ""
        yield f"The evaluator itself prefers {assessment['best']} and dislikes {move}{context}."
    if "flat" in verdicts and explanation.complete:
        yield f"No point matters much: no edit that leaves {move} legal clearly changes its standing."


def verdict(explanation: Explanation) -> Iterator[str]:
    """How the move compares with the other one, and for a mistake what punishes it."""
    assessment = explanation.assessment
    is_mistake = "mistake" in assessment.get("verdicts", ())
    if "rival" not in assessment or not (explanation.versus or is_mistake):
        return
    text = _comparison(explanation)
    if is_mistake and len(line := assessment["move"]["line"]) > 1:
        tactic = next((f", which {motif['text']}" for motif in assessment["motifs"] if motif["ply"] == 1), "")
        text += f"; {_OPPONENT[explanation.position['to_move']]} punishes it with {line[1]}{tactic}"
    yield f"{text}."


def tactic(explanation: Explanation) -> Iterator[str]:
    """The move's own motif, or else one that follows it in the main line."""
    assessment = explanation.assessment
    motifs = [motif for motif in assessment.get("motifs", ()) if motif["ply"] == 0]
    if "mistake" not in assessment.get("verdicts", ()):
        motifs += [motif for motif in assessment.get("motifs", ()) if motif["ply"] == 2 or motif["name"] == "mate"]
    # A capture is plain to see, and told only for want of anything else.
    for motif in sorted(motifs, key=lambda motif: motif["name"] == "capture"):
        if motif["ply"] == 0:
            yield f"The move {motif['move']} {motif['text']}."
            return
        if motif["ply"] % 2 == 0 and motif["name"] != "capture":
            line = " ".join(assessment["move"]["line"][: motif["ply"]])
            yield f"In the main line, after {line}, {motif['move']} {motif['text']}."
            return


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
        effect += f" and {mover} would {'prefer' if versus else 'play'} {best}"
        if "margin" in evidence and not versus:
            worth = evidence["value"] - evidence["margin"]
            effect += f" ({_mate(worth) or format(worth, '+.1f')})"
    elif best and explanation.assessment.get("margin", {}).get("value", 0) < -explanation.evaluator.temperature:
        effect += f" and {mover} would {'prefer' if versus else 'play'} it"
    return f"{evidence['condition']}, {effect}."


def _change(explanation: Explanation, evidence: Record, name: str) -> str:
    before, after = evidence[f"{name}_before"], evidence[name]
    if name == "probability":
        old, new, unit = _percent(before), _percent(after), ""
    else:
        old, new, unit = f"{before:+.1f}", f"{after:+.1f}", f" {_plural_unit(explanation)}"
        if name == "value":
            old, new = _mate(before) or old, _mate(after) or new
            old, unit = (old + unit * (not _mate(before)), "") if _mate(after) else (old, unit)
    if old == new:
        return f"stays at {new}{unit}"
    return f"{'falls' if after < before else 'rises'} from {old} to {new}{unit}"


def _comparison(explanation: Explanation) -> str:
    assessment = explanation.assessment
    own, rival, margin = assessment["move"], assessment["rival"], assessment["margin"]
    parts = []
    if "win" in margin:
        parts.append(f"a winrate of {_percent(own['win'])} against {_percent(rival['win'])}")
    if "lead" in margin and explanation.evaluator.unit == "pawns" and (_mate(own["lead"]) or _mate(rival["lead"])):
        parts.append(" against ".join(_mate(o["lead"]) or f"{o['lead']:+.1f} pawns" for o in (own, rival)))
    elif "lead" in margin:
        parts.append(f"{abs(margin['lead']):.1f} {assessment['lead_unit']} {'less' if margin['lead'] < 0 else 'more'}")
    if not parts:
        parts.append(f"{margin['value']:+.1f} {_plural_unit(explanation)}")
    return f"Compared with {rival['move']}, {explanation.move} gives {' and '.join(parts)}"


def _plural_unit(explanation: Explanation) -> str:
    unit = explanation.evaluator.unit
    return "logits" if unit == "logit" else unit if unit.endswith("s") else f"in {unit}"


def _mate(value: float) -> str | None:
    return "a forced mate" if value >= _MATE else "being mated" if value <= -_MATE else None


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0.0005 <= share < 0.0095 else f"{share:.0%}"
