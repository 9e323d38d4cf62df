"""The start and the end of a game of Go, and its SGF."""

import math
from dataclasses import replace
from datetime import date
from string import ascii_lowercase

import numpy as np
from sgfmill import sgf_grammar

from adapters.games.go.board import EMPTY
from adapters.games.go.history import GoHistory
from adapters.games.go.position import GoPosition
from adapters.games.go.rules import RULE_SETS, parse_rules
from adapters.games.go.scoring import black_lead, conclude
from adapters.games.go.steps import Move
from adapters.games.referee import Conditions, Outcome, Referee, Sitting
from adapters.records.formats import Heading
from adapters.records.history import History
from explain.errors import InputError
from explain.position import Ending

_DEFAULT_RULES = "chinese"

_RULE_NAMES = {rules: name for name, rules in reversed(RULE_SETS.items()) if rules.tax != "all"}

_REASONS = {"resignation": "R", "time": "T"}


class GoReferee(Referee):
    def ending(self, position: GoPosition, repetitions: int) -> Ending | None:
        return self.count(position) if position.past.finished else None

    def count(self, position: GoPosition) -> Ending:
        lead, rules = black_lead(position) * (1 if position.mover == "black" else -1), position.terms.rules
        return Ending(
            "score", 0.5 + float(np.sign(lead)) / 2, lead, rules.scoring == "area" and not rules.friendly_pass
        )

    def closing_move(self, position: GoPosition) -> int | None:
        return position.terms.grid.size if position.past.passes_in_a_row else None

    def large_lead(self, position: GoPosition) -> float:
        return 2 * math.sqrt(position.terms.grid.size)

    def moves_left(self, position: GoPosition) -> int:
        return max(15, position.stones.count(EMPTY) // 3)

    def set_up(self, usual: GoHistory, opening: GoHistory | None, conditions: Conditions) -> History:
        history = sized(usual, opening, conditions.size)
        if (rules := parse_rules(conditions.rules or _DEFAULT_RULES)) not in _RULE_NAMES:
            raise InputError(f"a match can be scored only under these rules: {', '.join(sorted(_RULE_NAMES.values()))}")
        return replace(history, rules=rules, komi=history.komi if conditions.komi is None else conditions.komi)

    def conclude(self, sitting: Sitting) -> Outcome:
        return conclude(sitting)

    def result(self, outcome: Outcome) -> str:
        return sgf_result(outcome, None if outcome.margin is None else f"{outcome.margin:g}")

    def write(self, history: GoHistory, heading: Heading, outcome: Outcome, number: int) -> str:
        terms = {"KM": f"{history.komi:g}", "RU": _RULE_NAMES[history.rules], "RO": number}
        return write_sgf(history, heading, outcome, terms)


def sized(usual: GoHistory, opening: GoHistory | None, size: int | None) -> GoHistory:
    history = opening or (usual if size is None else replace(usual, width=size, height=size))
    if size and (history.width, history.height) != (size, size):
        raise InputError(f"its board is {history.width}x{history.height}, and the match's {size}x{size}")
    return history


def sgf_result(outcome: Outcome, margin: str | None) -> str:
    how = _REASONS.get(outcome.termination, "F") if margin is None else margin
    return f"{outcome.winner[0].upper()}+{how}" if outcome.winner else "0"


def write_sgf(history: GoHistory, heading: Heading, outcome: Outcome, terms: dict[str, object]) -> str:
    width, height = history.width, history.height

    def points(indices: tuple[int, ...]) -> list[str]:
        return [ascii_lowercase[i % width] + ascii_lowercase[i // width] for i in indices]

    root: dict[str, object] = {"FF": 4, "GM": 1, "CA": "UTF-8", "SZ": width if width == height else f"{width}:{height}"}
    root |= {**terms, "DT": date.today()}
    root |= {"PB": heading.black, "PW": heading.white, "RE": heading.result}
    root["GC"] = outcome.detail or outcome.termination
    nodes = [{name: [str(value)] for name, value in root.items()}]
    for step in history.steps:
        if isinstance(step, Move):
            nodes.append({step.colour[0].upper(): points((step.point,)) if step.point < width * height else [""]})
            continue
        if len(nodes) > 1:
            nodes.append({})
        nodes[-1] |= {name: points(stones) for name, stones in zip(("AB", "AW", "AE"), step, strict=True) if stones}
    tree = sgf_grammar.Coarse_game_tree()
    tree.sequence = [
        {name: [sgf_grammar.escape_text(value.encode(errors="replace")) for value in node[name]] for name in node}
        for node in nodes
    ]
    return str(sgf_grammar.serialise_game_tree(tree).decode())


REFEREE = GoReferee()
