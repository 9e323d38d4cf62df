"""Stands in for a search where an agent is slow to ask, or gives no chances: it looks one move ahead."""

from collections.abc import Callable, Sequence

import numpy as np

from explain.analysis import Option
from explain.evaluation import Request, Result
from explain.position import Ending, Position


def best_of(request: Request, result: Result) -> Option:
    """The best of the moves that were asked about, with the result's own numbers."""
    moves = list(request.moves or range(len(result.values)))
    values = result.values[moves]
    move = moves[(values == np.fmax.reduce(values)).argmax()]
    line = result.line or (request.position.move_name(move),)
    return Option(line, float(result.values[move]), result.win, result.lead, result.mate)


def ended(position: Position, ending: Ending) -> Option:
    return Option((), ending.lead, ending.win, ending.lead, 0 if position.ending and ending.win == 0 else None)


def glance(
    requests: Sequence[Request], evaluate: Callable[[list[Request]], list[Result | None]]
) -> list[Option | None]:
    """The agent's favourite among each request's moves, valued by the position after it."""
    chosen: dict[int, tuple[Option, Position]] = {}
    for index, result in enumerate(evaluate([Request(request.position) for request in requests])):
        if result:
            position, choice = requests[index].position, best_of(requests[index], result._replace(line=()))
            chosen[index] = choice, position.play(position.parse_move(choice.line[0]))
    replies = iter(evaluate([Request(after) for _, after in chosen.values() if not after.ending]))
    found: list[Option | None] = [None] * len(requests)
    for index, (choice, after) in chosen.items():
        if after.ending:
            reply = ended(after, after.ending)
        elif result := next(replies):
            reply = best_of(Request(after), result)
        else:
            continue
        value = choice.value if np.isfinite(choice.value) else 0.0
        found[index] = reply.preceded_by(choice.line[0])._replace(value=value)
    return found
