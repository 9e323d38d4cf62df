"""gomill's comment on a generated move, which its ringmaster writes into the SGF file."""

from collections.abc import Iterable

from engine_proxy.render.text import headline, reasons
from explain.explanation import Explanation


def comment(explanation: Explanation, own: Iterable[str]) -> list[str]:
    """The engine's own comment, if it makes one, comes first."""
    return [*filter(None, own), *headline(explanation), *reasons(explanation)]
