"""Checks that an engine can be explained, by explaining one of its moves."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from adapters.agents.agent import Agent
from adapters.games.game import GAMES, game_named, variant_of
from adapters.support.processes import command_line
from engine_proxy.commands.install.finder import detect_game
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.service.desk import Desk
from engine_proxy.service.jobs import Explain
from engine_proxy.service.log import Log
from engine_proxy.service.service import Service
from engine_proxy.service.subject import Subject
from explain.errors import ExplainError, InputError
from explain.explanation import Explanation

Report = Callable[[str, str, str], None]
"""Takes a verdict (`ok`, `note`, `FAIL` or `mend`), a topic and a sentence."""

_SECONDS = 10.0
_KINDS = {
    "network": "the engine's own network",
    "engine": "further processes of the engine",
    "surrogate": "a surrogate network, not the engine that plays",
}
_MENDING = {
    "config": "Correct that file, or store the engine again: engine-proxy setup --name NAME -- COMMAND",
    "engine": "Make the engine's own command work in a terminal, then store it: engine-proxy setup -- COMMAND",
    "log": "Name a file in a folder that you may write to.",
    "explanation": "If the network is at fault, download it again or give --model FILE; if the device, --device cpu.",
}


def report_failure(topic: str, error: ExplainError, report: Report) -> None:
    report("FAIL", topic, str(error))
    report("mend", "", _MENDING[topic])


def check(settings: Settings, game: str | None, report: Report) -> bool:
    """The game may be None if the settings name an engine."""
    topic = "engine"
    try:
        agent = _check_engine(settings, game, report)
        if settings.log:
            topic = "log"
            report("ok", topic, str(Log(settings.log).path))
        topic = "explanation"
        _describe(_explain(agent, settings), report)
    except ExplainError as error:
        report_failure(topic, error, report)
        return False
    return True


def _check_engine(settings: Settings, game: str | None, report: Report) -> Agent:
    agent = locate_agent(settings, game or GAMES[0])
    if agent.engine is None:
        return agent
    played = detect_game(agent.engine, settings.variant or (game and variant_of(game)))
    if game not in (None, played):
        raise InputError(f"{agent.engine.words[0]} plays {played}, and not {game}")
    report("ok", "engine", f"{command_line(*agent.engine.words)} starts, and plays {played}")
    return locate_agent(settings, played)


def _explain(agent: Agent, settings: Settings) -> Explanation:
    history = (game := game_named(agent.game)).start
    for move in game.opening.split():
        history = history.then(move)
    with closing(Service(Desk())) as service:
        budgeted = replace(settings, seconds=settings.seconds or _SECONDS)
        explanation = service.run(Explain(agent, budgeted, Subject(history, None, "evaluator"))).explanation
    if not explanation.scores:
        raise InputError(f"no point was scored in {explanation.seconds:.0f} s; allow more with --seconds")
    return explanation


def _describe(explanation: Explanation, report: Report) -> None:
    evaluator = explanation.evaluator
    reason = evaluator.settings.get("reason")
    report("ok", "evaluator", f"{evaluator.name}: {_KINDS[evaluator.kind]}" + (f" ({reason})" if reason else ""))
    report("ok", "device", evaluator.device)
    if evaluator.notice:
        report("note", "", evaluator.notice)
    work = f"{len(explanation.scores)} points scored in {explanation.seconds:.1f} s"
    report("ok", "explanation", f"{explanation.move} by the method {explanation.method}: {work}")
    if not explanation.complete:
        report("note", "", "a whole map takes longer, so GUIs show it as it fills in; a smaller network or a GPU helps")
