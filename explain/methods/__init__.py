"""The table of methods. Each is imported when it is used, so that checking a name needs no NumPy."""

from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from explain.errors import InputError

if TYPE_CHECKING:
    from explain.evaluation import Evaluator
    from explain.method import Method, Question
    from explain.root import Root

Maker = Callable[["Question", "Evaluator", "Root"], "Method"]

DEFAULT_METHOD = "advantage"
METHODS = (DEFAULT_METHOD, "paper", "sarfa", "iyer", "greydanus")
COMPARING_METHODS = (DEFAULT_METHOD,)
"""Those that take `versus`, and that give a verdict."""
GIVEN: dict[str, Maker] = {}
"""Those that a script has given to this process, by name."""


def method_names() -> list[str]:
    return list(dict.fromkeys([*METHODS, *GIVEN, *_installed()]))


def check_method(name: str) -> None:
    if name not in METHODS and name not in method_names():
        raise InputError(f"unknown method {name!r}; the known ones are {', '.join(method_names())}")


def find_method(name: str, importance: str = "probability") -> Maker:
    from explain.methods.advantage import start
    from explain.methods.formula import Formula
    from explain.methods.published import published

    check_method(name)
    if name in METHODS:
        return start if name == DEFAULT_METHOD else published(name, importance)
    if name in GIVEN:
        return GIVEN[name]
    try:
        found = _installed()[name].load()
    except Exception as error:  # The code is another package's, and may raise anything.
        raise InputError(f"the method {name} is installed, but cannot be loaded: {error}") from error
    return found if isinstance(found, Formula) else Formula(found)


@cache
def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points

    return {entry.name.lower(): entry for entry in entry_points(group="engine_proxy.methods")}
