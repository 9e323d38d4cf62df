"""One thing that a move does, and the choice among such things."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_WORTH_A_SECOND, _WORTH_A_SECOND_IF_SHARP = 3.0, 4.05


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
    is_sharp = any(remark.weight >= 7 and remark.topic in ("threat", "parry") for remark in chosen)
    least = _WORTH_A_SECOND_IF_SHARP if is_sharp else _WORTH_A_SECOND
    chosen = chosen[:1] + [remark for remark in chosen[1:] if remark.weight >= least]
    return sorted(chosen, key=_comes_first, reverse=True)


def _comes_first(remark: Remark) -> bool:
    is_urgent = remark.topic in ("parry", "defence") and remark.weight >= 6
    return is_urgent or remark.topic in ("capture", "check", "evasion", "block")


def sentences(subject: str, texts: list[str]) -> list[str]:
    """Two short predicates share a sentence, and a man is not named twice running."""
    if len(texts) == 2 and (named := re.search(r"the \w+ on [a-h][1-8]$", texts[0])):
        texts = [texts[0], texts[1].replace(f"attacks {named[0]}", f"attacks that {named[0].split()[1]}")]
    if len(texts) == 2 and not any(mark in text for text in texts for mark in (",", ":", " and ")):
        return [f"{subject} {texts[0]} and {texts[1]}."]
    return [f"{'It also' if index else subject} {text}." for index, text in enumerate(texts)]
