"""Says what to do when a compiled library does not load."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from explain.errors import EvaluatorError


def missing_library(error: Exception) -> str | None:
    """None for an error of another kind."""
    is_llvm = isinstance(error, OSError) and "shared object file" in str(error)
    if not (isinstance(error, ImportError) or is_llvm):
        return None
    cause = str(error).strip().splitlines()[-1:]  # NumPy writes a page, which ends with the cause.
    remedy = "install engine-proxy again"
    if sys.platform == "win32":
        remedy = f"install Microsoft's Visual C++ Redistributable, or {remedy}"
    return f"a library could not be loaded ({''.join(cause).rstrip('.')}); {remedy}"


@contextmanager
def naming_missing_libraries() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        if reason := missing_library(error):
            raise EvaluatorError(reason) from error
        raise
