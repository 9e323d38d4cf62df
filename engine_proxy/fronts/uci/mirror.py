"""Follows a UCI engine's position, options and searches through the traffic. Does no I/O."""

import re
import threading
from collections import deque
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from adapters.agents.engines.uci.lines import read_option, shifted
from adapters.games.dialect import FenHistory
from adapters.games.game import Game, all_games, known_titles
from adapters.records.history import History
from engine_proxy.fronts.relay.streams import decoded
from engine_proxy.fronts.subject import Choice, Situation, unknown_position
from explain.errors import InputError

_CLOCKS = {"wtime", "btime", "movetime", "time"}
_LIMITS = _CLOCKS | {"depth", "nodes", "mate"}
_NO_MOVE = {"(none)", "none", "0000", "a1a1"}
_WORD = re.compile(r"\S+", re.ASCII)
_VALUE = re.compile(r"\svalue(?:\s|$)", re.ASCII)
_RANK = re.compile(rb"\smultipv\s+(\d{1,3})\s")


class Spoken(NamedTuple):
    """A position in the engine's own words. What they mean may be learnt only later."""

    fen: str | None
    """None for the start."""
    moves: tuple[str, ...]
    options: Mapping[str, str]


@dataclass(eq=False)
class Search:
    mirror: "UciMirror"
    spoken: Spoken | None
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
    def history(self) -> FenHistory | None:
        return self.spoken and self.mirror.read(self.spoken)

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
        history, shift = self.history, self.mirror.shift
        is_heard = not self.is_restricted and self.mirror.greeting == "uci"  # UCCI's scores have no one scale.
        lines = tuple(shifted(decoded(line), -shift) for line in self.exact_lines.copy().values() if is_heard)
        return Choice(history, shifted(move, -shift), lines) if history and move else None


@dataclass(frozen=True)
class Snapshot:
    """The mirror when `explain` came. Its searches may go on, and `situation` sees their latest state."""

    mirror: "UciMirror"
    spoken: Spoken
    searches: tuple[Search, ...]

    @property
    def history(self) -> FenHistory:
        return self.mirror.read(self.spoken)

    def situation(self) -> Situation[History]:
        latest_first = self.searches[::-1]
        decision = next(filter(None, (search.decision for search in latest_first)), None)
        analyses = list(filter(None, (search.analysis for search in latest_first)))
        analysis = next((choice for choice in analyses if choice.history == self.history), next(iter(analyses), None))
        return Situation(self.history, decision, analysis)


class UciMirror:
    def __init__(self, game: Game) -> None:
        """The game holds until the client sets `UCI_Variant` or greets in UCCI, or the engine shows another."""
        self._usual, self.greeting = game, "uci"
        self.declared: dict[str, str] = {}
        """The lines of the engine's options, by their names, all in lower case."""
        self.manners: dict[Hashable, tuple[Game, int]] = {}
        """The game and the shift of its ranks that the engine has shown, for each `setting`."""
        self.options: dict[str, tuple[str, str]] = {}
        """By their names in lower case."""
        self.running: deque[Search] = deque()
        """More than one if the client did not wait for `bestmove`."""
        self.is_busy = False
        """Whether the engine has yet to finish a command that starts no search."""
        self.game_number = 1
        self._recent: deque[Search] = deque(maxlen=8)
        self._spoken: Spoken | None = Spoken(None, (), {})
        self._is_banning = False
        self._lost = ""

    def follow_command(self, text: str) -> None:
        name, *arguments = words_of(text)
        self.is_busy |= name in ("uci", "ucci", "isready", "bench", "speedtest") or (
            name == "go" and "perft" in arguments
        )
        if name in ("uci", "ucci"):
            self.greeting = name
        elif name == "position":
            self._set_position(arguments)
        elif name in ("fen", "startpos") and self.game.dialect.greetings[1:]:  # Some Xiangqi GUIs omit the first word.
            self._set_position([name, *arguments])
        elif name == "banmoves":
            self._is_banning = bool(arguments)
        elif name == "go" and "perft" not in arguments:
            limited = "infinite" not in arguments and not _LIMITS.isdisjoint(arguments)
            search = Search(self, self._spoken, limited, "ponder" in arguments, not _CLOCKS.isdisjoint(arguments))
            search.is_restricted = "searchmoves" in arguments or self._is_banning
            search.has_clocks = not (_CLOCKS - {"movetime"}).isdisjoint(arguments)
            self.running.append(search)
            self._recent.append(search)
        elif name == "stop":
            for search in self.running.copy():
                search.stopped = True
        elif name == "ponderhit":
            for search in self.running.copy():
                search.pondering &= search.stopped
        elif is_new_game(text):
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
        if line.startswith((b"uciok", b"ucciok", b"readyok", b"Nodes searched")):
            self.is_busy = False
        elif line.startswith(b"option") and (declared := read_option(decoded(line).lower())):
            self.declared[declared.name] = decoded(line).lower()
        if not self.running:
            return None
        if line.startswith((b"bestmove", b"nobestmove")):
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
        return self._spoken and self.read(self._spoken)

    @property
    def setting(self) -> Hashable:
        """All that can change an engine's game or its ranks."""
        return self.greeting, self._option("uci_variant"), self._option("protocol")

    @property
    def game(self) -> Game:
        return self.manners[self.setting][0] if self.setting in self.manners else self._named() or self._usual

    @property
    def shift(self) -> int:
        return self.manners[self.setting][1] if self.setting in self.manners else 0

    @property
    def start(self) -> FenHistory:
        return self.game.dialect.start

    @property
    def variant(self) -> str | None:
        """The game that the engine plays, if it is none of ours."""
        return None if self._named() else self._option("uci_variant")

    def read(self, spoken: Spoken) -> FenHistory:
        dialect, shift = self.game.dialect, self.shift
        moves = tuple(shifted(" ".join(spoken.moves), -shift).split(" ")) if shift and spoken.moves else spoken.moves
        return dialect.history(dialect.start.fen if spoken.fen is None else spoken.fen, moves, spoken.options)

    def _named(self) -> Game | None:
        variant = self._option("uci_variant")
        games = chain([self._usual], (game for game in all_games() if game.protocol == "uci"))
        fitting = (
            g for g in games if (variant in g.dialect.variants if variant else self.greeting in g.dialect.greetings)
        )
        return next(fitting, None)

    def snapshot(self) -> Snapshot:
        if self.variant:
            raise InputError(f"the engine is playing {self.variant}, and only {known_titles()} can be explained")
        if self._spoken is None:
            raise unknown_position(self._lost)
        return Snapshot(self, self._spoken, tuple(self._recent))

    def _set_position(self, words: list[str]) -> None:
        split = words.index("moves") if "moves" in words else len(words)
        if words[:1] not in (["startpos"], ["fen"]) or (words[0] == "startpos" and split > 1):
            self._lose("the last position command was not understood")
            return
        fen, options = " ".join(words[1:split]), {name: self._option(name) for name in self.options}
        self._spoken = Spoken(None if words[0] == "startpos" else fen, tuple(words[split + 1 :]), options)
        self._is_banning = False

    def _option(self, name: str) -> str:
        return self.options.get(name, ("", ""))[1].lower()

    def _lose(self, reason: str) -> None:
        self._spoken, self._lost = None, reason


def words_of(text: str) -> list[str]:
    """At least one. They are split as engines split them, to which a no-break space is a letter."""
    return _WORD.findall(text) or [""]


def is_new_game(text: str) -> bool:
    return (words := words_of(text))[0] == "ucinewgame" or words == ["setoption", "newgame"]


def read_setoption(text: str) -> tuple[str, str] | None:
    """UCCI leaves out the words `name` and `value`."""
    head, *value = _VALUE.split(text, maxsplit=1)
    command, *words = words_of(head)
    if command != "setoption" or not words:
        return None
    return (" ".join(words[1:]), "".join(value).strip()) if words[0] == "name" else (words[0], " ".join(words[1:]))
