"""Explains why a Go or chess engine chose its move."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from explain.errors import EvaluatorError, ExplainError, InputError
from explain.explanation import EvaluatorInfo, Explanation, Progress

if TYPE_CHECKING:
    from adapters.agents.networks.torch_export import export_module as export_module
    from adapters.agents.python_agents import FunctionAgent, ModelAgent
    from adapters.games.board import Board
    from engine_proxy.config.settings import Settings, load_settings
    from engine_proxy.explainer import Evaluation, Explainer
    from engine_proxy.output import Picture, save_explanation, side_by_side
    from engine_proxy.own_method import Method
    from engine_proxy.render.text import as_text
    from engine_proxy.research.cases import Case, read_cases
    from engine_proxy.research.measures import Scorecard, score_methods
    from engine_proxy.research.pairs import Pair, find_pairs
    from engine_proxy.research.statistics import Estimate
    from engine_proxy.runs.matches.config import Match, Player, PythonPlayer, load_match
    from engine_proxy.runs.matches.match import play_match
    from engine_proxy.runs.matches.result import MatchResult
    from engine_proxy.runs.review import ReviewResult, review
    from engine_proxy.runs.survey import Selection
    from engine_proxy.service.log import read_explanations, read_log
    from engine_proxy.web.report import write_report
    from explain.values import Values

# ONNX Runtime reads this as it is imported. Its own call to switch telemetry off comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
Explanation.draw = lambda explanation: import_module("engine_proxy.render.picture").as_svg(explanation)

__all__ = [
    "Board",
    "Case",
    "Estimate",
    "Evaluation",
    "EvaluatorError",
    "EvaluatorInfo",
    "ExplainError",
    "Explainer",
    "Explanation",
    "FunctionAgent",
    "InputError",
    "Match",
    "MatchResult",
    "Method",
    "ModelAgent",
    "Pair",
    "Picture",
    "Player",
    "Progress",
    "PythonPlayer",
    "ReviewResult",
    "Scorecard",
    "Selection",
    "Settings",
    "Values",
    "as_text",
    "find_pairs",
    "load_match",
    "load_settings",
    "play_match",
    "read_cases",
    "read_explanations",
    "read_log",
    "review",
    "save_explanation",
    "score_methods",
    "side_by_side",
    "write_report",
]

# Imported on first use, so that a GUI's handshake does not wait for NumPy.
_HOMES = {
    "adapters.agents.networks.torch_export": "export_module",  # Not in __all__, since it needs PyTorch.
    "adapters.agents.python_agents": "FunctionAgent ModelAgent",
    "engine_proxy.config.settings": "Settings load_settings",
    "engine_proxy.explainer": "Evaluation Explainer",
    "engine_proxy.output": "Picture save_explanation side_by_side",
    "engine_proxy.render.text": "as_text",
    "engine_proxy.runs.matches.config": "Match Player PythonPlayer load_match",
    "engine_proxy.runs.matches.match": "play_match",
    "engine_proxy.runs.matches.result": "MatchResult",
    "engine_proxy.runs.review": "ReviewResult review",
    "engine_proxy.runs.survey": "Selection",
    "engine_proxy.service.log": "read_explanations read_log",
    "engine_proxy.web.report": "write_report",
    "adapters.games.board": "Board",
    "engine_proxy.own_method": "Method",
    "engine_proxy.research.cases": "Case read_cases",
    "engine_proxy.research.measures": "Scorecard score_methods",
    "engine_proxy.research.pairs": "Pair find_pairs",
    "engine_proxy.research.statistics": "Estimate",
    "explain.values": "Values",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(home), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
