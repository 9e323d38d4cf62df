"""What a channel that draws only points must still say in words."""

from engine_proxy.render.text import headline
from explain.explanation import Explanation


def caveats(explanation: Explanation) -> list[str]:
    """Who evaluated the map, if that is a surrogate or comes with a notice."""
    evaluator = explanation.evaluator
    lines = headline(explanation) if evaluator.kind == "surrogate" or evaluator.notice else []
    return [line for line in lines if not line.startswith("Incomplete")]
