"""The built-in agent as a UCI engine."""

import math
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise, takewhile
from typing import TYPE_CHECKING

from adapters.games.game import Game, game_named
from adapters.support.processes import in_background
from engine_proxy.builtin.thinker import Allowance, Thinker, time_for_move
from engine_proxy.config.builtin_agent import MOST_VISITS
from engine_proxy.fronts.relay.streams import Client, decoded, encoded
from engine_proxy.fronts.uci.mirror import UciMirror
from explain.errors import ExplainError, InputError

if TYPE_CHECKING:
    from adapters.agents.search.tree import Candidate, Tree
    from explain.position import Position

_NUMBERED = ("wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime")
_GO_WORDS = (*_NUMBERED, "searchmoves", "ponder", "infinite")
_REPORT_SECONDS = 0.3
_VISITS_PER_MATE_MOVE = 2000
_DEPTH_FACTOR = 2
"""A tree has no one depth, so depth d stands for this many times d² visits."""
_MOVETIME_SPARE = 0.01


class UciEngine:
    def __init__(self, game: Game, player: Thinker, name: str, client: Client) -> None:
        self._player, self._name, self._client, self._mirror = player, name, client, UciMirror(game)
        self._visits, self._temperature = player.visits, player.temperature
        self._search: _Search | None = None

    def serve(self) -> None:
        for line in self._client.lines():
            name, *arguments = (text := decoded(line)).split() or [""]
            self._mirror.follow_command(text)
            self._mirror.running.clear()  # Only its position and options are wanted.
            if name == "quit":
                break
            if name == "uci":
                self._introduce()
            elif name == "isready":
                _ = self._player.evaluator  # Loading must not count against the first move's clock.
                self._say("readyok")
            elif name == "go":
                self._go(arguments)
            elif name == "stop" and self._search:
                self._search.end()
            elif name == "ponderhit" and self._search:
                self._search.start_clock()
        else:
            if self._search and not self._search.limits.open_ended:
                self._search.thread.join()  # A script may close its pipe after `go`, and still want the move.
        if self._search:
            self._search.end()

    def _introduce(self) -> None:
        self._say(
            f"id name {self._name}",
            "id author engine-proxy",
            f"option name Visits type spin default {min(self._visits, MOST_VISITS)} min 0 max {MOST_VISITS}",
            f"option name Temperature type string default {self._temperature:g}",
            "option name MultiPV type spin default 1 min 1 max 500",
            "option name Ponder type check default false",
            "option name UCI_Chess960 type check default false",
            "uciok",
        )

    def _go(self, words: list[str]) -> None:
        if self._search:
            self._search.end(at_once=self._search.limits.open_ended)
        self._player.visits = int(self._option("visits", self._visits))
        self._player.temperature = self._option("temperature", self._temperature)
        self._search = _Search(self._player, self._client, words, max(1, int(self._option("multipv", 1))))
        self._search.start(self._mirror)

    def _option(self, name: str, default: float) -> float:
        if name not in self._mirror.options:
            return default
        with suppress(ValueError):
            if 0 <= (value := float(self._mirror.options[name][1])) < math.inf:
                return value
        self._say(f"info string {self._mirror.options.pop(name)[0]} must be a number of 0 or more; it is {default:g}")
        return default

    def _say(self, *lines: str) -> None:
        self._client.write(encoded(list(lines)))


class _Search:
    """One `go`, which always ends in one `bestmove`."""

    def __init__(self, player: Thinker, client: Client, words: list[str], variations: int) -> None:
        self._player, self._client, self._words, self._variations = player, client, words, variations
        self._numbers: dict[str, int] = {}
        for word, following in pairwise(words):
            if word in _NUMBERED and re.fullmatch(r"-?[0-9]{1,15}", following):
                self._numbers[word] = max(0, int(following))
        self.limits = Allowance(self._visits(), open_ended="infinite" in words or "ponder" in words)
        self._stopped, self._started = threading.Event(), time.monotonic()
        self._seconds = math.inf

    def start(self, mirror: UciMirror) -> None:
        positions: Sequence[Position] = ()
        try:
            history = mirror.snapshot().history
            positions = game_named(history.game).referee.replay(history)
            self._seconds = self._time_allowed(positions[-1])
        except InputError as error:
            self._say(f"info string error: {error}")
        self.limits.deadline = self._started + self._seconds
        self.thread = in_background(lambda: self._run(positions))

    def start_clock(self) -> None:
        if self.limits.open_ended:
            self.limits.deadline = time.monotonic() + self._seconds
            self.limits.open_ended = "infinite" in self._words

    def end(self, at_once: bool = True) -> None:
        if at_once:
            self._stopped.set()
        self.thread.join()

    def _visits(self) -> int:
        """A limit of `go` takes the place of the usual visits. A clock only cuts them short."""
        numbers = self._numbers
        stated = [
            numbers.get("nodes"),
            _DEPTH_FACTOR * numbers["depth"] ** 2 if "depth" in numbers else None,
            _VISITS_PER_MATE_MOVE * numbers["mate"] if "mate" in numbers else None,
        ]
        usual = MOST_VISITS if "movetime" in numbers and self._player.visits else self._player.visits
        return min((visits for visits in stated if visits is not None), default=usual)

    def _time_allowed(self, position: "Position") -> float:
        numbers, side = self._numbers, position.mover[0]
        seconds = numbers.get("movetime", math.inf) / 1000 - _MOVETIME_SPARE
        if f"{side}time" not in numbers:
            return seconds
        moves = numbers.get("movestogo") or game_named(position.game).referee.moves_left(position)
        return min(seconds, time_for_move(numbers[f"{side}time"] / 1000, moves, numbers.get(f"{side}inc", 0) / 1000))

    def _run(self, positions: Sequence["Position"]) -> None:
        best = "0000"
        try:
            if positions and positions[-1].ending:
                self._say(f"info depth 0 score {'mate' if positions[-1].ending.win == 0 else 'cp'} 0")
            elif positions:
                best = self._think(positions)
        except ExplainError as error:
            self._say(f"info string error: {error}")
        finally:
            while self.limits.open_ended and not self._stopped.wait(0.01):
                pass
            self._say(f"bestmove {best}")

    def _think(self, positions: Sequence["Position"]) -> str:
        listed = self._words[self._words.index("searchmoves") + 1 :] if "searchmoves" in self._words else []
        moves = []
        for name in takewhile(lambda word: word not in _GO_WORDS, listed):
            with suppress(InputError):
                moves.append(positions[-1].parse_move(name))
        tree = self._player.think(positions, self.limits, moves, self._stopped.is_set, self._report, _REPORT_SECONDS)
        move = self._player.choose(tree)
        # Match runners expect the move played to head the last line.
        candidates = sorted(tree.candidates(), key=lambda candidate: candidate.move != move)
        self._report(tree, candidates)
        return " ponder ".join(candidates[0].line[:2])

    def _report(self, tree: "Tree", candidates: Sequence["Candidate"] = ()) -> None:
        seconds, nodes = time.monotonic() - self._started, max(1, tree.visits)
        depth = max(1, math.isqrt(nodes // _DEPTH_FACTOR))
        work = f"nodes {nodes} nps {round(nodes / max(seconds, 0.001))} time {round(1000 * seconds)}"
        self._say(
            *(
                f"info depth {depth} seldepth {len(each.line)} multipv {rank} score {_score(each)} {work} "
                f"pv {' '.join(each.line)}"
                for rank, each in enumerate(candidates[: self._variations] or tree.candidates(self._variations), 1)
            )
        )

    def _say(self, *lines: str) -> None:
        self._client.write(encoded([" ".join(line.split()) for line in lines]))


def _score(candidate: "Candidate") -> str:
    if candidate.mate is not None:
        return f"mate {(candidate.mate + 1) // 2}"
    if candidate.lead is not None:
        return f"cp {round(100 * candidate.lead)}"
    win = min(0.999, max(0.001, candidate.win))
    return f"cp {round(400 * math.log10(win / (1 - win)))}"
