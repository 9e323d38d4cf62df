"""Reads the statistics that lc0 prints for each move with `VerboseMoveStats`. It does no I/O."""

import re
from collections.abc import Sequence

from adapters.agents import action_values
from adapters.agents.engines.uci.lines import MOVE, final_variations
from explain.errors import InputError
from explain.evaluation import Failure, Result
from explain.position import Position

STATISTICS_OPTION = "VerboseMoveStats"
_MOVE = re.compile(rf"info string ({MOVE}) .*?\bN:\s*(\d+).*?\(P:\s*(\d+\.?\d*)%\)")


def read_visits(position: Position, lines: Sequence[str]) -> Result | Failure:
    """Its scores would not do: a move that was never visited is given that of the position."""
    try:
        moves = {position.parse_move(match[1]): match for line in lines if (match := _MOVE.match(line))}
    except InputError as error:
        return Failure(f"the engine searched another position: {error}")
    if not moves:
        return Failure("the engine gave no statistics for its moves")
    visits = {move: int(match[2]) for move, match in moves.items()}
    values = action_values.from_visits(position, visits, {move: float(match[3]) / 100 for move, match in moves.items()})
    best = next(iter(final_variations(lines, 1, own_odds=True).values()), None)
    return Result(values, best.win, best.lead, best.line, best.mate) if best else Result(values)
