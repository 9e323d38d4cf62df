"""What happens before code has been compiled. Free of Numba, so that a command can decide it in time."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass
class FirstUse:
    is_hurried: bool = False
    """Whether one small answer is wanted, which plain Python gives sooner than the compiler would."""
    on_compiling: Callable[[bool], None] | None = None
    """Is told when a compilation begins, and when it ends."""


FIRST_USE = FirstUse()
