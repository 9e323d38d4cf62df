"""Plays many games side by side, so that their positions are evaluated in batches."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from adapters.games.game import game_named
from explain.position import Colour, Ending, Position


class Playout:
    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.moves: list[int] = []
        self._referee = game_named(start.game).referee
        self._seen: Counter[Hashable] = Counter([self._referee.signature(start)])
        self.ending: Ending | None = self._referee.ending(start, 0) if start.ending else None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def play(self, move: int) -> None:
        self.positions.append(self.position.play(move))
        self.moves.append(move)
        signature = self._referee.signature(self.position)
        self.ending = self._referee.ending(self.position, self._seen[signature])
        self._seen[signature] += 1

    def result(self, colour: Colour) -> float:
        """1, 0.5 or 0. A game that was cut short is judged as it stands."""
        win = (self.ending or self._referee.count(self.position)).win
        return win if colour == self.position.mover else 1 - win


def play_games(
    starts: Sequence[Position],
    choose: Callable[[list[Playout]], Sequence[int | None]],
    most_moves: int,
    fewest_moves: int = 0,
) -> list[Playout]:
    """`choose` gives a move for each unfinished game, or None to cut it short. Before `fewest_moves`, none ends."""
    games = running = [Playout(start) for start in starts]
    for ply in range(most_moves):
        if not (running := [game for game in running if ply < fewest_moves or not game.ending]):
            break
        chosen = [(game, move) for game, move in zip(running, choose(running), strict=True) if move is not None]
        for game, move in chosen:
            game.play(move)
        running = [game for game, _ in chosen]
    return games
