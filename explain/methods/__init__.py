"""The table of methods. Each is imported when it is used, so that checking a name needs no NumPy."""

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from explain.errors import InputError

if TYPE_CHECKING:
    from explain.evaluation import Evaluator
    from explain.method import Method, Question
    from explain.root import Root

DEFAULT_METHOD = "advantage"
METHODS = {
    "advantage": "advantage:start",
    "paper": "published:PAPER",
    "sarfa": "published:SARFA",
    "iyer": "published:IYER",
    "greydanus": "published:GREYDANUS",
}
COMPARING_METHODS = ("advantage",)
"""Those that take `versus`, and that give a verdict."""


def check_method(name: str) -> None:
    if name not in METHODS:
        raise InputError(f"unknown method {name!r}; the known ones are {', '.join(METHODS)}")


def find_method(name: str) -> "Callable[[Question, Evaluator, Root], Method]":
    check_method(name)
    maker: Callable[[Question, Evaluator, Root], Method] = resolve_name(f"{__name__}.{METHODS[name]}")
    return maker
