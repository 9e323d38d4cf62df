"""Runs any method on any evaluator: batches, the cache, the time budget and cancellation."""

import math
import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial

import numpy as np

from explain.analysis import Analysis, Option, Scale
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Evaluator, Failure, Request, Result, never
from explain.evidence import Assessment
from explain.explanation import Explanation, Progress
from explain.glance import best_of, glance
from explain.method import Probe, Question
from explain.methods import COMPARING_METHODS, find_method
from explain.position import Position
from explain.result_cache import ResultCache
from explain.root import FIRST_EFFORT, Root

_CATCH_UP_EVERY = 96


class Driver:
    def __init__(
        self, evaluator: Evaluator, analyst: "Driver | None" = None, spare: "Callable[[], Driver] | None" = None
    ) -> None:
        """`analyst` searches on behalf of an evaluator that does not. `spare` starts another, which may be faster."""
        self.evaluator, self.analyst, self._spare = evaluator, analyst, spare
        self.endgame: tuple[Callable[[Position], bool], Driver] | None = None
        """The positions that the agent solves exactly, and what does so."""
        self.series: Hashable = None
        """Is put on every request."""
        self._cache = ResultCache()
        self._gives_chances: bool | None = None

    def close(self) -> None:
        if self.analyst:
            self.analyst.close()
        self.evaluator.close()

    def suited_to(self, position: Position) -> "Driver":
        """One of the two answers for a position and all its edits, since their values do not compare."""
        return self.endgame[1] if self.endgame and self.endgame[0](position) else self

    def try_spare(self, speed: Callable[[], float], to_beat: float) -> float:
        """Keeps the faster of the two analysts, and gives its speed. The spare one is tried only once."""
        start, self._spare, usual = self._spare, None, self.analyst
        with suppress(EvaluatorError):
            if start and (spare := start()):
                try:
                    self.analyst = spare
                    if (found := speed()) > to_beat:
                        usual, to_beat = spare, found
                finally:
                    self.analyst = usual
                    if usual is not spare:
                        spare.close()
        return to_beat

    def evaluate(self, request: Request) -> Result:
        probe = Probe(request)
        for _ in self.answer([probe]):
            pass
        if probe.result is None:
            raise EvaluatorError(f"the position could not be evaluated: {probe.obstacle}")
        return probe.result

    def results(self, requests: Sequence[Request], stopped: Callable[[], bool] = never) -> list[Result | None]:
        probes = [Probe(request) for request in requests]
        deque(self.answer(probes, stopped), maxlen=0)
        return [probe.result for probe in probes]

    def search(self, requests: Sequence[Request], stopped: Callable[[], bool] = never) -> list[Option | None]:
        """For each request, the best of its moves, by the best means that this agent has."""
        solved = {index for index, request in enumerate(requests) if self.suited_to(request.position) is not self}
        if solved and self.endgame:
            exact = iter(self.endgame[1].search([requests[index] for index in sorted(solved)], stopped))
            rest = iter(self.search([each for index, each in enumerate(requests) if index not in solved], stopped))
            return [next(exact if index in solved else rest) for index in range(len(requests))]
        if self.evaluator.searches:
            pairs = zip(requests, self.results(requests, stopped), strict=True)
            return [result and best_of(request, result) for request, result in pairs]
        if requests and self.analyst and self.can_search(requests[0].position):
            return self.analyst.search(requests, stopped)
        return glance(requests, partial(self.results, stopped=stopped))

    def can_search(self, position: Position) -> bool:
        """Whether more effort gives a better answer. An agent in Python shows only by answering if it has chances."""
        if self.analyst and self._gives_chances is None:
            self._gives_chances = self.evaluate(Request(position)).win is not None
        return self.evaluator.searches or bool(self._gives_chances)

    def scale(self, position: Position) -> Scale:
        return Scale(position.lead_unit, self.evaluator.info.temperature)

    def best_move(self, position: Position, history: Hashable = None, effort: float = 1.0) -> int:
        require_unfinished(position)
        if (suited := self.suited_to(position)) is not self:
            return suited.best_move(position)
        request = Request(position, None, 1, FIRST_EFFORT * effort, history)
        return int(np.nanargmax(self.evaluate(request if self.evaluator.searches else Request(position)).values))

    def root(self, question: Question, stopped: Callable[[], bool]) -> Root:
        is_brief = question.effort < 1 and not self.evaluator.searches  # The last stage would outlast a quick map.
        return Root(partial(self.search, stopped=stopped), self.scale(question.position), question, is_brief=is_brief)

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
        position, is_judged = question.position, method in COMPARING_METHODS

        def is_over() -> bool:
            return stopped() or time.perf_counter() > deadline

        root = self.root(question, is_over)
        if is_judged and (not self.analyst or self.evaluator.info.kind == "engine"):  # A network's map comes first.
            root.begin()
        work = find_method(method, question.importance)(question, self.evaluator, root)
        done = total = 0

        def explanation(complete: bool = False) -> Explanation:
            findings = work.findings()
            if root.found and root.is_settled:
                findings.assessment.update(self._judged(position, root.found, findings.assessment))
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
            for _ in self.answer(probes, is_over):
                done += 1
                if done % _CATCH_UP_EVERY == 0:
                    work.catch_up()
                if on_progress:
                    on_progress(Progress(done, max(total, work.planned), explanation))
            if done < total:
                break
        if is_judged:
            root.settle()
        return explanation(complete=done == total and not (is_judged and root.found is None and is_over()))

    def _judged(self, position: Position, analysis: Analysis, own: Assessment) -> Assessment:
        if not self.evaluator.searches and "value" in own:  # A record's values are the agent's own action values.
            values = np.nan_to_num(self.evaluate(Request(position)).values)
            analysis = analysis.revalued(lambda name: float(values[position.parse_move(name)]))
        found = analysis.as_assessment()
        found["verdicts"] += own.get("verdicts", [])
        return found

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
            requests = [waiting[key][0].request for key in batch]
            requests = [each._replace(series=self.series) for each in requests] if self.series else requests
            with closing(self.evaluator.evaluate(requests, stopped)) as answers:
                for key, answer in zip(batch, answers, strict=False):
                    if self.evaluator.searches and isinstance(answer, Result) and np.isnan(answer.values).all():
                        answer = Failure("the search valued no move")
                    if isinstance(answer, Result):
                        self._cache.put(key, answer)
                    for probe in waiting[key]:
                        probe.answer = answer
                        yield probe

    def _key(self, request: Request) -> Hashable:
        return (request.position.key, *request[1:], self.series) if self.evaluator.searches else request.position.key


def require_unfinished(position: Position) -> None:
    if position.ending:
        raise InputError(f"the game is finished ({position.ending.reason}), so there is no move to explain")
