"""Plays many games side by side, so that their positions are evaluated in batches."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from adapters.games.referee import Verdict, referee_for
from explain.position import Colour, Position


class Game:
    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.moves: list[int] = []
        self._referee = referee_for(start.game)
        self._seen: Counter[Hashable] = Counter([self._referee.signature(start)])
        self.verdict: Verdict | None = self._referee.verdict(start, 0) if start.ending else None

    @property
    def position(self) -> Position:
        return self.positions[-1]

    def play(self, move: int) -> None:
        self.positions.append(self.position.play(move))
        self.moves.append(move)
        signature = self._referee.signature(self.position)
        self.verdict = self._referee.verdict(self.position, self._seen[signature])
        self._seen[signature] += 1

    def result(self, colour: Colour) -> float:
        """1, 0.5 or 0. A game that was cut short is judged as it stands."""
        win = (self.verdict or self._referee.count(self.position)).win
        return win if colour == self.position.mover else 1 - win


def play_games(
    starts: Sequence[Position],
    choose: Callable[[list[Game]], Sequence[int | None]],
    most_moves: int,
    fewest_moves: int = 0,
) -> list[Game]:
    """`choose` gives a move for each unfinished game, or None to cut it short. Before `fewest_moves`, none ends."""
    games = running = [Game(start) for start in starts]
    for ply in range(most_moves):
        if not (running := [game for game in running if ply < fewest_moves or not game.verdict]):
            break
        chosen = [(game, move) for game, move in zip(running, choose(running), strict=True) if move is not None]
        for game, move in chosen:
            game.play(move)
        running = [game for game, _ in chosen]
    return games
