"""Whether two edits together do more than each alone, as when two defenders can stand in for each other."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from adapters.games.board import Board
from adapters.games.game import game_named
from engine_proxy.explainer import Evaluation, Explainer
from explain.errors import InputError
from explain.explanation import Explanation


class Pair(NamedTuple):
    """Each effect is the drop in the move's margin over its best alternative."""

    first: str
    second: str
    first_alone: float
    second_alone: float
    together: float
    interaction: float
    """`together` less the other two. Above 0 each stands in for the other; below 0 they work only as a team."""


def find_pairs(explainer: Explainer, explanation: Explanation, points: int | Sequence[str] = 10) -> list[Pair]:
    """For these points, or so many leading ones: each pair whose edits leave the move legal, the strongest first."""
    board, move = Board(game_named(explanation.game).editor.position(explanation.position)), explanation.move
    edits: dict[str, dict[str, str]] = {}
    for edit in board.position.gentle_edits(board.position.parse_move(move)):
        if edit.position and move in (edited := Board(edit.position)).moves:
            edits.setdefault(edit.point, {point: edited.points[point] for point in edit.changed})
    if isinstance(points, int):
        points = [point for point in _leading(board, explanation) if point in edits][:points]
    elif strays := [point for point in points if point not in edits]:
        raise InputError(f"no edit of {strays[0]!r:.20} leaves {move} legal")
    boards: dict[tuple[str, ...], Board] = {(): board}
    boards |= {(point,): board.edited(edits[point]) for point in points}
    for first, second in combinations(points, 2):
        with suppress(InputError):
            if (
                edits[first].keys().isdisjoint(edits[second])
                and move in (both := board.edited(edits[first] | edits[second])).moves
            ):
                boards[first, second] = both
    found = explainer.evaluate_many(boards.values(), move=move)
    margins = {key: _margin(each, move) for key, each in zip(boards, found, strict=True)}
    effects = {key: round(margins[()] - margin, 4) for key, margin in margins.items()}
    pairs = [
        Pair(key[0], key[1], *alone, effect, round(effect - sum(alone), 4))
        for key, effect in effects.items()
        if len(key) == 2 and (alone := (effects[key[:1]], effects[key[1:]]))
    ]
    return sorted(pairs, key=lambda pair: -abs(pair.interaction))


def _leading(board: Board, explanation: Explanation) -> list[str]:
    """Men that hide behind each other score nothing, so those around the move itself come first."""
    near = [mark.point for mark in board.position.trace([explanation.move]) if board.points[mark.point] != "."]
    ranked = sorted(explanation.scores, key=lambda point: (board.points[point] == ".", -explanation.scores[point]))
    return list(dict.fromkeys([*near, *explanation.top(3), *ranked]))


def _margin(found: Evaluation, move: str) -> float:
    """In logits. A search's are on a logarithmic scale, or a mate would outweigh all else."""
    own = found.values[move]
    margin = (
        own - max((value for name, value in found.values.items() if name != move), default=own)
    ) / found.evaluator.temperature
    return math.copysign(math.log1p(abs(margin)), margin) if "depth" in found.evaluator.settings else margin
