"""Reads the analysis that a playing engine has given its client, so that a verdict can build on it."""

from collections.abc import Sequence
from contextlib import suppress

from adapters.agents.agent import Agent
from adapters.agents.engines.gtp.analysis import candidates
from adapters.agents.engines.uci.lines import final_variations, nodes_searched
from adapters.agents.engines.uci.prober import NODES
from adapters.agents.networks.katago.engine import fixed_point_of_view
from adapters.agents.search.analyst import VISITS
from adapters.games.game import game_named
from explain.analysis import Heard
from explain.errors import InputError
from explain.explanation import EvaluatorInfo
from explain.position import Position


def heard_from(lines: Sequence[str], agent: Agent, info: EvaluatorInfo, position: Position) -> list[Heard]:
    """Nothing if the lines are unreadable, are about another position, or are not this evaluator's own."""
    if info.kind == "surrogate" or not agent.engine:
        return []
    with suppress(InputError, ValueError, LookupError):
        if game_named(agent.game).protocol == "uci":
            scores = info.unit == position.lead_unit
            options = final_variations(lines, len(lines), own_odds=not scores).values()
            effort = max(nodes_searched([line]) for line in lines) / len(lines) / (NODES if scores else VISITS)
            heard = [Heard(option, effort) for option in options]
        elif info.kind == "network":  # Then we have read its config, without which its point of view is unknown.
            is_reversed = fixed_point_of_view(agent.engine) not in (None, position.mover)
            heard = [Heard(option, visits / VISITS) for option, visits in candidates(lines[-1], is_reversed)]
        else:
            return []
        names = [position.move_name(position.parse_move(each.option.line[0])) for each in heard]
        return [
            Heard(o._replace(line=(name, *o.line[1:])), effort) for name, (o, effort) in zip(names, heard, strict=True)
        ]
    return []
