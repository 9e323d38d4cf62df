"""The position from which each pair of games starts."""

import random

from adapters.games.game import game_named, variant_of
from adapters.games.reading import read_games
from adapters.games.referee import Conditions
from adapters.records.history import History
from adapters.support.files import errors_about
from engine_proxy.runs.matches.config import Match
from engine_proxy.service.ids import digest
from explain.errors import InputError


class Openings:
    """Pair N gets the same opening however many games are played. Only the openings in use are parsed and kept."""

    def __init__(self, match: Match) -> None:
        self._match, self._conditions = match, Conditions(match.size, match.komi, match.rules)
        self._starts = [self._set_up(None)]
        self._starts[0].position()
        self.identity = ""
        """Changes with the file's content."""
        if match.openings is not None:
            self._starts = self._read(match.openings)

    def for_pair(self, pair: int) -> History:
        history, draws = self._starts[pair % len(self._starts)], random.Random(f"{self._match.seed} {pair}")
        for _ in range(self._match.random_moves):
            position = history.position()
            names = [position.move_name(move) for move in position.legal.nonzero()[0].tolist()]
            draws.shuffle(names)
            playable = (name for name in names if name != "pass" and not history.then(name).position().ending)
            if name := next(playable, None):
                history = history.then(name)
        return history

    def _set_up(self, opening: History | None) -> History:
        game = game_named(self._match.game)
        return game.referee.set_up(game.start, opening, self._conditions)

    def _read(self, source: str) -> list[History]:
        match, order = self._match, []
        for record in read_games(source, variant_of(match.game)):
            self.identity = digest(self.identity, record.text)
            order.append(record.number)
        random.Random(match.seed).shuffle(order)
        places = {number: place for place, number in enumerate(order[: (match.games + 1) // 2])}
        starts: dict[int, History] = {}
        for record in read_games(source, variant_of(match.game)):
            if record.number in places:
                history = record.history()
                with errors_about(record.label):
                    starts[places[record.number]] = self._checked(history)
        return [starts[place] for place in range(len(starts))]

    def _checked(self, history: History) -> History:
        match = self._match
        if history.game != match.game:
            raise InputError(f"it is a game of {history.game}, and the match is one of {match.game}")
        if match.opening_moves is not None:
            history = history.at(min(history.ply, match.opening_moves))
        history = self._set_up(history)
        position = history.position()
        if game_named(match.game).referee.ending(position, 0) or history.ply >= match.max_moves:
            raise InputError("no move is left to play after this opening; set opening_moves to use only its start")
        return history
