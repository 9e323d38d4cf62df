"""An evaluator that answers through another."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from explain.evaluation import Answers, Evaluator, Request
from explain.explanation import EvaluatorInfo


class Wrapper:
    def __init__(self, inner: Evaluator, settings: dict[str, Any], notice: str | None = None, **changed: Any) -> None:
        """The settings and the notice are added to those of its `info`, and `changed` replaces other fields."""
        self.inner, self._settings, self._notice, self._changed = inner, settings, notice, changed
        self.searches, self.batch_size = inner.searches, inner.batch_size

    @property
    def info(self) -> EvaluatorInfo:
        info = self.inner.info
        notice = "; ".join(filter(None, [info.notice, self._notice])) or None
        return replace(info, settings=info.settings | self._settings, notice=notice, **self._changed)

    def evaluate(self, requests: Sequence[Request], stopped: Callable[[], bool]) -> Answers:
        return self.inner.evaluate(requests, stopped)

    def close(self) -> None:
        self.inner.close()
