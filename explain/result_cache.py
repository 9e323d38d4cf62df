"""Recent evaluations, within a bound on memory."""

from collections import OrderedDict
from collections.abc import Hashable

from explain.evaluation import Result

_ENTRY_OVERHEAD = 1024
"""Bytes for a key and the objects around a result, roughly."""


class ResultCache:
    def __init__(self, max_bytes: int = 48 << 20) -> None:
        self._results: OrderedDict[Hashable, Result] = OrderedDict()
        self._free_bytes = max_bytes

    def get(self, key: Hashable) -> Result | None:
        result = self._results.get(key)
        if result is not None:
            self._results.move_to_end(key)
        return result

    def put(self, key: Hashable, result: Result) -> None:
        if key in self._results:
            return
        self._results[key] = result
        self._free_bytes -= _size(result)
        while self._free_bytes < 0:
            self._free_bytes += _size(self._results.popitem(last=False)[1])


def _size(result: Result) -> int:
    return result.values.nbytes + (0 if result.ownership is None else result.ownership.nbytes) + _ENTRY_OVERHEAD
