"""One thing that a move does, and the choice among such things."""

from collections.abc import Iterable
from typing import NamedTuple

_WORTH_A_SECOND = 3.0


class Remark(NamedTuple):
    weight: float
    """From 1, for what is said only if nothing else is known, to 10 for a threat of mate."""
    topic: str
    """Of several remarks on one topic, only the weightiest is made."""
    text: str
    """It follows "It", as in "develops the knight"."""


def weightiest(remarks: Iterable[Remark], count: int) -> list[Remark]:
    """A second one must hold its own beside the first. What a move has to do is said before what it gets to do."""
    topics: dict[str, Remark] = {}
    for remark in sorted(remarks, key=lambda remark: -remark.weight):
        topics.setdefault("defence" if remark.topic == "parry" else remark.topic, remark)
    chosen = list(topics.values())[:count]
    least = _WORTH_A_SECOND + 1.05 * any(r.weight >= 7 and r.topic in ("threat", "parry") for r in chosen)
    chosen = chosen[:1] + [remark for remark in chosen[1:] if remark.weight >= least]
    return sorted(
        chosen,
        key=lambda remark: (
            remark.topic not in ("capture", "check", "evasion", "block")
            and not (remark.topic in ("parry", "defence") and remark.weight >= 6)
        ),
    )


def sentences(subject: str, texts: list[str]) -> list[str]:
    """Two short predicates share a sentence."""
    if len(texts) == 2 and not any(mark in text for text in texts for mark in (",", ":", " and ")):
        return [f"{subject} {texts[0]} and {texts[1]}."]
    return [f"{'It also' if index else subject} {text}." for index, text in enumerate(texts)]
