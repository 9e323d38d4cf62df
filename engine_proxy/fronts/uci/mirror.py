"""Follows a UCI engine's position, options and searches through the traffic. Does no I/O."""

import re
import threading
from collections import deque
from dataclasses import dataclass, field
from itertools import chain

from adapters.games.dialect import Dialect, FenHistory
from adapters.games.game import Game, all_games
from adapters.records.history import History
from engine_proxy.fronts.relay.streams import decoded
from engine_proxy.fronts.subject import Choice, Situation, unknown_position
from explain.errors import InputError

_CLOCKS = {"wtime", "btime", "movetime"}
_LIMITS = _CLOCKS | {"depth", "nodes", "mate"}
_NO_MOVE = {"(none)", "none", "0000", "a1a1"}
_WORD = re.compile(r"\S+", re.ASCII)
_VALUE = re.compile(r"\svalue(?:\s|$)", re.ASCII)
_RANK = re.compile(rb"\smultipv\s+(\d{1,3})\s")


@dataclass(eq=False)
class Search:
    history: FenHistory | None
    limited: bool
    pondering: bool
    timed: bool = False
    has_clocks: bool = False
    """Only a game has them, whereas an analysis too may get a time for the move."""
    stopped: bool = False
    is_restricted: bool = False
    top_line: bytes = b""
    exact_lines: dict[int, bytes] = field(default_factory=dict)
    """The latest at each MultiPV rank that gives a score and not a bound."""
    best_move: str | None = None
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def will_end(self) -> bool:
        return self.stopped or (self.limited and not self.pondering)

    @property
    def is_analysis(self) -> bool:
        """Whether only the client will end it, and has not yet."""
        return not (self.limited or self.pondering or self.stopped)

    @property
    def decision(self) -> Choice | None:
        return None if self.pondering else self._choice(self.best_move)

    @property
    def analysis(self) -> Choice | None:
        moves = [self.best_move] if self.best_move else decoded(self.top_line).partition(" pv ")[2].split()
        return self._choice(moves[0] if moves else None)

    def _choice(self, move: str | None) -> Choice | None:
        lines = () if self.is_restricted else tuple(map(decoded, self.exact_lines.copy().values()))
        return Choice(self.history, move, lines) if self.history and move else None


@dataclass(frozen=True)
class Snapshot:
    """The mirror when `explain` came. Its searches may go on, and `situation` sees their latest state."""

    history: FenHistory
    searches: tuple[Search, ...]

    def situation(self) -> Situation[History]:
        latest_first = self.searches[::-1]
        decision = next(filter(None, (search.decision for search in latest_first)), None)
        analyses = list(filter(None, (search.analysis for search in latest_first)))
        analysis = next((choice for choice in analyses if choice.history == self.history), next(iter(analyses), None))
        return Situation(self.history, decision, analysis)


class UciMirror:
    def __init__(self, game: Game) -> None:
        """The game holds until the client sets `UCI_Variant`."""
        self._usual = game.dialect
        self.options: dict[str, tuple[str, str]] = {}
        """By their names in lower case."""
        self.running: deque[Search] = deque()
        """More than one if the client did not wait for `bestmove`."""
        self.is_busy = False
        """Whether the engine has yet to finish a command that starts no search."""
        self.game_number = 1
        self._recent: deque[Search] = deque(maxlen=8)
        self._history: FenHistory | None = self._usual.start
        self._lost = ""

    def follow_command(self, text: str) -> None:
        name, *arguments = words_of(text)
        self.is_busy |= name in ("uci", "isready", "bench", "speedtest") or (name == "go" and "perft" in arguments)
        if name == "position":
            self._set_position(arguments)
        elif name == "go" and "perft" not in arguments:
            limited = "infinite" not in arguments and not _LIMITS.isdisjoint(arguments)
            search = Search(self._history, limited, "ponder" in arguments, timed=not _CLOCKS.isdisjoint(arguments))
            search.is_restricted = "searchmoves" in arguments
            search.has_clocks = not (_CLOCKS - {"movetime"}).isdisjoint(arguments)
            self.running.append(search)
            self._recent.append(search)
        elif name == "stop":
            for search in self.running.copy():
                search.stopped = True
        elif name == "ponderhit":
            for search in self.running.copy():
                search.pondering &= search.stopped
        elif name == "ucinewgame":
            self.game_number += 1
            self._recent.clear()
        elif name in ("flip", "bench", "speedtest"):
            self._lose(f"{name} changes it")
        elif name.lower() == "position":
            self._lose(f"some engines obey {name}, and others only position")
        elif option := read_setoption(text):
            self.options[option[0].lower()] = option

    def follow_output(self, line: bytes) -> Search | None:
        """The search that the line ends, if any."""
        if line.startswith((b"uciok", b"readyok", b"Nodes searched")):
            self.is_busy = False
        if not self.running:
            return None
        if line.startswith(b"bestmove"):
            search, words = self.running.popleft(), decoded(line).split()
            search.best_move = words[1] if len(words) > 1 and words[1].lower() not in _NO_MOVE else None
            return search
        if b" pv " in line and not line.startswith(b"info string"):
            search, rank = self.running[0], int(match[1]) if (match := _RANK.search(line)) else 1
            if rank == 1:
                search.top_line = line
            if b"bound" not in line:
                search.exact_lines[rank] = line
        return None

    @property
    def history(self) -> FenHistory | None:
        return self._history

    @property
    def start(self) -> FenHistory:
        return (self._dialect() or self._usual).start

    @property
    def variant(self) -> str | None:
        """The game that the engine plays, if it is none of ours."""
        return None if self._dialect() else self._option("uci_variant")

    def _dialect(self) -> Dialect | None:
        variant = self._option("uci_variant") or self._usual.variants[0]
        dialects = chain([self._usual], (game.dialect for game in all_games() if game.protocol == "uci"))
        return next((dialect for dialect in dialects if variant in dialect.variants), None)

    def snapshot(self) -> Snapshot:
        if self.variant:
            raise InputError(f"the engine is playing {self.variant}, and only {self._usual.title} can be explained")
        if self._history is None:
            raise unknown_position(self._lost)
        return Snapshot(self._history, tuple(self._recent))

    def _set_position(self, words: list[str]) -> None:
        split = words.index("moves") if "moves" in words else len(words)
        if words[:1] not in (["startpos"], ["fen"]) or (words[0] == "startpos" and split > 1):
            self._lose("the last position command was not understood")
            return
        dialect = self._dialect() or self._usual
        fen = dialect.start.fen if words[0] == "startpos" else " ".join(words[1:split])
        options = {name: self._option(name) for name in self.options}
        self._history = dialect.history(fen, tuple(words[split + 1 :]), options)

    def _option(self, name: str) -> str:
        return self.options.get(name, ("", ""))[1].lower()

    def _lose(self, reason: str) -> None:
        self._history, self._lost = None, reason


def words_of(text: str) -> list[str]:
    """At least one. They are split as engines split them, to which a no-break space is a letter."""
    return _WORD.findall(text) or [""]


def read_setoption(text: str) -> tuple[str, str] | None:
    head, *value = _VALUE.split(text, maxsplit=1)
    words = words_of(head)
    return (" ".join(words[2:]), "".join(value).strip()) if words[:2] == ["setoption", "name"] else None
