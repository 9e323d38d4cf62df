"""Gathers one round of supervised examples, from records, from a teacher, or from a teacher's view of records."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from adapters.agents.networks.encodings import ENCODINGS
from adapters.agents.networks.family import BoardSize
from adapters.agents.search.games import Playout, play_games
from adapters.agents.search.policy import draw
from adapters.agents.search.tree import evaluate_all
from adapters.games.game import game_named
from adapters.records.formats import Record
from adapters.records.history import History
from engine_proxy.builtin.training.examples import Arrays, make_examples, played
from engine_proxy.builtin.training.plan import Plan, Supervised
from explain.errors import InputError
from explain.evaluation import Evaluator, Result
from explain.position import Position

_RANDOM_MOVES = 0.02
"""Explanations ask about positions that no good game reaches, and opponents blunder."""
_CUT_SHORT = 0.02
"""The chance, at each move, that a game which is decided ends."""


class Recorded(NamedTuple):
    """A game of a file, in a form that can be sent to another process."""

    label: str
    history: History
    winner: str | None
    """`black`, `white` or `draw`, if the record says."""


def read_record(record: Record, game: str) -> Recorded | str:
    """The game, or why it cannot be used."""
    try:
        history = record.history()
    except InputError as error:
        return str(error)
    if history.game != game:
        return f"{record.label}: it is a game of {history.game}"
    stated = re.search(game_named(game).schooling.result_pattern, record.text, re.IGNORECASE)
    return Recorded(record.label, history, stated.lastgroup if stated else None)


class Lessons:
    def __init__(self, plan: Plan, stage: Supervised, teacher: Evaluator | None, stopped: Callable[[], bool]) -> None:
        self._plan, self._stage, self._teacher, self._stopped = plan, stage, teacher, stopped
        self._schooling = plan.schooling

    def from_play(self, number: int) -> list[Arrays]:
        """The teacher plays itself, each game at a temperature of its own."""
        random = np.random.default_rng([self._plan.seed, number])
        side = int(random.choice(self._plan.boards))
        starts = [self._schooling.varied_start(side, random) for _ in range(self._stage.games)]
        temperatures: dict[Playout, float] = defaultdict(lambda: random.uniform(0.4, 1.2))
        positions: list[Position] = []
        lessons: list[Result] = []

        def move(game: Playout, lesson: Result) -> int | None:
            decided = lesson.win is not None and min(lesson.win, 1 - lesson.win) < self._schooling.decided
            if self._stopped() or (decided and random.random() < _CUT_SHORT):
                return None
            if random.random() < _RANDOM_MOVES:
                return int(random.choice(np.flatnonzero(game.position.legal)))
            return draw(lesson.values, temperatures[game], random)

        def choose(games: list[Playout]) -> list[int | None]:
            positions.extend(game.position for game in games)
            lessons.extend(self._taught([game.position for game in games]))
            return list(map(move, games, lessons[-len(games) :]))

        games = play_games(starts, choose, self._schooling.longest_game(starts[0]))
        results = {id(each): game.result(each.mover) for game in games if game.ending for each in game.positions}
        return [make_examples(positions, list(map(_with_result, lessons, map(results.get, map(id, positions)))))]

    def from_records(self, records: Sequence[Recorded | str]) -> tuple[list[Arrays], list[str]]:
        """Also says why each unusable game was left out."""
        encoding, faults = ENCODINGS[self._schooling.encoding], [each for each in records if isinstance(each, str)]
        by_size: dict[BoardSize, list[tuple[Position, Result]]] = defaultdict(list)
        for record in (each for each in records if isinstance(each, Recorded)):
            try:
                pairs = list(self._replay(record))
            except InputError as error:
                faults.append(f"{record.label}: {error}")
                continue
            if self._teacher and not self._stopped():
                taught = self._taught([position for position, _ in pairs])
                pairs = [(each, _with_result(new, old.win)) for (each, old), new in zip(pairs, taught, strict=True)]
            for pair in pairs:
                by_size[encoding.board_size(pair[0])].append(pair)
        return [make_examples(*zip(*pairs, strict=True)) for pairs in by_size.values()], faults

    def _replay(self, record: Recorded) -> Iterator[tuple[Position, Result]]:
        _, history, winner = record
        for ply, position in zip(range(history.ply), history.positions(), strict=False):
            move = position.parse_move(history.move_at(ply))
            result = None if not winner else 0.5 if winner == "draw" else float(winner == position.mover)
            yield position, played(position, move, result)

    def _taught(self, positions: Sequence[Position]) -> list[Result]:
        assert self._teacher
        lessons = [self._schooling.lesson(each, self._teacher.info) for each in evaluate_all(self._teacher, positions)]
        return [each._replace(values=each.values / np.float32(self._stage.temperature)) for each in lessons]


def _with_result(lesson: Result, result: float | None) -> Result:
    """The game's result stands in for a teacher that gives no odds."""
    return lesson if lesson.win is not None else lesson._replace(win=result)
