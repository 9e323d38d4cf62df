"""Explains why a Go or chess engine chose its move."""

from importlib import import_module
from typing import TYPE_CHECKING

from explain.errors import EvaluatorError, ExplainError, InputError

if TYPE_CHECKING:
    from adapters.agents.networks.torch_export import export_module as export_module
    from adapters.agents.python_agents import Board, FunctionAgent, ModelAgent
    from engine_proxy.config.settings import Settings, load_settings
    from engine_proxy.explainer import Explainer
    from engine_proxy.output import save_explanation
    from engine_proxy.render.text import as_text
    from engine_proxy.runs.matches.config import Match, Player, PythonPlayer, load_match
    from engine_proxy.runs.matches.match import play_match
    from engine_proxy.runs.matches.result import MatchResult
    from engine_proxy.runs.review import ReviewResult, review
    from engine_proxy.runs.survey import Selection
    from engine_proxy.service.log import read_log
    from engine_proxy.web.report import write_report
    from explain.driver import Progress
    from explain.explanation import EvaluatorInfo, Explanation

__all__ = [
    "Board",
    "EvaluatorError",
    "EvaluatorInfo",
    "ExplainError",
    "Explainer",
    "Explanation",
    "FunctionAgent",
    "InputError",
    "Match",
    "MatchResult",
    "ModelAgent",
    "Player",
    "Progress",
    "PythonPlayer",
    "ReviewResult",
    "Selection",
    "Settings",
    "as_text",
    "load_match",
    "load_settings",
    "play_match",
    "read_log",
    "review",
    "save_explanation",
    "write_report",
]

# Imported on first use, so that a GUI's handshake does not wait for NumPy.
_HOMES = {
    "Board": "adapters.agents.python_agents",
    "EvaluatorInfo": "explain.explanation",
    "Explainer": "engine_proxy.explainer",
    "Explanation": "explain.explanation",
    "FunctionAgent": "adapters.agents.python_agents",
    "Match": "engine_proxy.runs.matches.config",
    "MatchResult": "engine_proxy.runs.matches.result",
    "ModelAgent": "adapters.agents.python_agents",
    "Player": "engine_proxy.runs.matches.config",
    "Progress": "explain.driver",
    "PythonPlayer": "engine_proxy.runs.matches.config",
    "ReviewResult": "engine_proxy.runs.review",
    "Selection": "engine_proxy.runs.survey",
    "Settings": "engine_proxy.config.settings",
    "as_text": "engine_proxy.render.text",
    "export_module": "adapters.agents.networks.torch_export",  # Not in __all__, since it needs PyTorch.
    "load_match": "engine_proxy.runs.matches.config",
    "load_settings": "engine_proxy.config.settings",
    "play_match": "engine_proxy.runs.matches.match",
    "read_log": "engine_proxy.service.log",
    "review": "engine_proxy.runs.review",
    "save_explanation": "engine_proxy.output",
    "write_report": "engine_proxy.web.report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)
