"""Keeps compiled code where Numba does, in files that cannot be mistaken.

Numba's own files outlive a change to a callee in another module, fail when damaged or when the disk is full, and can
pair one signature with another's code if two processes write at once.
"""

import glob
import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize

from adapters.support.cache import read_sealed, seal
from adapters.support.first_use import FIRST_USE


class KernelCache(caching.FunctionCache):
    """A kernel may use code from its own folder, and from those of the functions that its module imports from ours."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)  # type: ignore[no-untyped-call]
        ours = Path(__file__).parents[1]
        imported = (Path(inspect.getfile(each)) for each in function.__globals__.values() if inspect.isfunction(each))
        files = [Path(inspect.getfile(function)), *(path for path in imported if path.is_relative_to(ours))]
        sources = map(_hash_sources, sorted({path.parent for path in files}))
        stamp = repr([*sources, numba.__version__, np.__version__])
        self._stem, self._stamp = Path(self.cache_path, self._impl.filename_base), stamp
        self._cache_file = _Files(self._stem, stamp)  # type: ignore[assignment]

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        code = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        if code is None and FIRST_USE.on_compiling:
            FIRST_USE.on_compiling(True)
        return code

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]
        if FIRST_USE.on_compiling:
            FIRST_USE.on_compiling(False)

    def has_code(self) -> bool:
        paths = self._stem.parent.glob(f"{glob.escape(self._stem.name)}.*.kernel")
        return any(read_sealed(path, self._stamp) for path in paths)

    def seconds_interpreted(self) -> float:
        return float(read_sealed(Path(f"{self._stem}.seconds"), self._stamp) or 0)

    def note_interpreted(self, seconds: float) -> None:
        with suppress(OSError):
            Path(f"{self._stem}.seconds").write_bytes(seal(str(seconds).encode(), self._stamp))


class _Files:
    """One for each signature and processor. A torn write breaks the seal, so writers need no lock."""

    def __init__(self, stem: Path, stamp: str) -> None:
        self._stem, self._stamp = stem, stamp

    def load(self, key: object) -> Any:
        content = read_sealed(self._path(key), self._stamp)
        return pickle.loads(content) if content else None

    def save(self, key: object, code: object) -> None:
        self._path(key).write_bytes(seal(serialize.dumps(code), self._stamp))  # type: ignore[no-untyped-call]

    def _path(self, key: object) -> Path:
        return Path(f"{self._stem}.{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.kernel")


@cache
def _hash_sources(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).hexdigest()
