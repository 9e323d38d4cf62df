"""The live view: it follows a GUI's position, and files each map under the move that it is about."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from adapters.records.history import History
from engine_proxy.service.jobs import Answer
from engine_proxy.web.agenda import Post, Staff
from engine_proxy.web.room import Place, Room
from engine_proxy.web.tree import Game, Node
from explain.errors import InputError

KEPT_GAMES = 20
_FOLLOWING, _CATCHING_UP = -1, -2
_CAUGHT_UP_MOVES = 100


class Live(Room):
    mode = "live"

    def __init__(self, staff: Staff, post: Post) -> None:
        super().__init__(staff, post)
        self._now: Place | None = None
        """The GUI's position, or its last that was known."""
        self._ahead: Node | None = None
        """A move from there that has been asked about."""
        self._is_lost = False
        self._newest: Node | None = None
        self._earlier: Place | None = None
        """Where the game before this one stood."""
        self._number, self._games_begun = 0, 0

    def state(self, since: int) -> dict[str, Any]:
        now = None
        if self._now and not self._is_lost:
            now = {"game": self._now.game.id, "node": (self._ahead or self._now.node).id, "ahead": bool(self._ahead)}
        return super().state(since) | {"now": now}

    def follow(self, history: History, number: int, *, retracts: bool = False) -> None:
        """`number` changes when the GUI begins a game. If it `retracts`, the last position was only a guess."""
        if retracts and self._now and self._now.node is self._newest and self._newest.parent:
            self._now.game.remove(self._newest)
            self._now, self._newest = Place(self._now.game, self._newest.parent), None
        if self._now and not self._is_lost and (history, number) == (self._now.node.history, self._number):
            return
        try:
            game = self._game_for(history, number)
            known = len(game.nodes)
            node = self._reach(game, history)
        except InputError as error:
            self.lose(f"the position is not known: {error}")
            return
        self._now, self._ahead, self._number = Place(game, node), None, number
        self._is_lost, self.trouble, self._newest = False, "", node if node.id >= known else None
        node.change(error="")
        _make_main_line(node)

    def lose(self, cause: str) -> None:
        self._is_lost, self.trouble = True, cause

    def show(self, answer: Answer, histories: Sequence[History]) -> None:
        """The map belongs to the first of the games that leads to its position."""
        explanation = answer.explanation
        for history in (each.at(answer.ply) for each in histories if each.ply >= answer.ply):
            game, parent = next(self._places(history), (None, None))
            with suppress(InputError):
                if game and parent and _position(parent, history) == explanation.position:
                    node = game.play(parent, explanation.move, "candidate", history)
                    node.explain(explanation, final=answer.final and (explanation.complete or node.kind == "candidate"))
                    if self._now and (parent, history) == (self._now.node, self._now.node.history):
                        self._ahead = node
                    elif self._now and node is self._now.node:
                        self._ahead = None
                    return

    def _places(self, history: History) -> Iterator[Place]:
        games = [*([self._now.game] if self._now else []), *reversed(self.games.values())]
        return (Place(game, node) for game in games if (node := game.find(history)))

    def _game_for(self, history: History, number: int) -> Game:
        now, start = self._now, history.at(0)
        # Some GUIs begin a new game for each position that they analyse.
        earlier = now if number != self._number else self._earlier if now and _is_unused(now.game) else None
        if earlier and earlier.game.id in self.games and history.ply > 1 and _is_beside(earlier, history):
            if now and now is not earlier:
                self._drop(now.game)
            return earlier.game
        if now and number == self._number and (start in now.game.starts or _continues(now, start)):
            return now.game
        history.position()  # A game is begun only if it can be replayed.
        # A change of the komi or the rules leaves the moves, but none of the values.
        if now and (_is_unused(now.game) or (number == self._number and history.same_board(now.node.history))):
            title = self._drop(now.game)
        else:
            self._earlier, self._games_begun = now, self._games_begun + 1
            title = f"Game {self._games_begun}"
        game = Game(f"{self._games_begun}r{self.revision}", title, start)
        game.number, self.games[game.id] = number, game
        for old in list(self.games.values())[:-KEPT_GAMES]:
            self._drop(old)
        return game

    def _drop(self, game: Game) -> str:
        if self.place and self.place.game is game:
            self.look(None)
        return self.games.pop(game.id).title

    def _reach(self, game: Game, history: History) -> Node:
        if history.ply and (parent := game.find(history.at(history.ply - 1))):  # The usual case needs no replay.
            with suppress(InputError):
                game.play(parent, history.move_at(history.ply - 1), "game", history.at(history.ply - 1))
        node = game.reach(history, "game")
        if node.history != history:  # Stones were set up, or the turn was passed on.
            node.change(history=history, position=history.position())
        return node

    def _unexplained(self) -> Iterator[tuple[Game, Node, int]]:
        yield from super()._unexplained()
        if self._now and not self._is_lost:
            game, node = self._now
            yield game, node, _FOLLOWING
            if not node.error:  # All others would fail in the same way.
                moves = islice(reversed(game.main_line()), _CAUGHT_UP_MOVES)
                yield from ((game, move, _CATCHING_UP) for move in moves)


def _position(node: Node, history: History) -> dict[str, Any]:
    return (node.position if node.history == history else history.position()).describe()


def _make_main_line(node: Node) -> None:
    """The moves that it replaces were taken back. Those after the node stay, since a GUI may only be stepping."""
    while node.parent:
        for other in node.parent.children:
            for undone in (other, *other.line()) if other is not node and other.kind == "game" else ():
                if undone.kind == "game":
                    undone.change(kind="undone")
        node.change(kind="game")
        node = node.parent


def _is_unused(game: Game) -> bool:
    """Whether it has no move, and nobody has asked about its position."""
    asked = (found.chosen_by != "evaluator" for node in game.nodes[1:] for found in node.explanations)
    return all(node.kind in ("candidate", "gone") for node in game.nodes[1:]) and not any(asked)


def _is_beside(place: Place, history: History) -> bool:
    game, node = place
    return game.find(history) in (node, node.parent or node) or game.find(history.at(history.ply - 1)) is node


def _continues(now: Place, start: History) -> bool:
    """Whether a GUI that sends bare positions has stepped on or back. If so, the game is told where it starts now."""
    game, node = now
    if start.game != node.history.game or start.same_board(game.root.history):
        return False

    def looks(position: Any) -> tuple[object, ...]:
        described = position.describe()
        return described["board"], described["to_move"]

    wanted, near = looks(start.position()), [node, *node.children]
    found = next((each for each in [*near, *reversed(game.main_line())] if looks(each.position) == wanted), None)
    for parent in () if found else near:
        position = parent.position
        for move in position.legal.nonzero()[0].tolist():
            if not found and looks(position.play(move)) == wanted:
                found = game.play(parent, position.move_name(move), "candidate")
    if found:
        game.starts[start] = found
    return bool(found)
