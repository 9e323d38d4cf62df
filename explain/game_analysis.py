"""The analysis of a whole game: a quick search of every position, then deeper ones until each verdict is stable.

The played move is worth what the next position is worth, so the graph and the grades cannot disagree. An engine is
asked only about the moves that were *not* played, and whatever it finds late in the game flows back to the start. A
network's values drift too much for that hindsight, so a move that its search chooses keeps that search's value.
"""

import math
import time
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

from explain.analysis import Analysis, Option, Scale
from explain.errors import EvaluatorError
from explain.evaluation import Request
from explain.glance import ended
from explain.position import Ending, Position
from explain.root import Search, others

LEVELS = (5.0, 20.0, 60.0)
"""The efforts of the three looks that a position may get."""
_USUAL_EFFORT = 25.0
"""What they add up to for each move of an amateur's game."""
_TIMED_PLIES = 6
_FIRST_SIGHT = 0.02
"""The effort of a search that sees only what is obvious. For a network it leaves the bare policy."""
_DOUBTFUL, _BORDERLINE = 0.6, 1.6
"""Severities. From the first a move gets a second look; up to the other, a fault needs a third."""
_WORST = 6
"""So many of a game's worst moves are searched until two looks agree on them."""
_USUAL_SURPRISE = 0.6
_AGREEMENT = 0.7
_SEARCHES_AT_ONCE = 16


class Ply(NamedTuple):
    position: Position
    history: Hashable
    move: int | None
    """None in the last position, and where the record's move is not a legal one."""


class GameAnalysis:
    def __init__(
        self, plies: Sequence[Ply], ending: Ending | None, search: Search, scale: Scale, *, has_hindsight: bool
    ) -> None:
        """`ending` is how the game has ended in its last position, if it has."""
        self._plies, self._ending, self._search, self._scale = plies, ending, search, scale
        self._follows = [_follows(ply, after.position) for ply, after in pairwise(plies)] + [False]
        self._has_hindsight, self._efforts = has_hindsight, list(LEVELS)
        self._levels = [-1] * len(plies)
        self._played: dict[int, Option] = {}
        """By ply, where the move has a search of its own."""
        self._others: dict[int, Option] = {}
        self._severities: dict[int, dict[int, float]] = {}
        """By ply and level."""
        self._is_obvious: dict[int, bool] = {}
        self.standings: list[Option | None] = [None] * len(plies)
        """The best line in each position."""
        self.analyses: list[Analysis | None] = [None] * len(plies)

    def steps(self, effort: float, seconds: float) -> Iterator[None]:
        """Does the work, and searches no deeper once the time is up. After each step all that is known is filled in."""
        deadline = time.monotonic() + seconds
        self._efforts = [level * effort for level in LEVELS]
        for start in range(0, len(self._plies), _SEARCHES_AT_ONCE):
            self._deepen(range(len(self._plies))[start : start + _SEARCHES_AT_ONCE])
            yield
        while time.monotonic() < deadline and (doubts := self._doubts()):
            self._deepen(doubts[:_SEARCHES_AT_ONCE])
            yield

    def highlights(self) -> list[int]:
        """The best moves that were hard to find, the most decisive first."""
        hard = [ply for ply, is_obvious in self._is_obvious.items() if not is_obvious and self._gain(ply) >= 2]
        return sorted(hard, key=lambda ply: -self._gain(ply))

    def affordable(self, effort: float, seconds: float) -> float:
        """The share of that effort for which there is time, found by timing a few searches."""
        sample = [ply for ply in self._plies if not ply.position.ending][:: max(1, len(self._plies) // _TIMED_PLIES)]
        self._search([Request(ply.position, None, 1, _FIRST_SIGHT) for ply in sample[:1]])  # It may have to load.
        start = time.perf_counter()
        if not all(self._search([Request(ply.position, None, 1, 1.0) for ply in sample])):
            raise EvaluatorError("the game's positions could not be searched")
        needed = (time.perf_counter() - start) / max(1, len(sample)) * len(self._plies) * _USUAL_EFFORT * effort
        # In a few steps only, so that two runs on one machine mostly agree.
        return 1.0 if needed <= seconds else float(2 ** (math.floor(2 * math.log2(seconds / needed)) / 2))

    def _deepen(self, indices: Sequence[int]) -> None:
        for index in indices:
            self._levels[index] += 1
            self._played.pop(index, None)
        plies, unknown = self._plies, list(indices)
        if not self._has_hindsight:
            for index, best in self._ask({index: others(plies[index].position, None) for index in indices}).items():
                if plies[index].position.parse_move(best.line[0]) == plies[index].move:
                    self._played[index] = best
                else:
                    self._others[index] = best
                    unknown.remove(index)
        for index, other in self._ask({i: others(plies[i].position, plies[i].move) for i in unknown}).items():
            self._others[index] = self._scale.at_most(other, self._played.get(index, other))
        # An agent without chances has no scale on which one position compares with the next.
        compares = all(option.win is not None for option in self._others.values())
        apart = (index for index in indices if index not in self._played and not (compares and self._follows[index]))
        self._played |= self._ask({index: (move,) for index in apart if (move := plies[index].move) is not None})
        self._back_up()

    def _ask(self, choices: dict[int, tuple[int, ...]]) -> dict[int, Option]:
        requests = {
            index: Request(ply.position, choices[index], 1, self._efforts[self._levels[index]], ply.history)
            for index in sorted(choices, key=lambda index: -self._levels[index])
            if choices[index] and (ply := self._plies[index]) and not (self._ending and ply is self._plies[-1])
        }
        found = dict(zip(requests, self._search(list(requests.values())), strict=True))
        if failed := [index for index, option in found.items() if option is None]:
            raise EvaluatorError(f"the position before move {min(failed) + 1} could not be searched")
        return cast(dict[int, Option], found)

    def _back_up(self) -> None:
        after: Option | None = None
        for index, (position, _, move) in reversed(list(enumerate(self._plies))):
            if self._levels[index] < 0:  # Until it is searched, the move played would pass for the only one.
                continue
            other, played = self._others.get(index), self._played.get(index)
            if move is not None and not played and after and self._follows[index]:
                played = after.preceded_by(position.move_name(move))
            if played:
                analysis = Analysis(played, other, self._scale, self._efforts[self._levels[index]])
                self.analyses[index], after = analysis, analysis.best
            else:
                after = ended(position, self._ending) if self._ending and index == len(self._plies) - 1 else other
            self.standings[index] = after

    def _doubts(self) -> list[int]:
        """The positions that need another look, those behind the worst moves first."""
        severities = {
            index: self._suspicion(index, analysis) for index, analysis in enumerate(self.analyses) if analysis
        }
        self._glimpse([index for index in severities if index not in self._is_obvious and self._gain(index) >= 2])
        doubts: list[int] = []
        for rank, index in enumerate(sorted(severities, key=lambda index: -severities[index])):
            severity, sources = severities[index], self._sources(index)
            level = min(self._levels[source] for source in sources)
            seen = self._severities.setdefault(index, {})
            seen[level] = severity
            if level == 0:
                is_in_doubt = severity >= _DOUBTFUL or (self._gain(index) >= 2 and not self._is_obvious[index])
            else:
                low, high = sorted((severity, seen.get(level - 1, 0)))
                is_stable = severity >= _BORDERLINE and low >= _AGREEMENT * high
                is_in_doubt = level == 1 and rank < _WORST and severity >= 1 and not is_stable
            if is_in_doubt:
                doubts += [source for source in sources if self._levels[source] == level]
        return list(dict.fromkeys(doubts))

    def _suspicion(self, index: int, analysis: Analysis) -> float:
        """A move that the search chose is in doubt too, if the next position turns out much worse than it thought."""
        after = self.standings[index + 1] if self._follows[index] else None
        surprise = self._scale.severity(after.preceded_by(""), analysis.move) if after else 0.0
        return max(analysis.severity, surprise - _USUAL_SURPRISE)

    def _sources(self, index: int) -> list[int]:
        """The positions that decide a move's grade: its own, the next, and where best play leaves the game."""
        last = index
        while last not in self._played and self._follows[last]:
            last += 1
            if not (analysis := self.analyses[last]) or analysis.severity:
                break
        return list(dict.fromkeys([index, index + self._follows[index], last]))

    def _gain(self, index: int) -> float:
        """How bad the next best move would have been."""
        analysis = self.analyses[index]
        return self._scale.severity(analysis.other, analysis.move) if analysis and analysis.other else 0.0

    def _glimpse(self, indices: list[int]) -> None:
        plies = [self._plies[index] for index in indices]
        seen = self._search([Request(ply.position, None, 1, _FIRST_SIGHT, ply.history) for ply in plies])
        for index, ply, option in zip(indices, plies, seen, strict=True):
            self._is_obvious[index] = not option or ply.position.parse_move(option.line[0]) == ply.move


def _follows(ply: Ply, after: Position) -> bool:
    """Records also hold set-up stones, and two moves in a row by one side."""
    if ply.move is None:
        return False
    played, recorded = ply.position.play(ply.move).describe(), after.describe()
    return all(played[name] == recorded[name] for name in ("board", "to_move"))
