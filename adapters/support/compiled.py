"""How the board code and the convolutions are compiled."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.extending import register_jitable

from adapters.support.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])
Struct = Any
"""One element of a structured array. Numba passes it as a bare pointer, with no reference counting."""


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls."""
    compiled: Any = numba.njit(function, nogil=True)
    with suppress(RuntimeError):  # Numba found no folder that it can write to.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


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
