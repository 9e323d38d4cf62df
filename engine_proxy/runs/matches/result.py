"""The result of a match, with its difference in Elo."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from engine_proxy.service.ids import digest
from engine_proxy.service.log import Line

_Z_95 = 1.96


@dataclass(frozen=True)
class MatchResult:
    """From the side of the first player. An Elo figure is None where it would be infinite."""

    players: tuple[str, str]
    wins: int
    draws: int
    losses: int
    score: float
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    """The 95% interval."""
    terminations: dict[str, int]
    repeated_games: int
    """Games with the same colours and moves as an earlier one. They make the interval too narrow."""
    unexplained: int = 0
    """Explanations that failed. The same command tries them again."""

    def __str__(self) -> str:
        def shown(elo: float | None, if_infinite: str) -> str:
            return if_infinite if elo is None else f"{elo:+.0f}"

        games, elo = self.wins + self.draws + self.losses, shown(self.elo, "+inf" if self.score else "-inf")
        lines = [
            f"{' against '.join(self.players)}: +{self.wins} ={self.draws} -{self.losses}, {self.score:.1%}",
            f"Elo {elo}, 95% interval {shown(self.elo_low, '-inf')} to {shown(self.elo_high, '+inf')}",
            "Endings: " + ", ".join(f"{name} {count}" for name, count in self.terminations.items()),
        ]
        if self.repeated_games:
            lines.append(f"{self.repeated_games} of {games} games repeat others: set openings or random_moves.")
        if self.unexplained:
            lines.append(f"{self.unexplained} explanations failed; the same command tries them again.")
        return "\n".join(lines)


def tally(players: tuple[str, str], games: Iterable[Line]) -> MatchResult:
    """`games` are the game lines of a log, in the order of their numbers."""
    points, terminations, distinct = [], Counter[str](), set()
    for game in games:
        points.append(0.5 if game["winner"] is None else float(game["winner"] == players[0]))
        terminations[game["termination"]] += 1
        distinct.add(digest(game["black"], game["opening"], game["moves"]))
    score, low, high = score_interval(points)
    wins, draws, losses = (points.count(each) for each in (1, 0.5, 0))
    endings, repeated = dict(terminations.most_common()), len(points) - len(distinct)
    return MatchResult(players, wins, draws, losses, score, elo(score), elo(low), elo(high), endings, repeated)


def score_interval(points: list[float]) -> tuple[float, float, float]:
    """The mean, and the ends of Wilson's 95% interval, which holds for short and one-sided matches too.

    Draws make a game worth more than a coin toss, and the two games of an opening may be worth less than two. So the
    number of games is scaled by the variance seen between pairs, drawn a little towards that of coin tosses.
    """
    score = sum(points) / len(points)
    pairs = (points[start : start + 2] for start in range(0, len(points), 2))
    seen = sum((sum(pair) - score * len(pair)) ** 2 for pair in pairs)
    games = len(points) * (len(points) * score * (1 - score) + 1) / (seen + 1)
    # Student's t to first order, since the variance is itself estimated.
    quantile = _Z_95 + (_Z_95**3 + _Z_95) / (4 * (len(points) / 2 + 1))
    pull = quantile**2 / games
    centre, half = score + pull / 2, math.sqrt(pull * score * (1 - score) + pull**2 / 4)
    return score, round((centre - half) / (1 + pull), 9), round((centre + half) / (1 + pull), 9)


def elo(score: float) -> float | None:
    return round(400 * math.log10(score / (1 - score)), 1) if 0 < score < 1 else None
