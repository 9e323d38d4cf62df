"""Values each move by what the agent's value head makes of the position after it."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy

import numpy as np

from adapters.agents.action_values import with_floor
from adapters.agents.wrapper import Wrapper
from explain.driver import Driver
from explain.errors import EvaluatorError
from explain.evaluation import Answers, Evaluator, Failure, Request, Result
from explain.method import Probe
from explain.position import Position

TEMPERATURE = 0.1
"""Of returns in -1..1: five points of winning chance make a move e times as likely."""
_POSITIONS_AT_ONCE = 128


class Lookahead(Wrapper):
    def __init__(self, agent: Evaluator, candidates: int) -> None:
        """Tries that many of the policy's leading moves; with 0, all."""
        settings = {"values": "lookahead", "candidates": candidates}
        super().__init__(agent, settings, unit="expected return", temperature=TEMPERATURE)
        self.searches, self.batch_size, self._driver, self._candidates = False, 1024, Driver(agent), candidates
        self.always: tuple[int, ...] = ()

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        size = max(1, _POSITIONS_AT_ONCE // (self._candidates or _POSITIONS_AT_ONCE))
        for start in range(0, len(requests), size):
            roots = [Probe(Request(request.position)) for request in requests[start : start + size]]
            if self._candidates and not self._answer(roots, stopped):
                return
            tries = [{move: _after(root.request.position, move) for move in self._moves(root)} for root in roots]
            if not self._answer([probe for each in tries for probe in each.values() if not probe.answer], stopped):
                return
            yield from map(self._combine, roots, tries)

    def _answer(self, probes: Sequence[Probe], stopped: Callable[[], bool]) -> bool:
        return sum(1 for _ in self._driver.answer(probes, stopped)) == len(probes)

    def _moves(self, root: Probe) -> list[int]:
        legal = root.request.position.legal
        moves = np.flatnonzero(legal)
        if isinstance(root.answer, Failure):
            return []
        if root.result:
            moves = moves[np.argsort(-root.result.values[moves], kind="stable")[: self._candidates]]
        return list(dict.fromkeys([*moves.tolist(), *(move for move in self.always if legal[move])]))

    def _combine(self, root: Probe, tries: dict[int, Probe]) -> Result | Failure:
        position, returns, leads = root.request.position, {}, {}
        for move, probe in tries.items():
            if probe.result is None:
                return Failure(f"after {position.move_name(move)}: {probe.obstacle}")
            if probe.result.win is None:
                raise EvaluatorError(f"a lookahead needs a value head, and {self.info.name} has none")
            returns[move], leads[move] = 1 - 2 * probe.result.win, probe.result.lead
        if not returns:
            return Failure(position.ending.reason if position.ending else root.obstacle)
        values = with_floor(position, returns, np.nan)
        if root.result:
            # A move that was not tried lies as far below the tried ones as the policy puts it.
            logits = root.result.values.astype(np.float64) / self.inner.info.temperature
            logits -= np.nanmax(logits)
            average = np.average(list(returns.values()), weights=np.exp(logits[list(returns)]))
            logits -= np.log(np.nansum(np.exp(logits)))
            values = np.where(np.isnan(values), average + TEMPERATURE * logits, values).astype(np.float32)
        best = max(returns, key=returns.__getitem__)
        lead, after = leads[best], tries[best].result
        ownership = None if after is None or after.ownership is None else -after.ownership
        return Result(values, (1 + returns[best]) / 2, lead and -lead, (position.move_name(best),), None, ownership)


def trying(driver: Driver, moves: Iterable[int]) -> Driver:
    """If the driver's evaluator is a lookahead, one with the same agent and cache that always tries these moves."""
    if not isinstance(driver.evaluator, Lookahead):
        return driver
    other = copy(driver.evaluator)
    other.always = tuple(moves)
    return Driver(other, driver.analyst)


def _after(position: Position, move: int) -> Probe:
    """A finished game is scored by the rules, since no agent is asked about one."""
    probe = Probe(Request(position.play(move)))
    if ending := probe.request.position.ending:
        probe.answer = Result(np.empty(0, np.float32), ending.win)
    return probe
