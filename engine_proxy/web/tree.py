"""A game as the page knows it: its moves, variations and candidates, and all that has been found out about each."""

import itertools
import pickle
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from adapters.games.game import game_named
from adapters.records.formats import Heading, Record
from adapters.records.history import History
from explain.analysis import FAULTS, Analysis
from explain.evidence import Assessment
from explain.explanation import EvaluatorInfo, Explanation
from explain.position import Position

Kind = Literal["game", "undone", "variation", "candidate", "gone"]
"""A move of the main line; one that was taken back; the player's own; one that was only asked about; none any more."""

next_revision = itertools.count(1).__next__
"""Every change gets a number, so that a browser can ask for those that it lacks."""


def for_first(position: Position, win: float | None, lead: float | None) -> dict[str, float | None]:
    """The mover's chance and lead, as those of the side that begins a game."""
    if position.mover == game_named(position.game).first:
        return {"win": win, "lead": lead}
    return {"win": None if win is None else round(1 - win, 4), "lead": None if lead is None else -lead}


class Step(NamedTuple):
    """A move. Its position differs from its parent node's where a log has gaps."""

    before: History
    position: Position
    move: str


@dataclass(eq=False)
class Node:
    """A position, and the move that led to it."""

    id: int
    parent: "Node | None"
    kind: Kind
    ply: int
    history: History
    position: Position
    step: Step | None = None
    children: list["Node"] = field(default_factory=list)
    assessment: Assessment = field(default_factory=Assessment)
    """The one source of the move's grade, values and lines."""
    judge: EvaluatorInfo | None = None
    win: float | None = None
    lead: float | None = None
    """After the move, for the side that begins a game."""
    is_explained: bool = False
    """Whether no more work on it is wanted."""
    is_trial: bool = False
    """A candidate that the player has tried in place of a mistake."""
    error: str = ""
    revision: int = field(default_factory=next_revision)
    _packed: dict[str, bytes] = field(default_factory=dict)

    @property
    def explanations(self) -> list[Explanation]:
        """The latest of each method. They are kept packed, since a long game's would fill a hundred megabytes."""
        return [pickle.loads(zlib.decompress(packed)) for packed in self._packed.values()]

    @property
    def analysis(self) -> Analysis | None:
        if self.judge and "effort" in self.assessment:  # Release 0.1.0 and the published methods make none.
            return Analysis.from_assessment(self.assessment, self.judge.temperature)
        return None

    @property
    def has_map(self) -> bool:
        return bool(self._packed)

    @property
    def is_fault(self) -> bool:
        return self.assessment.get("grade") in FAULTS

    def child(self, kind: Kind) -> "Node | None":
        return next((child for child in self.children if child.kind == kind), None)

    @property
    def next(self) -> "Node | None":
        return self.child("game") or self.child("undone") or self.child("variation")

    def line(self) -> Iterator["Node"]:
        """The moves that follow."""
        node = self.next
        while node:
            yield node
            node = node.next

    def change(self, **fields: Any) -> None:
        if any(getattr(self, name) != value for name, value in fields.items()):
            vars(self).update(fields, revision=next_revision())

    def assess(self, assessment: Assessment, judge: EvaluatorInfo | None) -> None:
        assert self.step
        numbers: Mapping[str, Any] = assessment.get("move", assessment)
        standing = for_first(self.step.position, numbers.get("win"), numbers.get("lead"))
        self.change(assessment=assessment, judge=judge, **standing)

    def explain(self, explanation: Explanation, *, final: bool) -> None:
        """A finished map is never replaced by a partial one."""
        if not final and self.is_explained and explanation.method in self._packed:
            return
        if "grade" in explanation.assessment or (final and "grade" not in self.assessment):
            self.assess(explanation.assessment, explanation.evaluator)
        packed = zlib.compress(pickle.dumps(explanation), 1)
        self.change(_packed=self._packed | {explanation.method: packed}, is_explained=final, error="")

    def forget(self) -> None:
        self.change(_packed={}, is_explained=False, assessment={}, win=None, lead=None)


class Game:
    def __init__(self, identity: str, title: str, start: History, record: Record | None = None) -> None:
        self.id, self.title, self.record = identity, title, record
        self.heading = record.heading() if record else Heading()
        self.root = Node(0, None, "game", 0, start, start.position())
        self.nodes = [self.root]
        self.line: Mapping[str, Any] = {}
        """The game's line in a log, or the latest version of it."""
        self.number = 0
        """As a front counts games."""
        self.is_grading = False
        self.error = ""
        self.revision = next_revision()
        self.starts = {start: self.root}
        """A GUI may start anew from any position of the game."""
        self._moves: dict[History, Node] = {}

    def change(self, **fields: Any) -> None:
        vars(self).update(fields, revision=next_revision())

    def main_line(self) -> list[Node]:
        return list(itertools.takewhile(lambda node: node.kind == "game", self.root.line()))

    def find(self, history: History) -> Node | None:
        if not (ply := history.ply):
            return self.starts.get(history)
        return self._moves.get(history.at(ply - 1).then(history.move_at(ply - 1)))

    def reach(self, history: History, kind: Kind) -> Node:
        """Adds the moves that are new. Raises InputError if they cannot be replayed."""
        known = next((ply for ply in range(history.ply, 0, -1) if self.find(history.at(ply))), 0)
        node = self.find(history.at(known)) or self.root
        if known == history.ply:
            return node
        positions = list(itertools.islice(history.positions(), known, None))
        for ply, (origin, position) in enumerate(itertools.pairwise(positions), known):
            node = self.add(node, Step(history.at(ply), origin, history.move_at(ply)), kind, position)
            node.history = history.at(ply + 1)
        return node

    def play(self, parent: Node, move: str, kind: Kind, before: History | None = None) -> Node:
        """`before` takes the place of the parent's own history. Raises InputError unless the move is legal."""
        before = before or parent.history
        origin = parent.position if before == parent.history else before.position()
        index = origin.parse_move(move)
        step = Step(before, origin, origin.move_name(index))
        return self._moves.get(before.then(step.move)) or self.add(parent, step, kind, origin.play(index))

    def add(self, parent: Node, step: Step, kind: Kind, position: Position) -> Node:
        node = Node(len(self.nodes), parent, kind, parent.ply + 1, step.before.then(step.move), position, step)
        self.nodes.append(node)
        parent.children.append(node)
        self._moves[node.history] = node
        return node

    def remove(self, node: Node) -> None:
        assert node.parent and node.step
        node.parent.children.remove(node)
        del self._moves[node.step.before.then(node.step.move)]
        node.change(kind="gone")
