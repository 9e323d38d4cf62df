"""Explains why a Go or chess engine chose its move."""

from importlib import import_module
from typing import TYPE_CHECKING

from explain.errors import EvaluatorError, ExplainError, InputError

if TYPE_CHECKING:
    from engine_proxy.explainer import Explainer
    from engine_proxy.log import read_log
    from engine_proxy.render.text import as_text
    from engine_proxy.settings import Settings, load_settings
    from explain.driver import Progress
    from explain.explanation import EvaluatorInfo, Explanation

__all__ = [
    "EvaluatorError",
    "EvaluatorInfo",
    "ExplainError",
    "Explainer",
    "Explanation",
    "InputError",
    "Progress",
    "Settings",
    "as_text",
    "load_settings",
    "read_log",
]

# Imported on first use, so that a GUI's handshake does not wait for NumPy.
_HOMES = {
    "EvaluatorInfo": "explain.explanation",
    "Explainer": "engine_proxy.explainer",
    "Explanation": "explain.explanation",
    "Progress": "explain.driver",
    "Settings": "engine_proxy.settings",
    "as_text": "engine_proxy.render.text",
    "load_settings": "engine_proxy.settings",
    "read_log": "engine_proxy.log",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
