"""A UCI engine as a player."""

import time
from collections import deque
from collections.abc import Callable
from typing import cast

from adapters.agents.contestant import Contestant, Limits, Prompt, Reply
from adapters.agents.engines.channel import Channel
from adapters.agents.engines.pool import POLL_SECONDS, Cancelled
from adapters.agents.engines.uci.client import SILENCE_SECONDS, UciClient
from adapters.agents.engines.uci.lines import final_variations
from adapters.games.dialect import FenHistory
from adapters.games.game import game_named
from adapters.records.history import History
from adapters.support.processes import EngineCommand
from explain.errors import InputError

_KEPT_LINES = 256


class UciPlayer(Contestant):
    def __init__(self, engine: EngineCommand, limits: Limits) -> None:
        self._limits, self._channel = limits, Channel(engine)
        self._client, self.close = UciClient(self._channel), self._channel.close
        try:
            self._client.handshake()
            for name, value in engine.options:
                if name.lower() not in self._client.options:
                    raise InputError(f"{self._client.name} has no option {name!r}")
                self._channel.send([f"setoption name {name} value {value}"])
        except BaseException:
            self.close()
            raise

    def begin(self, history: History, seed: int) -> None:
        declared, self._dialect = self._client.options, game_named(history.game).dialect
        try:
            options = self._dialect.options(history.position(), declared)
        except InputError as error:
            raise InputError(f"{self._client.name} does not play {error}") from error
        self._channel.send(
            f"setoption name {name} value {options[name]}" for name in options if name.lower() in declared
        )
        self._channel.send(["ucinewgame", "isready"])
        deadline = time.monotonic() + SILENCE_SECONDS
        self._read_until("readyok", lambda: time.monotonic() > deadline)

    def choose(self, turn: Prompt) -> Reply:
        history = cast(FenHistory, turn.history)
        start = "startpos" if history.fen == self._dialect.start.fen else f"fen {history.fen}"
        moves = f" moves {' '.join(history.moves)}" if history.moves else ""
        self._channel.send([f"position {start}{moves}", self._go(turn)])
        lines = self._read_until("bestmove", turn.overdue)
        move = [*lines[-1].split(), ""][1]
        variation = final_variations(lines, _KEPT_LINES, own_odds=True).get(move)
        return Reply(move, variation.win if variation else None)

    def _go(self, turn: Prompt) -> str:
        limits = self._limits
        seconds = {"movetime": limits.move_time}
        if limits.clock:
            for colour, clock in turn.clocks.items():
                seconds |= {f"{colour[0]}time": clock.left, f"{colour[0]}inc": clock.increment or None}
        amounts = {name: None if value is None else round(value * 1000) for name, value in seconds.items()}
        amounts |= {"nodes": limits.visits, "depth": limits.depth}
        return " ".join(["go", *(f"{name} {max(1, value)}" for name, value in amounts.items() if value is not None)])

    def _read_until(self, word: str, overdue: Callable[[], bool]) -> deque[str]:
        lines: deque[str] = deque(maxlen=_KEPT_LINES)
        while not overdue():
            if line := self._channel.receive(POLL_SECONDS):
                lines.append(line)
                if line.startswith(word):
                    return lines
        raise Cancelled
