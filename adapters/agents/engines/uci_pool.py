"""Values chess moves by asking further processes of a UCI engine."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import chess
import numpy as np

from adapters.agents.action_values import legal_moves
from adapters.agents.agent import Agent, EngineCommand
from adapters.agents.engines.channel import Channel
from adapters.agents.engines.pool import SLOW_SECONDS, EnginePool
from adapters.agents.engines.uci_client import UciClient
from adapters.agents.engines.uci_lines import MATE_IN_PAWNS, Variation, depth_reached, final_variations, nodes_searched
from adapters.agents.engines.uci_options import FIXED_OPTIONS, mirrored_options
from adapters.agents.engines.uci_visits import STATISTICS_OPTION, read_visits
from adapters.games.chess.position import ChessPosition
from explain.errors import EvaluatorError
from explain.evaluation import Evaluator, Failure, Request, Result
from explain.explanation import EvaluatorInfo

NODES = 10_000
"""The work for a request that wants only the best moves, at effort 1."""
_FEWEST_NODES = 1000
_MAX_FORCED_MOVES = 8
_AMPLE_VARIATIONS = 64
_USUAL_DEPTH = 5
_WORK_OF_A_PLY = 3
_ENDINGS = {"checkmate": Variation((), -MATE_IN_PAWNS, 0.0), "stalemate": Variation((), 0.0, 0.5)}


def open_uci_pool(engine: EngineCommand, *, depth: int, processes: int | None, visits: int = Agent.visits) -> Evaluator:
    """Raises EvaluatorError unless the engine starts and searches."""
    return EnginePool(lambda: UciWorker(engine, depth, visits), processes)


class _Limit(NamedTuple):
    depth: int
    nodes: int | None
    """If set, it takes the place of the depth."""

    def after_one_of(self, moves: int) -> "_Limit":
        return _Limit(max(1, self.depth - 1), self.nodes and max(_FEWEST_NODES, self.nodes // moves))


class UciWorker:
    info: EvaluatorInfo
    searches = one_core = True

    def __init__(self, engine: EngineCommand, depth: int, visits: int) -> None:
        self._chosen_options, self._depth, self._visits = engine.options, depth, visits
        self._channel = Channel(engine)
        self._client = UciClient(self._channel)

    def start(self) -> None:
        client = self._client
        client.handshake()
        mirrored = mirrored_options(self._chosen_options, client.options)
        if (variant := mirrored.get("UCI_Variant", "chess")).lower() not in ("chess", "standard", "fischerandom"):
            raise EvaluatorError(f"{client.name} is set to play {variant}; only chess and Chess960 can be explained")
        for name, value in (mirrored | FIXED_OPTIONS).items():
            client.set_option(name, value)
        if STATISTICS_OPTION.lower() in client.options:
            self._start_counting_visits(mirrored)
        else:
            self._start_scoring(mirrored)
        self._channel.forbid_idling()

    def _start_counting_visits(self, mirrored: dict[str, str]) -> None:
        self.searches = self.one_core = False
        self._client.set_option(STATISTICS_OPTION, "true")
        self._client.set_option("SmartPruningFactor", "0")  # Or it stops once the best move is clear.
        reason = f"{STATISTICS_OPTION} gives the visits of its search"
        settings = {"reason": reason, "visits": self._visits, "options": mirrored, "default_seconds": SLOW_SECONDS}
        self.info = EvaluatorInfo("engine", self._client.name, settings=settings)

    def _start_scoring(self, mirrored: dict[str, str]) -> None:
        client = self._client
        multipv = client.options.get("multipv")
        self._max_variations = (multipv.high or 1) if multipv else 1

        # UCI has no way to declare these two, and engines ignore them without a word.
        lines = client.search(chess.STARTING_FEN, "depth 2", ["g1h3"], lambda: False)
        self._obeys_searchmoves = "g1h3" in lines[-1].split()[:2]
        lines = client.search(chess.STARTING_FEN, f"depth 9 nodes {_FEWEST_NODES}", [], lambda: False)
        self._obeys_nodes = 0 < nodes_searched(lines) <= 3 * _FEWEST_NODES
        self._usual_depth = depth_reached(lines, NODES) or _USUAL_DEPTH

        nodes = NODES if self._obeys_nodes else None
        settings: dict[str, object] = {"depth": self._depth, "nodes": nodes, "options": mirrored}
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
        self.info = EvaluatorInfo("engine", client.name, unit="pawns", settings=settings)

    def answer(self, request: Request, cancelled: Callable[[], bool]) -> Result | Failure:
        position = request.position
        if not isinstance(position, ChessPosition):
            return Failure(f"{self._client.name} does not play {position.game}")
        if position.ending:
            return Failure(position.ending)
        if position.board.chess960 and "uci_chess960" not in self._client.options:
            if position.board.has_chess960_castling_rights():
                return Failure(f"{self._client.name} does not play Chess960")
            position = ChessPosition.from_fen(position.fen)
        if not self.searches:
            self._client.set_option("UCI_Chess960", str(position.board.chess960).lower())
            return read_visits(
                position, self._client.search(position.fen, f"nodes {max(2, self._visits)}", [], cancelled)
            )

        asked = np.flatnonzero(position.legal).tolist() if request.moves is None else request.moves
        wanted = {position.move_name(move): move for move in asked if position.legal[move]}
        if not wanted:
            return Failure("none of the moves to value is legal")
        count = min(request.top or len(wanted), len(wanted))
        variations = self._value(position, wanted, count, self._limit(request), cancelled)

        values = np.full(len(position.legal), np.nan, np.float32)
        values[[wanted[name] for name in variations]] = [variation.pawns for variation in variations.values()]
        best = max(variations.values(), key=lambda variation: variation.pawns)
        return Result(values, best.win, best.pawns, best.moves)

    def memory(self) -> int:
        return self._channel.memory()

    def close(self) -> None:
        self._channel.close()

    def _limit(self, request: Request) -> _Limit:
        return _Limit(self._depth, None if request.top is None else max(1, round(NODES * request.effort)))

    def _words(self, limit: _Limit) -> str:
        """An engine that ignores a limit on nodes gets the depth that takes it about as many."""
        if limit.nodes is None:
            return f"depth {limit.depth}"
        if self._obeys_nodes:
            return f"nodes {limit.nodes}"
        return f"depth {max(2, self._usual_depth + round(math.log(limit.nodes / NODES, _WORK_OF_A_PLY)))}"

    def _value(
        self, position: ChessPosition, wanted: dict[str, int], count: int, limit: _Limit, cancelled: Callable[[], bool]
    ) -> dict[str, Variation]:
        """At least the best `count` of the wanted moves."""
        unwanted = int(position.legal.sum()) - len(wanted)
        found: dict[str, Variation] = {}
        if not unwanted or self._obeys_searchmoves:
            found = self._search(position, list(wanted) if unwanted else [], count, limit, cancelled)
        elif unwanted < len(wanted):
            found = self._search(position, [], count + unwanted, limit, cancelled)
        found = {name: variation for name, variation in found.items() if name in wanted}
        if len(found) < count:
            remaining = [name for name in wanted if name not in found]
            for name in remaining:
                after = position.play(wanted[name])
                found[name] = self._main_line(after, limit.after_one_of(len(remaining)), cancelled).preceded_by(name)
        return found

    def _main_line(
        self, position: ChessPosition, limit: _Limit, cancelled: Callable[[], bool], forced_moves: int = 0
    ) -> Variation:
        if position.ending:
            return _ENDINGS[position.ending]
        legal = legal_moves(position)
        for name, variation in self._search(position, [], 1, limit, cancelled).items():
            if name in legal:
                return variation
        if len(legal) > 1 or forced_moves == _MAX_FORCED_MOVES:
            raise EvaluatorError(f"{self._client.name} gave no score for a legal move in {position.fen}")
        # Some engines play a forced move without scoring it.
        name, move = legal.popitem()
        return self._main_line(position.play(move), limit, cancelled, forced_moves + 1).preceded_by(name)

    def _search(
        self, position: ChessPosition, moves: Sequence[str], count: int, limit: _Limit, cancelled: Callable[[], bool]
    ) -> dict[str, Variation]:
        count = min(count, self._max_variations)
        self._client.set_option("MultiPV", count)
        self._client.set_option("UCI_Chess960", str(position.board.chess960).lower())
        return final_variations(self._client.search(position.fen, self._words(limit), moves, cancelled), count)
