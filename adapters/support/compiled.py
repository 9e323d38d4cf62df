"""How the board code and the convolutions are compiled."""

import atexit
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from adapters.support.first_use import FIRST_USE
from adapters.support.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
Struct = Any
"""One element of a structured array. Numba passes it as a bare pointer, with no reference counting."""


_INTERPRETING_SECONDS = 0.4
"""Once a kernel has cost this much in plain Python, in all runs together, it is worth compiling."""


def kernel(function: Function, *, interpretable: bool = True) -> Function:
    """Compiles a function that Python calls."""
    compiled: Any = numba.njit(function, nogil=True)
    with suppress(RuntimeError):  # Numba found no folder that it can write to.
        compiled._cache = cache = KernelCache(function)
        if FIRST_USE.is_hurried and interpretable and not cache.has_code():
            return cast(Function, _Interpreted(function, compiled, cache))
    return cast(Function, compiled)


def vector_kernel(function: Function) -> Function:
    """One that uses Numba's intrinsics, and so exists only as compiled code."""
    return kernel(function, interpretable=False)


def would_delay(compiled: Any) -> bool:
    """Whether a hurried answer would have to wait for the compiler."""
    return FIRST_USE.is_hurried and not (isinstance(compiled._cache, KernelCache) and compiled._cache.has_code())


class _Interpreted:
    def __init__(self, function: Callable[..., Any], compiled: Any, cache: KernelCache) -> None:
        self._function, self._compiled, self._seconds = function, compiled, cache.seconds_interpreted()
        atexit.register(lambda: cache.note_interpreted(self._seconds))

    def __call__(self, *arguments: Any) -> Any:
        if self._seconds > _INTERPRETING_SECONDS:
            return self._compiled(*arguments)
        start = time.thread_time()
        plain = [_as_plain(each) if isinstance(each, np.void) else each for each in arguments]
        result = self._function(*plain)
        for struct, twin in zip(arguments, plain, strict=True):
            for name, value in vars(twin).items() if twin is not struct else ():
                if not isinstance(value, memoryview):
                    struct[name] = value
        self._seconds += time.thread_time() - start
        return result


def _as_plain(struct: Struct) -> SimpleNamespace:
    """Its arrays share their memory, but give Python's integers, which are quicker than NumPy's and never wrap."""
    fields = {name: struct[name] for name in struct.dtype.names}
    return SimpleNamespace(**{name: memoryview(each) if each.ndim else each.item() for name, each in fields.items()})


def helper(function: Function) -> Function:
    """Lets compiled code call a function, which is cached as part of its callers.

    Unlike `njit`, this does not compile it anew for each constant that is passed to it.
    """
    register: Callable[..., Any] = register_jitable
    return cast(Function, register(no_cfunc_wrapper=True)(function))


class Scratch(threading.local):
    """Working memory, one record for each thread, so that compiled code never allocates."""

    def __init__(self, layout: np.dtype[np.void]) -> None:
        self.record: Struct = np.zeros(1, layout)[0]
