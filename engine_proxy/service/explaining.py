"""One explanation from start to end: the choice of move, the map with its verdict, the coach's story, the sentences."""

import math
import time
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace
from functools import partial

from adapters.agents.agent import Agent
from adapters.agents.lookahead import trying
from adapters.games.coach import Lesson
from adapters.games.game import game_named
from engine_proxy.config.settings import Settings
from engine_proxy.render.text import reasons
from engine_proxy.service.subject import Subject
from explain.analysis import EFFORTS, Analysis, Heard
from explain.driver import Driver, require_unfinished
from explain.evaluation import Request
from explain.explanation import Explanation, Progress
from explain.method import Question
from explain.methods import COMPARING_METHODS, find_method
from explain.methods.formula import Formula
from explain.position import Edit, Position

_PATIENCE = 5.0


def explain(
    load: Callable[[], Driver],
    agent: Agent,
    settings: Settings,
    subject: Subject,
    versus: str | None,
    is_for_show: bool,
    stopped: Callable[[], bool],
    on_progress: Callable[[Progress], None] | None,
) -> Explanation:
    history, position, effort = subject.history, subject.history.position(), EFFORTS[settings.effort]
    require_unfinished(position)
    move, other = (None if name is None else position.parse_move(name) for name in (subject.move, versus))
    driver, is_judged = load().suited_to(position), settings.method in COMPARING_METHODS
    if driver.evaluator.info.settings.get("remembers"):
        driver = copy(driver)  # It shares the cache.
        driver.series = hash((subject, versus, settings.method))
    choice = driver.best_move(position, history, effort) if move is None else move
    question = Question(
        position,
        choice,
        other,
        subject.chosen_by,
        settings.importance,
        effort,
        history,
        _heard(subject, agent, driver, position),
        subject.analysis,
        _PATIENCE if is_for_show and effort <= 1 else math.inf,
    )
    driver = trying(driver, [choice] if other is None else [choice, other])
    seconds = settings.seconds or driver.evaluator.info.settings.get("default_seconds")
    start = time.perf_counter()

    def is_over() -> bool:
        return stopped() or time.perf_counter() - start > (seconds or math.inf)

    if move is None and is_judged and driver.evaluator.searches:
        question = _second_thoughts(driver, question, is_over)
    found = driver.explain(question, settings.method, stopped=is_over, on_progress=on_progress)
    if subject.known:
        found.assessment.pop("analysed_by", None)
    if is_judged and "grade" in found.assessment:
        analysis = Analysis.from_assessment(found.assessment, found.evaluator.temperature)
        search, evaluate = partial(driver.search, stopped=is_over), partial(driver.results, stopped=is_over)
        lesson = Lesson(history, position, analysis, found, search, evaluate, driver.can_search(position))
        found.assessment.update(game_named(position.game).coach.tell(lesson))
    notices = [found.evaluator.notice, _idle_settings(agent, settings, driver, position)]
    if seconds and not settings.seconds and not found.complete and is_over() and not stopped():
        notices.append(f"this engine is slow to ask, so the work ended after {seconds:g} s; --seconds allows more")
    info = replace(found.evaluator, notice="; ".join(filter(None, notices)) or None)
    return replace(found, evaluator=info, reasons=reasons(found), seconds=round(time.perf_counter() - start, 4))


def foresee(driver: Driver, asked: Sequence[tuple[Settings, Subject]], stopped: Callable[[], bool]) -> None:
    """Fills the cache. A network on a CPU is already as busy with one position, and an engine gains nothing."""
    info = driver.evaluator.info
    if driver.evaluator.searches or info.kind == "engine" or (info.device == "cpu" and "sha256" in info.settings):
        return
    positions = [subject.history.position() for _, subject in asked]
    driver.results(list(map(Request, positions)), stopped)
    edits: list[Edit] = []
    for (settings, subject), position in zip(asked, positions, strict=True):
        move = position.parse_move(subject.move) if subject.move else driver.best_move(position)
        if isinstance(method := find_method(settings.method), Formula):
            edits += [edit for edit in method.edits(Question(position, move)) if edit.occupied or method.empty]
        elif settings.effort != "quick":
            edits += position.gentle_edits(move)
    driver.results([Request(edit.position) for edit in edits if edit.position], stopped)


def _heard(subject: Subject, agent: Agent, driver: Driver, position: Position) -> list[Heard]:
    if not subject.heard:
        return [Heard(option, math.inf) for option in subject.known]
    from adapters.agents.hearing import heard_from  # Only a proxy needs both protocols' readers.

    return heard_from(subject.heard, agent, driver.evaluator.info, position)


def _second_thoughts(driver: Driver, question: Question, stopped: Callable[[], bool]) -> Question:
    """A search that is asked for its own choice must not then find fault with it."""
    analysis = driver.root(question, stopped).settle()
    if analysis and (better := question.position.parse_move(analysis.best.line[0])) not in (
        question.move,
        question.versus,
    ):
        was_heard = analysis.is_heard
        question = replace(question, move=better, heard=[Heard(analysis.best, math.inf)])
        analysis = driver.root(question, stopped).settle()
        analysis = analysis and analysis._replace(is_heard=was_heard)
    return replace(question, analysis=analysis)


def _idle_settings(agent: Agent, settings: Settings, driver: Driver, position: Position) -> str | None:
    """Names those that the user has changed, and that make no difference with this agent and method."""
    used, is_judged = driver.evaluator.info.settings, settings.method in COMPARING_METHODS
    counts = {
        "visits": "visits" in used or bool(agent.builtin and agent.engine),
        "depth": "depth" in used and not is_judged,
    }
    has_effort = any(counts.values()) or (is_judged and (agent.effort == "quick" or driver.can_search(position)))
    works = counts | {"effort": has_effort, "candidates": "candidates" in used}
    idle = [name for name, does in works.items() if not does and getattr(agent, name) != getattr(Settings, name)]
    if settings.importance != Settings.importance and is_judged:
        idle.append("importance")
    advice = "; --effort sets how deep the searches go" if has_effort and {"depth", "visits"} & set(idle) else ""
    return f"with this agent and method, these settings have no effect: {', '.join(idle)}{advice}" if idle else None
