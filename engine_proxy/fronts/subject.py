"""Decides which move, in which position, an `explain` command means."""

from collections.abc import Hashable
from typing import Generic, NamedTuple, TypeVar

from adapters.records.history import History
from engine_proxy.fronts.query import Query
from engine_proxy.service.subject import Subject
from explain.errors import InputError

H_co = TypeVar("H_co", bound=History, covariant=True)


class Choice(NamedTuple):
    """A move that the engine picked, and where."""

    history: History
    move: str
    lines: tuple[str, ...] = ()
    """The analysis that it gave with it, if all moves were open to it."""


class Situation(NamedTuple, Generic[H_co]):
    """What a proxy has learnt from the traffic."""

    history: H_co
    decision: Choice | None = None
    analysis: Choice | None = None
    diagram: list[str] | None = None
    """The board as the engine itself shows it, if it does."""

    @property
    def key(self) -> Hashable:
        """Stays the same while an analysis only goes deeper."""
        return self.history, self.decision and self.decision[:2], self.analysis and self.analysis[:2]


class Asked(NamedTuple):
    """It takes the rules to resolve, so that is left to the worker."""

    query: Query
    situation: Situation[History]

    def resolved(self) -> Subject:
        subject, choices = resolve(*self), filter(None, (self.situation.analysis, self.situation.decision))
        heard = (choice.lines for choice in choices if choice.lines and choice.history == subject.history)
        return subject._replace(heard=next(heard, ()))


def resolve(query: Query, situation: Situation[History]) -> Subject:
    history, decision, analysis, diagram = situation
    position = history.position()
    if diagram is not None and diagram != position.describe()["board"]:
        raise unknown_position("the engine shows another board than its commands lead to")
    target = query.target
    if target is None and query.colour:
        target = "next" if query.colour == position.mover else "last"
    if target is None and decision and _is_current(decision, history):
        return Subject(decision.history, decision.move, "engine")
    if target == "last":
        if not history.ply:
            raise InputError("no move has been played")
        return Subject(history.at(history.ply - 1), history.move_at(history.ply - 1), "played")
    if target not in (None, "next"):
        if query.colour not in (None, position.mover):
            raise InputError(f"{position.mover} is to move, so {target:.20} cannot be explained for {query.colour}")
        return Subject(history, target, "user")
    if analysis and analysis.history.same_board(history) and analysis.history.position().mover == position.mover:
        return Subject(history, analysis.move, "analysis")
    return Subject(history, None, "evaluator")


def unknown_position(reason: str) -> InputError:
    return InputError(f"the position is not known: {reason}; set it up again")


def _is_current(decision: Choice, history: History) -> bool:
    return history.same_board(decision.history) or history.same_board(decision.history.then(decision.move))
