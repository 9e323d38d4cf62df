"""Reviews game records: surveys each game, explains the chosen moves, and writes annotated copies."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from adapters.agents.python_agents import PythonAgent, as_evaluator
from adapters.records.formats import Record
from adapters.records.history import History
from adapters.records.text import check_limit
from adapters.support.files import errors_about
from engine_proxy.config.locate import locate_agent
from engine_proxy.config.settings import Settings
from engine_proxy.own_method import AnyMethod, method_name
from engine_proxy.runs.copies import Copies, Reviewed
from engine_proxy.runs.explaining import ExplainMove, Judge
from engine_proxy.runs.run import LOG_NAME, REPORT_NAME, Run
from engine_proxy.runs.survey import Selection, Survey
from engine_proxy.service.ids import digest, game_digest
from engine_proxy.service.log import Line
from engine_proxy.service.subject import Subject
from engine_proxy.service.surveying import MAX_MOVES, hurried, stored_analysis
from explain.errors import InputError
from explain.explanation import FORMAT, Explanation
from explain.methods import COMPARING_METHODS


class ReviewResult(NamedTuple):
    games: int
    explanations: int
    failures: int
    """Files, games and moves that were reported and left out."""
    log: Path
    report: Path | None


class _Game(NamedTuple):
    record: Record
    history: History
    title: str
    game_id: str

    @property
    def id(self) -> str:
        return digest(self.game_id)


def review(
    files: Sequence[str | Path],
    out: str | Path,
    settings: Settings | None = None,
    *,
    selection: Selection | None = None,
    methods: Sequence[AnyMethod] = (),
    agent: PythonAgent | None = None,
    scheduler: str | None = None,
    scid: bool = True,
) -> ReviewResult:
    """Carries on with whatever `out` already holds. `agent` is one in Python, to judge in place of an engine."""
    settings, out = settings or Settings(), Path(out)
    names = list(dict.fromkeys(map(method_name, methods or [settings.method])))
    if agent is not None and (settings.engine or settings.model):
        raise InputError("give either an agent, or settings with an engine or a model")
    copies = Copies([files] if isinstance(files, str | Path) else files, out, settings, scid=scid)
    copies.check_player(selection or Selection())
    with Run(out / LOG_NAME, scheduler, settings.log) as run:
        work = _Review(run, copies, settings, selection or Selection(), names, agent)
        run.do("Finding mistakes", work.surveys)
        run.do("Explaining", work.explanations)
        for source in copies.names:
            copies.write(run, source, work.reviewed(source))
        failures = run.failures + work.unreadable
        return ReviewResult(work.games, work.explained, failures, out / LOG_NAME, run.report(out / REPORT_NAME))


class _Review:
    """Reads the inputs afresh for each pass, so that it holds one game at a time."""

    def __init__(
        self,
        run: Run,
        copies: Copies,
        settings: Settings,
        selection: Selection,
        methods: list[str],
        own: PythonAgent | None,
    ) -> None:
        self._run, self._names, self._records, self._settings = run, copies.names, copies.records, settings
        self._selection, self._methods, self._own = selection, methods, own
        self._judges: dict[str, Judge] = {}
        self._warnings = True
        self.games = self.explained = self.unreadable = 0

    def surveys(self) -> Iterator[Survey]:
        for game in chain.from_iterable(map(self._read, self._names)):
            kind = game.history.game
            judge = self._judge(kind)
            facts = {"format": FORMAT, "kind": "game", "game_id": game.game_id, "game": kind, "run": judge.setup}
            yield Survey(game.id, game.record, game.history, judge, self._selection, facts | {"title": game.title})
        self._warnings = False

    def explanations(self) -> Iterator[ExplainMove]:
        for game in chain.from_iterable(map(self._read, self._names)):
            if line := self._run.index.get(game.id):
                yield from self._moves(game, line | game.record.heading()._asdict())

    def reviewed(self, source: str) -> Iterator[Reviewed]:
        return (self._reviewed(game, line) for game in self._read(source) if (line := self._run.index.get(game.id)))

    def _reviewed(self, game: _Game, line: Line) -> Reviewed:
        logged, line = line, line | game.record.heading()._asdict()  # Another encoding gives other names.
        if (chosen := line | self._selection.choose(line)) != logged:  # An earlier run chose otherwise.
            self._run.write(chosen)
        if not self._selection.colours(line):
            self._run.warn(f"{game.record.label}: no player is named {self._selection.player}")
        found: dict[int, list[Explanation]] = {}
        for task in self._moves(game, line):
            if done := self._run.index.get(task.id):
                found.setdefault(done["ply"], []).append(Explanation.from_record(done))
        self.games, self.explained = self.games + 1, self.explained + sum(map(len, found.values()))
        return Reviewed(game.record, chosen, found)

    def _moves(self, game: _Game, line: Line) -> Iterator[ExplainMove]:
        judge = self._judge(game.history.game)
        for method in self._methods:
            asking = replace(judge, settings=replace(judge.settings, method=method))
            if line.get("effort_share", 1) < 1:
                asking = replace(asking, settings=hurried(asking.settings))
            for subject, versus, fields in self._questions(game.history, line, method in COMPARING_METHODS):
                identity = digest(game.game_id, subject.history.ply, subject.move, versus, method)
                yield ExplainMove(identity, game.game_id, asking, subject, versus, fields)

    def _questions(self, history: History, line: Line, compares: bool) -> Iterator[tuple[Subject, str | None, Line]]:
        """A method that cannot compare a mistake with the agent's choice explains each of the two."""
        if not history.ply and not history.position().ending:  # A bare position has only the agent's choice to show.
            yield Subject(history, None, "evaluator"), None, {}
        chosen = self._selection.choose(line)
        picked = sorted([*chosen["mistakes"], *chosen.get("highlights", ())])
        for ply in self._selection.eligible(line) if self._selection.every_move else picked:
            before, better = history.at(ply), line["best"][ply] if ply in chosen["mistakes"] else None
            fields = {"player": line[line["movers"][ply]], "loss": line["losses"][ply]}
            yield (
                Subject(before, line["moves"][ply], "played", stored_analysis(line, ply)),
                better if compares else None,
                fields,
            )
            if better and not compares:
                yield Subject(before, better, "evaluator"), None, {}

    def _judge(self, game: str) -> Judge:
        if game not in self._judges:
            name = as_evaluator(self._own).info.name if self._own else ""
            self._judges[game] = Judge(locate_agent(self._settings, game), self._settings, self._own, name)
            self._run.claim(game, self._judges[game].setup)
        return self._judges[game]

    def _read(self, source: str) -> Iterator[_Game]:
        name = self._names[source]
        try:
            for record in self._records(source):
                try:
                    history = record.history()
                    with errors_about(record.label):
                        check_limit(history.ply, MAX_MOVES, "moves to review")
                except InputError as error:
                    self._refuse(error)
                    continue
                title = name if record.number == 1 else f"{name}, game {record.number}"
                yield _Game(record, history, title, f"{name}#{record.number}-{game_digest(history)}")
        except InputError as error:
            self._refuse(error)

    def _refuse(self, error: InputError) -> None:
        if self._warnings:
            self.unreadable += 1
            self._run.warn(str(error))
