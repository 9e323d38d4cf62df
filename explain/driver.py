"""Runs any method on any evaluator: batches, the cache, the time budget and cancellation."""

import math
import time
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing

import numpy as np

from explain.errors import EvaluatorError, InputError
from explain.evaluation import Evaluator, Failure, Request, Result, never
from explain.explanation import Explanation, Progress
from explain.method import Probe, Question
from explain.methods import find_method
from explain.position import Position
from explain.result_cache import ResultCache

_CHOOSING_EFFORT = 3.0
_CATCH_UP_EVERY = 96


class Driver:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._cache = ResultCache()

    def evaluate(self, request: Request) -> Result:
        probe = Probe(request)
        for _ in self.answer([probe]):
            pass
        if probe.result is None:
            raise EvaluatorError(f"the position could not be evaluated: {probe.obstacle}")
        return probe.result

    def best_move(self, position: Position) -> int:
        require_unfinished(position)
        return int(np.nanargmax(self.evaluate(Request(position, top=1, effort=_CHOOSING_EFFORT)).values))

    def explain(
        self,
        question: Question,
        method: str,
        *,
        seconds: float | None = None,
        stopped: Callable[[], bool] = never,
        on_progress: Callable[[Progress], None] | None = None,
    ) -> Explanation:
        """Once `seconds` have passed or `stopped()` is true, the result is what has been found, marked incomplete."""
        start = time.perf_counter()
        deadline = math.inf if seconds is None else start + seconds
        position = question.position
        work = find_method(method)(question, self.evaluator)
        done = total = 0

        def explanation(complete: bool = False) -> Explanation:
            findings = work.findings()
            return Explanation(
                game=position.game,
                move=position.move_name(question.move),
                versus=None if question.versus is None else position.move_name(question.versus),
                chosen_by=question.chosen_by,
                method=method,
                evaluator=self.evaluator.info,
                position=position.describe(),
                complete=complete,
                evaluations=done,
                seconds=round(time.perf_counter() - start, 4),
                **findings._asdict(),
            )

        for probes in work.rounds():
            total += len(probes)
            for _ in self.answer(probes, lambda: stopped() or time.perf_counter() > deadline):
                done += 1
                if done % _CATCH_UP_EVERY == 0:
                    work.catch_up()
                if on_progress:
                    on_progress(Progress(done, max(total, work.planned), explanation))
            if done < total:
                break
        return explanation(complete=done == total)

    def answer(self, probes: Sequence[Probe], stopped: Callable[[], bool] = never) -> Iterator[Probe]:
        """Fills in the probes, and yields each. Equal requests are evaluated once."""
        waiting: dict[Hashable, list[Probe]] = {}
        for probe in probes:
            key = self._key(probe.request)
            probe.answer = self._cache.get(key)
            if probe.answer is None:
                waiting.setdefault(key, []).append(probe)
            else:
                yield probe
        keys, size = list(waiting), self.evaluator.batch_size
        for first in range(0, len(keys), size):
            if stopped():
                return
            batch = keys[first : first + size]
            with closing(self.evaluator.evaluate([waiting[key][0].request for key in batch], stopped)) as answers:
                for key, answer in zip(batch, answers, strict=False):
                    if self.evaluator.searches and isinstance(answer, Result) and np.isnan(answer.values).all():
                        answer = Failure("the search valued no move")
                    if isinstance(answer, Result):
                        self._cache.put(key, answer)
                    for probe in waiting[key]:
                        probe.answer = answer
                        yield probe

    def _key(self, request: Request) -> Hashable:
        return (request.position.key, *request[1:]) if self.evaluator.searches else request.position.key


def require_unfinished(position: Position) -> None:
    if position.ending:
        raise InputError(f"the game is finished ({position.ending.reason}), so there is no move to explain")
