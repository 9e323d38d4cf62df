"""One game in progress: the turns, the clocks, and the ways to forfeit. It knows no game."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import NamedTuple

from adapters.agents.contestant import RESIGN, Contestant, Limits, Prompt, TimeLeft
from adapters.agents.engines.pool import Cancelled
from adapters.agents.engines.protocols import open_player
from adapters.agents.search.games import Playout
from adapters.games.game import game_named
from adapters.games.referee import Outcome
from adapters.records.history import History
from adapters.support.processes import EngineCommand
from explain.errors import EvaluatorError, InputError
from explain.position import Colour, Ending, Position, opponent


class Conduct(NamedTuple):
    """The match's own rules, as in its config."""

    max_moves: int
    resign_below: float
    resign_after: int
    time_margin: float
    patience: float


class Lost(Exception):
    """A player has resigned or forfeited."""

    def __init__(self, loser: Colour, termination: str, detail: str) -> None:
        self.outcome = Outcome(opponent(loser), termination, detail)


class Table:
    def __init__(
        self,
        opening: History,
        players: dict[Colour, Contestant],
        limits: dict[Colour, Limits],
        conduct: Conduct,
        stopped: Callable[[], bool],
        scorer: EngineCommand | None = None,
    ) -> None:
        self.history, self.players, self.game = opening, players, Playout(opening.position())
        self.chances: list[float | None] = [None] * opening.ply
        """At each move, the mover's own estimate of its chance."""
        self.seconds: list[float | None] = [None] * opening.ply
        self.broken: set[Colour] = set()
        """The players that must be started afresh for another game."""
        self._limits, self._conduct, self._stopped, self._scorer = limits, conduct, stopped, scorer
        self.has_scorer = scorer is not None
        self._clocks = {colour: TimeLeft(own.clock, own.increment) for colour, own in limits.items() if own.clock}
        self._hopeless_moves = dict.fromkeys(players, 0)

    @property
    def position(self) -> Position:
        return self.game.position

    @property
    def ending(self) -> Ending | None:
        return self.game.ending

    @property
    def at_limit(self) -> bool:
        return self.history.ply >= self._conduct.max_moves

    def play(self, seed: int) -> Outcome:
        try:
            for colour, player in self.players.items():
                with self.forfeiting(colour):
                    player.begin(self.history, seed)
            while not (self.ending or self.at_limit):
                self.turn()
            return game_named(self.history.game).referee.conclude(self)
        except Lost as lost:
            return lost.outcome

    def turn(self, *, cleanup: bool = False) -> None:
        position = self.position
        colour, player = position.mover, self.players[position.mover]
        allowed, clock = self._allowed_seconds(colour), self._clocks.get(colour)
        with self.forfeiting(colour):
            player.observe(self.history)
            started = time.monotonic()

            def overdue() -> bool:
                return time.monotonic() - started > allowed or self._stopped()

            reply = player.choose(Prompt(self.history, self.game.positions, self._clocks, overdue, cleanup))
            used = time.monotonic() - started
            if overdue():
                raise Cancelled
        if reply.move.lower() == RESIGN:
            raise Lost(colour, "resignation", f"{colour} resigned")
        try:
            move = position.parse_move(reply.move)
        except InputError as error:
            self.broken.add(colour)
            raise Lost(colour, "illegal move", f"{colour} answered {reply.move!r:.40}: {error!s:.200}") from error
        if clock:
            self._clocks[colour] = clock._replace(left=max(0.0, clock.left - used) + clock.increment)
        self.history = self.history.then(position.move_name(move))
        self.game.play(move)
        self.seconds.append(round(used, 3))
        self.chances.append(reply.win)
        self._give_up_if_hopeless(colour, reply.win)

    def opinions(self, statuses: Sequence[str]) -> list[list[list[str]]]:
        """A player who cannot name the stones of the first status has no opinion."""
        answers = []
        if self._scorer:
            with closing(open_player(self.history.game, self._scorer, Limits())) as scorer:
                scorer.begin(self.history, 0)
                answers.append([scorer.stones(status) for status in statuses])
        for colour, player in () if self._scorer else self.players.items():
            with suppress(Lost), self.forfeiting(colour):  # The game is over, so a crash only costs a say in the count.
                player.observe(self.history)
                answers.append([player.stones(status) for status in statuses])
        return [[names or [] for names in answer] for answer in answers if answer[0] is not None]

    @contextmanager
    def forfeiting(self, colour: Colour) -> Iterator[None]:
        """Turns a player's failure into its loss."""
        try:
            yield
        except Cancelled as error:
            self.broken.add(colour)
            raise Lost(colour, "time", f"{colour} did not answer in time") from error
        except EvaluatorError as error:
            self.broken.add(colour)
            raise Lost(colour, "crash", f"{colour}: {error}") from error

    def _allowed_seconds(self, colour: Colour) -> float:
        seconds = self._clocks[colour].left if colour in self._clocks else self._limits[colour].move_time
        return self._conduct.patience if seconds is None else seconds + self._conduct.time_margin

    def _give_up_if_hopeless(self, colour: Colour, win: float | None) -> None:
        below, after = self._conduct.resign_below, self._conduct.resign_after
        self._hopeless_moves[colour] = self._hopeless_moves[colour] + 1 if win is not None and win < below else 0
        if self._hopeless_moves[colour] >= after and not self.ending:
            raise Lost(colour, "resignation", f"{colour} gave itself less than {below:.1%} for {after} moves")
