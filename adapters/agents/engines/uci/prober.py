"""Values moves by asking further processes of a UCI engine."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, cast

import numpy as np

from adapters.agents.action_values import legal_moves
from adapters.agents.agent import Agent
from adapters.agents.engines.pool import SLOW_SECONDS, Prober
from adapters.agents.engines.uci.client import UciClient
from adapters.agents.engines.uci.lines import depth_reached, final_variations, nodes_searched
from adapters.agents.engines.uci.manner import settle_manner
from adapters.agents.engines.uci.options import FIXED_OPTIONS, SMALL_HASH, mirrored_options
from adapters.agents.engines.uci.visits import STATISTICS_OPTION, read_visits
from adapters.agents.search.analyst import VISITS
from adapters.games.dialect import FenHistory, FenPosition
from adapters.games.game import game_named, known_titles
from explain.analysis import Option, Scale
from explain.errors import EvaluatorError, InputError
from explain.evaluation import Failure, Request, Result, never
from explain.explanation import EvaluatorInfo
from explain.glance import ended
from explain.position import Position

NODES = 10_000
"""The work for a request that wants only the best moves, at effort 1."""
_FEWEST_NODES = 1000
_MAX_FORCED_MOVES = 8
_AMPLE_VARIATIONS = 64
_USUAL_DEPTH = 5
_LEADERS, _ROUGH_LEADERS = (6, 2), (2, 4)
"""With a `focus`: how many moves get the full depth, and how much less the others get. A lower effort is rough."""
_SHALLOWEST = 4
_SLOW_TO_FORGET, _TIMINGS = 0.002, 9
_DEEPEST = 40
"""Once it has found a mate, an engine would spend its nodes on printing ever greater depths."""
_WORK_OF_A_PLY = 3
_NODES_OF_A_MEGABYTE, _LARGEST_HASH = 50_000, 32


class _Limit(NamedTuple):
    depth: int
    nodes: int | None
    """If set, it takes the place of the depth."""
    past: FenHistory | None = None
    """The moves that lead to the position, as far back as it could be repeated."""
    mate: int | None = None

    def after(self, move: str, one_of: int) -> "_Limit":
        nodes = self.nodes and max(_FEWEST_NODES, self.nodes // one_of)
        return _Limit(max(1, self.depth - 1), nodes, self.past and self.past.then(move))


class UciProber(Prober):
    searches = True

    def __init__(self, agent: Agent) -> None:
        super().__init__(agent)
        self._dialect = game_named(agent.game).dialect
        self._client = UciClient(self.channel)
        self._series: Hashable = None

    def start(self) -> None:
        client = self._client
        try:
            client.handshake(self._dialect.greetings)
        finally:
            self.channel = client.channel
        mirrored = mirrored_options(self.options, client.options)
        if (variant := mirrored.get("UCI_Variant")) and variant.lower() not in self._dialect.variants:
            raise EvaluatorError(f"{client.name} is set to play {variant}; only {known_titles()} can be explained")
        for name, value in (mirrored | FIXED_OPTIONS).items():
            client.set_option(name, value)
        try:
            settle_manner(client, game_named(self.agent.game))
        except InputError as error:
            raise EvaluatorError(str(error)) from error
        if STATISTICS_OPTION.lower() in client.options:
            self._start_counting_visits(mirrored)
        else:
            self._start_scoring(mirrored)
        self.channel.forbid_idling()

    def _start_counting_visits(self, mirrored: dict[str, str]) -> None:
        self.searches, self.one_core, self.can_judge = False, False, True
        self._client.set_option(STATISTICS_OPTION, "true")
        self._client.set_option("SmartPruningFactor", "0")  # Or it stops once the best move is clear.
        reason = f"{STATISTICS_OPTION} gives the visits of its search"
        settings = {"reason": reason, "visits": self.agent.visits, "options": mirrored, "default_seconds": SLOW_SECONDS}
        self.info = EvaluatorInfo("engine", self._client.name, settings=settings)

    def _start_scoring(self, mirrored: dict[str, str]) -> None:
        client = self._client
        multipv = client.options.get("multipv")
        self._max_variations = (multipv.high or 1) if multipv else 1

        # UCI has no way to declare these two, and engines ignore them without a word.
        start, poor_move = self._fitted(self._dialect.start.position()), self._dialect.poor_move
        lines = client.search(f"fen {start.fen}", "depth 2", never, [poor_move], legal_moves(start))
        self._obeys_searchmoves = poor_move in lines[-1].split()[:2]
        limit = f"depth 9 nodes {_FEWEST_NODES} mate 3" if client.greeting == "uci" else f"depth {_USUAL_DEPTH + 1}"
        client.forget()
        lines = client.search(f"fen {start.fen}", limit, never)
        self._obeys_nodes = client.greeting == "uci" and 0 < nodes_searched(lines) <= 3 * _FEWEST_NODES
        self._usual_depth = depth_reached(lines, NODES) or _USUAL_DEPTH

        nodes = NODES if self._obeys_nodes else None
        settings: dict[str, object] = {"depth": self.agent.depth, "nodes": nodes, "options": mirrored}
        # Stockfish looks for its tablebases again at each new game, and its later versions have much to clear.
        timings = (client.seconds_to_forget() for _ in range(_TIMINGS))
        self.remembers = "hash" in client.options and all(seconds > _SLOW_TO_FORGET for seconds in timings)
        settings |= {"remembers": True} if self.remembers else {}
        lacks = {
            "no MultiPV": self._max_variations == 1,
            f"a MultiPV of only {self._max_variations}": 1 < self._max_variations < _AMPLE_VARIATIONS,
            "no searchmoves": not self._obeys_searchmoves,
        }
        if lacking := " and ".join(what for what, so in lacks.items() if so):
            reason = f"it has {lacking}, so some moves take a search of their own"
            settings |= {"reason": reason, "default_seconds": SLOW_SECONDS}
        else:
            settings["reason"] = "its search scores any moves at once, with MultiPV and searchmoves"
        self.info = EvaluatorInfo("engine", client.name, unit=start.lead_unit, settings=settings)

    def answer(self, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        if ending := request.position.ending:
            return Failure(ending.reason)
        try:
            position = self._fitted(request.position)
        except InputError as error:
            return Failure(f"{self._client.name} does not play {error}")
        self._client.forget(wholly=request.series is None or request.series != self._series)
        self._series = request.series
        if not self.searches:
            return self._count_visits(position, request, cancelled)

        asked = np.flatnonzero(position.legal).tolist() if request.moves is None else request.moves
        wanted = {position.move_name(move): move for move in asked if position.legal[move]}
        if not wanted:
            return Failure("none of the moves to value is legal")
        count = min(request.top or len(wanted), len(wanted))
        limit, is_quick = self._limit(request), "default_seconds" not in self.info.settings
        if request.focus is not None and limit.depth > _SHALLOWEST and is_quick:
            variations = self._value_leaders(position, wanted, request, limit, cancelled)
        else:
            variations = self._value(position, wanted, count, limit, cancelled)

        values = np.full(len(position.legal), np.nan, np.float32)
        values[[wanted[name] for name in variations]] = [variation.value for variation in variations.values()]
        best = max(variations.values(), key=Scale(position.lead_unit).worth)
        return Result(values, best.win, best.lead, best.line, best.mate)

    def _count_visits(self, position: FenPosition, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        visits = round(VISITS * request.effort) if request.top else self.agent.visits
        moves, start = list(map(position.move_name, request.moves or ())), _start(position, self._limit(request))
        return read_visits(position, self._client.search(start, f"nodes {max(2, visits)}", cancelled, moves))

    def _fitted(self, position: Position) -> FenPosition:
        """Also sets the engine to its game. Raises InputError with the name of what the engine cannot play."""
        if position.game != self._dialect.start.game:
            raise InputError(position.game)
        fitted = self._dialect.fitted(position, self._client.options)
        for name, value in self._dialect.options(fitted, self._client.options).items():
            self._client.set_option(name, value)
        return fitted

    def _limit(self, request: Request) -> _Limit:
        nodes = None if request.top is None else max(1, round(NODES * request.effort))
        history = cast(FenHistory | None, request.history)
        return _Limit(
            self.agent.depth, nodes, history and self._dialect.recent(history, self._client.options), request.mate
        )

    def _words(self, limit: _Limit) -> str:
        """An engine that ignores a limit on nodes gets the depth that takes it about as many."""
        if limit.nodes is None:
            return f"depth {limit.depth}"
        if self._obeys_nodes:
            return f"depth {_DEEPEST} nodes {limit.nodes}{f' mate {limit.mate}' if limit.mate else ''}"
        return f"depth {max(2, self._usual_depth + round(math.log(limit.nodes / NODES, _WORK_OF_A_PLY)))}"

    def _value_leaders(
        self,
        position: FenPosition,
        wanted: dict[str, int],
        request: Request,
        limit: _Limit,
        cancelled: Callable[[], bool],
    ) -> dict[str, Option]:
        """The others keep their shallow values, but stay below the leaders."""
        (count, less), focus = (
            _LEADERS if request.effort >= 1 else _ROUGH_LEADERS,
            position.move_name(request.focus or 0),
        )
        if len(wanted) <= count + 1:
            return self._value(position, wanted, len(wanted), limit, cancelled)
        shallow = self._value(
            position, wanted, len(wanted), limit._replace(depth=max(_SHALLOWEST, limit.depth - less)), cancelled
        )
        deep = self._value(position, wanted, count, limit, cancelled)
        ceiling = min(deep.values(), key=(scale := Scale(position.lead_unit)).worth)
        if focus in wanted and focus not in deep:
            shallow |= self._value(position, {focus: wanted[focus]}, 1, limit, cancelled)
        return {name: scale.at_most(option, ceiling) for name, option in shallow.items()} | deep

    def _value(
        self, position: FenPosition, wanted: dict[str, int], count: int, limit: _Limit, cancelled: Callable[[], bool]
    ) -> dict[str, Option]:
        """At least the best `count` of the wanted moves."""
        unwanted = int(position.legal.sum()) - len(wanted)
        found: dict[str, Option] = {}
        if not unwanted or self._obeys_searchmoves:
            found = self._search(position, list(wanted) if unwanted else [], count, limit, cancelled)
        elif unwanted < len(wanted):
            found = self._search(position, [], count + unwanted, limit, cancelled)
        found = {name: variation for name, variation in found.items() if name in wanted}
        if len(found) < count:
            remaining = [name for name in wanted if name not in found]
            for name in remaining:
                after = position.play(wanted[name])
                found[name] = self._main_line(after, limit.after(name, len(remaining)), cancelled).preceded_by(name)
        return found

    def _main_line(
        self, position: FenPosition, limit: _Limit, cancelled: Callable[[], bool], forced_moves: int = 0
    ) -> Option:
        if position.ending:
            return ended(position, position.ending)
        legal = legal_moves(position)
        for name, variation in self._search(position, [], 1, limit, cancelled).items():
            if name in legal:
                return variation
        if len(legal) > 1 or forced_moves == _MAX_FORCED_MOVES:
            raise EvaluatorError(f"{self._client.name} gave no score for a legal move in {position.fen}")
        # Some engines play a forced move without scoring it.
        name, move = legal.popitem()
        return self._main_line(position.play(move), limit.after(name, 1), cancelled, forced_moves + 1).preceded_by(name)

    def _search(
        self, position: FenPosition, moves: Sequence[str], count: int, limit: _Limit, cancelled: Callable[[], bool]
    ) -> dict[str, Option]:
        count = min(count, self._max_variations)
        self._client.set_option("MultiPV", count)
        self._client.set_option("Hash", min(max(SMALL_HASH, (limit.nodes or 0) // _NODES_OF_A_MEGABYTE), _LARGEST_HASH))
        legal = legal_moves(position) if self._client.greeting == "ucci" else ()
        lines = self._client.search(_start(position, limit), self._words(limit), cancelled, moves, legal)
        return final_variations(lines, count)


def _start(position: FenPosition, limit: _Limit) -> str:
    past = limit.past
    return f"fen {past.fen} moves {' '.join(past.moves)}" if past and past.moves else f"fen {position.fen}"
