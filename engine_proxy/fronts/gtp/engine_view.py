"""What an engine itself says about its board. Commands alone do not show its defaults or its config file."""

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from adapters.games.go.rules import Rules, parse_rules
from engine_proxy.fronts.gtp.lines import Exchange

QUESTIONS = ("showboard", "get_komi", "kata-get-rules")
"""They change nothing, and are asked only of an engine that lists them."""

# KataGo numbers the latest stones, Leela Zero brackets the last, and Pachi draws a frame.
_ROW = re.compile(r" *(\d{1,3}) ?\|?([ ()\d]*[.+XO][ ()\d.+XO]*)")


class EngineView(NamedTuple):
    diagram: list[str] | None = None
    komi: float | None = None
    rules: Rules | None = None


def read_view(questions: Iterable[Exchange]) -> EngineView:
    answers = {exchange.command.name: list(exchange.lines) for exchange in questions if exchange.accepted}
    komi = None
    with suppress(KeyError, ValueError):
        komi = float(answers["get_komi"][0])
    rules = parse_rules(" ".join(answers["kata-get-rules"])) if "kata-get-rules" in answers else None
    return EngineView(read_diagram(answers.get("showboard", [])), komi, rules)


def read_diagram(lines: Iterable[str]) -> list[str] | None:
    """None unless the lines plainly hold a board, since GTP leaves its form to the engine."""
    matches = [match for line in lines if (match := _ROW.match(line))]
    rows = [re.sub(r"[ ()\d]", "", match[2]).replace("+", ".") for match in matches]
    counts_down = [int(match[1]) for match in matches] == list(range(len(rows), 0, -1))
    return rows if counts_down and len(rows) > 1 and len({len(row) for row in rows}) == 1 else None
