"""PUCT, as in AlphaGo Zero, with leaves evaluated in batches."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from adapters.agents.search.policy import softmax
from adapters.games.game import game_named
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Evaluator, Failure, Request, Result
from explain.position import Ending, Position

EXPLORATION = 0.8
"""For utilities that run from 0 to 1."""
_UNVISITED_PENALTY = 0.12
_LEAD_WEIGHT = 0.15
"""Keeps a side that has won, or lost, playing for the margin."""
_OUTLOOK_SHARPNESS, _OUTLOOK_LEAD_WEIGHT = 10.0, 0.3
_LARGEST_BATCH = 16
_PLIES_OF_SURE_MATES = 2
"""This near the root, a mate in one is found by the rules, whatever the policy thinks of it."""
_PROVEN = 1000.0
"""Outranks every count of visits, on a log scale."""


class Candidate(NamedTuple):
    """A move at the root. All numbers are from the mover's side."""

    move: int
    visits: int
    prior: float
    win: float
    lead: float | None
    mate: int | None
    """Plies to a forced mate; negative if the mover is mated."""
    line: tuple[str, ...]


class _Node:
    """Its totals are from the side of its own mover. Its arrays have one entry for each of `moves`."""

    def __init__(self, position: Position, signature: object) -> None:
        self.position, self.signature = position, signature
        self.ending: Ending | None = None
        self.mate: int | None = None
        self.closing: int | None = None
        """The edge that would end the game, by agreement or by mate."""
        self.children: dict[int, _Node] = {}
        self.visits, self.wins, self.leads, self.utility = 0, 0.0, 0.0, 0.0

    def expand(self, moves: NDArray[np.intp], priors: NDArray[np.float64]) -> None:
        self.moves, self.priors = moves.astype(np.int16), priors.astype(np.float32)
        self.counts, self.totals = np.zeros((2, len(moves)), np.float32)

    def most_promising(self) -> int:
        tried = self.counts > 0
        if self.closing is not None and self.visits > 1 and not tried[self.closing]:
            return self.closing
        untried_utility = self.utility / self.visits - _UNVISITED_PENALTY * math.sqrt(self.priors @ tried)
        utilities = np.where(tried, self.totals / np.maximum(self.counts, 1), untried_utility)
        return int((utilities + EXPLORATION * math.sqrt(self.visits) * self.priors / (1 + self.counts)).argmax())

    def preferences(self) -> NDArray[np.float64]:
        """Log visits, with the prior to break ties and to order the moves that were never tried."""
        values: NDArray[np.float64] = np.log(self.counts + self.priors.astype(np.float64) + 1e-30)
        for edge, child in self.children.items():
            if child.mate is not None:
                values[edge] = _PROVEN + child.mate if child.mate <= 0 else child.mate - _PROVEN
        return values

    def outlook(self, known: Mapping["_Node", tuple[float, float]], large_lead: float) -> tuple[float, float]:
        """The means, with less weight for each move the further it falls behind the most visited one."""
        wins, leads = self.wins, self.leads
        if tried := [
            (child, 1 - known[child][0], -known[child][1]) for child in self.children.values() if child.visits
        ]:
            utilities = [win + _OUTLOOK_LEAD_WEIGHT * lead / large_lead for _, win, lead in tried]
            main = max(zip((child.visits for child, _, _ in tried), utilities, strict=True))[1]
            shares = [math.exp(_OUTLOOK_SHARPNESS * min(0, utility - main)) for utility in utilities]
            weights = [share * child.visits for share, (child, _, _) in zip(shares, tried, strict=True)]
            scale = sum(child.visits for child, _, _ in tried) / sum(weights)
            for weight, (child, win, lead) in zip(weights, tried, strict=True):
                wins += weight * scale * win - (child.visits - child.wins)
                leads += weight * scale * lead + child.leads
        return wins / self.visits, leads / self.visits

    def prove(self) -> None:
        mates = [child.mate for child in self.children.values() if child.mate is not None]
        if wins := [-mate for mate in mates if mate <= 0]:
            self.mate = min(wins) + 1
        elif len(mates) == len(self.moves):
            self.mate = -max(mates) - 1


class _Descent(NamedTuple):
    path: list[tuple[_Node, int]]
    leaf: _Node


class Tree:
    """The search of one position. `grow` advances it."""

    def __init__(self, position: Position, earlier: Iterable[Position] = (), moves: Collection[int] = ()) -> None:
        """`earlier` are the game's positions so far, for repetitions. `moves`, if any, limit the choice."""
        if position.ending:
            raise InputError(f"there is no move to choose: it is {position.ending.reason}")
        self.position, self._moves = position, list(moves)
        self._referee = game_named(position.game).referee
        self._seen: Counter[object] = Counter(map(self._referee.signature, earlier))
        self._large_lead = self._referee.large_lead(position)
        self._root = _Node(position, self._referee.signature(position))
        self._has_leads = False
        self.ownership: NDArray[np.float16] | None = None
        """As the evaluator sees the root."""

    @property
    def started(self) -> bool:
        return self._root.visits > 0

    @property
    def visits(self) -> int:
        """The root's own evaluation does not count, so zero visits is the bare policy."""
        return max(0, self._root.visits - 1)

    @property
    def solved(self) -> bool:
        return self._root.mate is not None

    def values(self) -> NDArray[np.float32]:
        """Action values over the move table, whose softmax is the share of visits."""
        values = np.full(len(self.position.legal), np.nan, np.float32)
        values[self._root.moves] = self._root.preferences()
        return values

    def candidates(self, count: int | None = None) -> list[Candidate]:
        """Best first. A move that was never tried has the position's own win probability and lead."""
        order = np.argsort(-self._root.preferences(), kind="stable")
        return [self._candidate(edge) for edge in order[:count].tolist()]

    def outlook(self, candidate: Candidate) -> tuple[float, float | None]:
        """Its chance and lead if both sides play well. Its plain means also count every poor reply that was tried."""
        child = self._root.children.get(int(np.searchsorted(self._root.moves, candidate.move)))
        if not child or not child.visits or candidate.mate:
            return candidate.win, candidate.lead
        nodes, outlooks = [child], dict[_Node, tuple[float, float]]()
        for node in nodes:
            nodes += [below for below in node.children.values() if below.visits]
        for node in reversed(nodes):
            outlooks[node] = node.outlook(outlooks, self._large_lead)
        return 1 - outlooks[child][0], -outlooks[child][1] if self._has_leads else None

    def _candidate(self, edge: int) -> Candidate:
        root, child = self._root, self._root.children.get(edge)
        win, lead, mate = root.wins / root.visits, root.leads / root.visits, None
        if child and child.visits:
            win, lead = 1 - child.wins / child.visits, -child.leads / child.visits
        if child and child.mate is not None:
            win, mate = (1.0, 1 - child.mate) if child.mate <= 0 else (0.0, -1 - child.mate)
        move, visits, prior = int(root.moves[edge]), int(root.counts[edge]), float(root.priors[edge])
        line = [root.position.move_name(move)]
        while child and child.children:
            edge = int(child.preferences().argmax())
            line.append(child.position.move_name(int(child.moves[edge])))
            child = child.children.get(edge)
        return Candidate(move, visits, prior, win, lead if self._has_leads else None, mate, tuple(line))

    def _select(self, most: int) -> list[_Descent]:
        """Leaves for the evaluator. Those that the rules decide are backed up at once."""
        if not self.started:
            return [_Descent([], self._root)]
        descents: list[_Descent] = []
        # A small tree is searched in small batches, since each leaf is chosen blind to the others' values.
        for _ in range(min(most, _LARGEST_BATCH, 1 + self.visits // 8)):
            descent = self._descend()
            if (ending := descent.leaf.ending) and (ending.final or descent.leaf.visits):
                self._back_up(descent, ending.win, ending.lead)
            elif any(descent.leaf is other.leaf for other in descents):
                self._withdraw(descent)
                break
            else:
                descents.append(descent)
        return descents

    def _descend(self) -> _Descent:
        path: list[tuple[_Node, int]] = []
        node = self._root
        while node.visits and not node.ending:
            edge = int(node.preferences().argmax()) if node.mate and path else node.most_promising()
            node.counts[edge] += 1  # A loss, until the value is backed up.
            path.append((node, edge))
            if edge not in node.children:
                node.children[edge] = self._new_node(node.position.play(int(node.moves[edge])), path)
            node = node.children[edge]
        return _Descent(path, node)

    def _new_node(self, position: Position, path: list[tuple[_Node, int]]) -> _Node:
        node = _Node(position, self._referee.signature(position))
        # Whoever can repeat a position of the search once can do so twice.
        repeated = any(above.signature == node.signature for above, _ in path)
        node.ending = self._referee.ending(position, 2 if repeated else self._seen[node.signature])
        if position.ending and node.ending and node.ending.win == 0:
            node.mate = 0
        return node

    def _accept(self, descent: _Descent, result: Result, temperature: float) -> None:
        leaf = descent.leaf
        win, lead = 0.5 if result.win is None else result.win, result.lead or 0.0
        self._has_leads |= result.lead is not None
        if leaf is self._root:
            self.ownership = result.ownership
        if leaf.ending:  # The evaluator knows which stones are dead.
            leaf.ending = leaf.ending if result.win is None else Ending(leaf.ending.reason, win, lead)
            self._back_up(descent, leaf.ending.win, leaf.ending.lead)
            return
        moves = np.flatnonzero(leaf.position.legal & np.isfinite(result.values))
        if leaf is self._root and self._moves:
            moves = np.intersect1d(moves, self._moves)
        if not len(moves):
            raise EvaluatorError("the agent gave a value to none of the legal moves")
        priors = softmax(result.values[moves], temperature)
        leaf.expand(moves, priors)
        closing = self._referee.closing_move(leaf.position)
        if closing is None and len(descent.path) < _PLIES_OF_SURE_MATES:
            closing = self._referee.mating_move(leaf.position)
        if closing is not None and closing in moves:
            leaf.closing = int(np.searchsorted(moves, closing))
        self._back_up(descent, win, lead)

    def _back_up(self, descent: _Descent, win: float, lead: float) -> None:
        utility = win + (_LEAD_WEIGHT * math.tanh(lead / self._large_lead) if self._has_leads else 0)
        node, path = descent.leaf, list(descent.path)
        while True:
            node.visits += 1
            node.wins, node.leads, node.utility = node.wins + win, node.leads + lead, node.utility + utility
            if not path:
                return
            proven = node.mate is not None
            node, edge = path.pop()
            win, lead, utility = 1 - win, -lead, 1 - utility
            node.totals[edge] += utility
            if proven:
                node.prove()

    def _withdraw(self, descent: _Descent) -> None:
        for node, edge in descent.path:
            node.counts[edge] -= 1


def grow(trees: Sequence[Tree], evaluator: Evaluator, visits: int, shows_past: bool = False) -> None:
    """Adds one batch of leaves to each tree, without taking any past this many visits."""
    pending = [(tree, descent) for tree in trees for descent in tree._select(visits - tree.visits)]
    results = evaluate_all(evaluator, [descent.leaf.position for _, descent in pending], shows_past)
    for (tree, descent), result in zip(pending, results, strict=True):
        tree._accept(descent, result, evaluator.info.temperature)


def search(
    trees: Sequence[Tree], evaluator: Evaluator, visits: int, stopped: Callable[[], bool], shows_past: bool = False
) -> None:
    """Grows the trees to this many visits. Even if stopped at once, each has its root evaluated."""
    while growing := [tree for tree in trees if not tree.started or (tree.visits < visits and not tree.solved)]:
        grow(growing, evaluator, visits, shows_past)
        if stopped():
            return


def evaluate_all(evaluator: Evaluator, positions: Sequence[Position], shows_past: bool = False) -> list[Result]:
    results = []
    for start in range(0, len(positions), evaluator.batch_size):
        requests = [
            Request(position, shows_past=shows_past) for position in positions[start : start + evaluator.batch_size]
        ]
        for result in evaluator.evaluate(requests, lambda: False):
            if isinstance(result, Failure):
                raise EvaluatorError(result.reason)
            results.append(result)
    return results
