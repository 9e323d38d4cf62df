"""Explains why a Go or chess engine chose its move."""

import os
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
    from explain.explanation import EvaluatorInfo, Explanation, Progress

# ONNX Runtime reads this as it is imported. Its own call to switch telemetry off comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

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
    "adapters.agents.networks.torch_export": "export_module",  # Not in __all__, since it needs PyTorch.
    "adapters.agents.python_agents": "Board FunctionAgent ModelAgent",
    "engine_proxy.config.settings": "Settings load_settings",
    "engine_proxy.explainer": "Explainer",
    "engine_proxy.output": "save_explanation",
    "engine_proxy.render.text": "as_text",
    "engine_proxy.runs.matches.config": "Match Player PythonPlayer load_match",
    "engine_proxy.runs.matches.match": "play_match",
    "engine_proxy.runs.matches.result": "MatchResult",
    "engine_proxy.runs.review": "ReviewResult review",
    "engine_proxy.runs.survey": "Selection",
    "engine_proxy.service.log": "read_log",
    "engine_proxy.web.report": "write_report",
    "explain.explanation": "EvaluatorInfo Explanation Progress",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
