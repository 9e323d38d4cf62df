"""The built-in agent's Go board. The proxy's mirror keeps it, so that the two cannot disagree."""

import pickle
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import cast

from adapters.games.game import Game
from adapters.games.go.coordinates import COLUMNS, MAX_SIZE, move_index
from adapters.games.go.history import GoHistory
from engine_proxy.fronts.gtp.engine_view import EngineView
from engine_proxy.fronts.gtp.lines import Command, Exchange
from engine_proxy.fronts.gtp.mirror import GtpMirror
from explain.errors import InputError

REFUSALS = {
    "boardsize": "unacceptable size",
    "rectangular_boardsize": "unacceptable size",
    "clear_board": "",
    "komi": "syntax error",
    "play": "illegal move",
    "undo": "cannot undo",
    "set_free_handicap": "bad vertex list",
    "set_position": "bad vertex list",
    "loadsgf": "cannot load file",
    "kgs-rules": "unknown rules",
    "kata-set-rules": "unknown rules",
}
"""The commands that only change the board, with GTP's words for their failure."""
_MOST_KOMI = 1000


class GtpBoard:
    def __init__(self, game: Game) -> None:
        self.history = cast(GoHistory, game.start)
        self._mirror = GtpMirror(self.history, Path.cwd())

    def apply(self, command: Command, answer: Sequence[str] = ()) -> None:
        """Follows a command, given the lines of its reply. If it is refused, the board stays as it was."""
        trial: GtpMirror = pickle.loads(pickle.dumps(self._mirror))  # Ten times as fast as `deepcopy`.
        trial.follow(Exchange(command, accepted=True, lines=deque(answer)))
        try:
            history = trial.situation(EngineView()).history
            self._check(command, history)
        except InputError as error:
            raise InputError(REFUSALS.get(command.name, "syntax error")) from error
        self._mirror, self.history = trial, history

    def diagram(self) -> list[str]:
        rows = self.history.position().describe()["board"]
        letters = "   " + " ".join(COLUMNS[: self.history.width])
        return ["", letters, *(f"{len(rows) - y:2} {' '.join(row)}" for y, row in enumerate(rows)), letters]

    @property
    def most_handicap(self) -> int:
        sides = self.history.width, self.history.height
        return 0 if min(sides) < 7 else 9 if min(sides) > 7 and all(side % 2 for side in sides) else 4

    def handicap(self, count: int) -> list[str]:
        """GTP's fixed points."""
        width, height = self.history.width, self.history.height
        if not 2 <= count <= self.most_handicap:
            raise InputError("invalid number of stones")
        self.require_empty()
        (left, centre, right), (low, middle, high) = (
            (edge, side // 2, side - 1 - edge) for side in (width, height) for edge in [3 if side >= 12 else 2]
        )
        points = [(left, low), (right, high), (left, high), (right, low)]
        points += [(left, middle), (right, middle), (centre, low), (centre, high)]
        points = [*points[: count - 1], (centre, middle)] if count > 4 and count % 2 else points[:count]
        return [f"{COLUMNS[x]}{y + 1}" for x, y in points]

    def require_empty(self) -> None:
        if self.history.steps and any(self.history.position().stones):
            raise InputError("board not empty")

    def _check(self, command: Command, history: GoHistory) -> None:
        """An empty board needs no replay, whose imports would hold up a GUI's first commands."""
        if not (2 <= history.width <= MAX_SIZE and 2 <= history.height <= MAX_SIZE and abs(history.komi) < _MOST_KOMI):
            raise InputError("out of range")
        if command.name == "set_free_handicap":
            points = {move_index(point, history.width, history.height) for point in command.arguments}
            if not 2 <= len(points) == len(command.arguments):
                raise InputError("repeated or too few")
        if command.name == "play" and history.ply > self.history.ply:
            # Superko and the suicide of several stones are let through, since the GUI's rules may allow them.
            before = history.at(history.ply - 1).position()
            move = move_index(history.move_at(history.ply - 1), history.width, history.height)
            if move == before.ko or not before.terms.grid.playable([before.stones], before.mover, True)[0, move]:
                raise InputError("illegal")
            before.play(move)
        elif history.steps and history.steps != self.history.steps:
            history.position()
