"""The games of a served page, what the player does in them, and the work that this calls for."""

from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from engine_proxy.service.jobs import Answer, Explain
from engine_proxy.service.studying import Suppose
from engine_proxy.service.subject import Subject
from engine_proxy.service.surveying import hurried
from engine_proxy.web import supposing
from engine_proxy.web.agenda import Agenda, Post, Staff, Wish
from engine_proxy.web.lines import cells
from engine_proxy.web.tree import Game, Node, next_revision
from engine_proxy.web.views import game_entry, game_head, node_entry
from explain.analysis import Analysis
from explain.errors import InputError
from explain.explanation import Progress
from explain.methods import COMPARING_METHODS
from explain.position import Colour

SUPPOSING, LOOKING, PREPARING, GRADING, CATCHING_UP = 5, 4, 3, 2, 1
"""Priorities."""


class Place(NamedTuple):
    game: Game
    node: Node


class Room:
    mode = ""
    scid = True
    """Whether a saved PGN gets the tags of Scid's heat map."""

    def __init__(self, staff: Staff, post: Post) -> None:
        self.staff, self._agenda = staff, Agenda(staff, post)
        self.games: dict[str, Game] = {}
        self.place: Place | None = None
        """Where the player looks."""
        self.trouble = ""
        self.revision = next_revision()
        """Not below that of any change."""
        self._supposed: tuple[int, supposing.Supposition, str] | None = None
        self._answer: dict[str, Any] = {}
        self._is_closed = False

    def settle(self) -> None:
        """Follows every change."""
        self._agenda.keep({} if self._is_closed else dict(self._wishes()))
        self.revision = next_revision()

    def fail(self, cause: str) -> None:
        self.trouble, self.revision = cause, next_revision()

    def close(self) -> None:
        self._is_closed = True

    def state(self, since: int) -> dict[str, Any]:
        """All but the details of each move, as far as it is newer than a revision."""
        changed = {
            game.id: {"nodes": list(map(node_entry, nodes)), **game_head(game)}
            for game in self.games.values()
            if (nodes := [node for node in game.nodes if node.revision > since]) or game.revision > since
        }
        facts = {"revision": self.revision, "trouble": self.trouble, "answer": self._answer, "closed": self._is_closed}
        return facts | {"games": self.entries(), "changed": changed}

    def entries(self) -> list[dict[str, Any]]:
        return [game_entry(game.id, game.title, game.heading, game.root.history.game) for game in self.games.values()]

    def game(self, identity: str) -> Game:
        if identity not in self.games:
            raise InputError("this game is no longer open")
        return self.games[identity]

    def at(self, game: str, node: int) -> Place:
        found = self.game(game)
        if not 0 <= node < len(found.nodes) or found.nodes[node].kind == "gone":
            raise InputError("the game has no such move")
        return Place(found, found.nodes[node])

    def look(self, place: Place | None) -> None:
        """What has failed is tried again."""
        self.place, self._supposed = place, None
        if place:
            place.node.change(error="")

    def play(self, place: Place, move: str, *, is_trial: bool) -> Node:
        """A trial leaves no trace in the list of moves."""
        game, parent = place
        node = game.play(parent, move, "candidate")
        if node.kind == "candidate" and is_trial:
            node.change(is_trial=True)
        elif node.kind == "candidate":
            node.change(kind="game" if self._is_open_end(place) else "variation")
        self.look(Place(game, node))
        return node

    def suppose(
        self, place: Place, board: str, to_move: Colour, point: str | None, *, is_before: bool
    ) -> dict[str, Any]:
        """Sets up a board, and then makes the map's own edit of any `point`. The agent's answer comes as a change."""
        node, self.place, self._supposed = place.node, place, None
        step = node.step if is_before else None
        origin, move = (step.position, step.move) if step else (node.position, "")
        number, error = next_revision(), ""
        words = supposing.condition(origin, board, to_move)
        try:
            asked = supposing.Supposition(supposing.set_up(origin, board, to_move), words)
            if point:
                explanation = next(iter(node.explanations), None) if step and not words else None
                asked = supposing.touched(asked.position, point, move, explanation)
                board = cells(asked.position.describe())
                words = supposing.condition(origin, board, to_move) if words else asked.condition
            if ending := asked.position.ending:
                raise InputError(f"the game would be over: {ending.reason}")
            self._supposed = (number, asked, move) if words else None
        except InputError as refusal:
            error = str(refusal)
        return {"number": number, "board": board, "condition": words, "error": error}

    def _is_open_end(self, place: Place) -> bool:
        """Whether a move from there continues the game itself."""
        return False

    def _wishes(self) -> Iterator[tuple[Hashable, Wish]]:
        if self.place and self._supposed:
            yield self._supposed[0], self._supposition(self.place.game, *self._supposed)
        # One at a time, so that a move which was being prepared goes on when the player reaches it.
        for game, node, priority in self._unexplained():
            if _needs_work(node):
                yield (node, priority >= PREPARING, priority < 0), self._explanation(game, node, priority)
                break

    def _unexplained(self) -> Iterator[tuple[Game, Node, int]]:
        """In the order of urgency."""
        if self.place:
            game, node = self.place
            yield game, node, LOOKING
            if node.next:
                yield game, node.next, PREPARING

    def _explanation(self, game: Game, node: Node, priority: int) -> Wish:
        def job() -> Explain:
            agent, settings = self.staff.judge(node.history.game)
            subject, versus = self._question(game, node)
            settings = hurried(settings) if game.line.get("effort_share", 1) < 1 else settings
            versus = versus if settings.method in COMPARING_METHODS else None
            return Explain(agent, settings, subject, versus, is_for_show=True)

        def receive(answer: Answer) -> None:
            self._receive(game, node, answer)
            self.staff.log(answer, game)

        def advance(progress: Progress) -> None:
            self._receive(game, node, Answer(progress.partial(), node.ply, final=False))

        return Wish(job, priority, receive, lambda cause: node.change(error=cause), advance)

    def _receive(self, game: Game, node: Node, answer: Answer) -> None:
        if not node.step:
            node.change(is_explained=answer.final)
            node = game.play(node, answer.explanation.move, "candidate")
        node.explain(answer.explanation, final=answer.final)

    def _question(self, game: Game, node: Node) -> tuple[Subject, str | None]:
        """The player's own move is compared with the game's, and any other fault with the best move."""
        if not (node.step and node.parent):
            return Subject(node.history, None, "evaluator"), None
        is_own, played = node.kind in ("variation", "candidate"), node.parent.child("game")
        subject = Subject(node.step.before, node.step.move, "user" if is_own else "played")
        if is_own and played and played.step and played.step.before == node.step.before:
            if known := played.analysis:  # The game's move and the best one keep the values that they have in the game.
                if known.best.line[0] == node.step.move:  # The game's move need not be the next best.
                    return subject._replace(known=(known.best,)), None
                subject = subject._replace(known=(known.best, known.move))
            return subject, played.step.move
        analysis = self._analysis(game, node)
        return subject._replace(analysis=analysis), analysis.best.line[
            0
        ] if analysis and analysis.severity >= 1 else None

    def _analysis(self, game: Game, node: Node) -> Analysis | None:
        return node.analysis

    def _supposition(self, game: Game, number: int, asked: supposing.Supposition, move: str) -> Wish:
        def job() -> Suppose:
            return Suppose(self.staff.judge(game.root.history.game)[0], asked.position, move, asked.expected)

        def end(answer: dict[str, Any]) -> None:
            self._supposed, self._answer = None, answer | {"number": number}

        return Wish(
            job,
            SUPPOSING,
            lambda found: end(supposing.answer(asked, move, *found)),
            lambda cause: end({"error": cause}),
        )


def _needs_work(node: Node) -> bool:
    """A position without moves stands for the agent's choice in it."""
    if node.is_explained or node.error:
        return False
    return bool(node.step) or not (
        node.position.ending or node.next or any(each.is_explained for each in node.children)
    )
