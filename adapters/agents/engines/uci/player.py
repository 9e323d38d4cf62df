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
from adapters.agents.engines.uci.manner import settle_manner
from adapters.games.dialect import FenHistory
from adapters.games.game import game_named
from adapters.records.history import History
from adapters.support.processes import EngineCommand
from explain.errors import InputError

_KEPT_LINES = 256


class UciPlayer(Contestant):
    def __init__(self, game: str, engine: EngineCommand, limits: Limits) -> None:
        self._limits, self._dialect = limits, game_named(game).dialect
        self._client = client = UciClient(Channel(engine))
        self.close = lambda: client.channel.close()
        try:
            client.handshake(self._dialect.greetings)
            client.set_option("usemillisec", "true")
            for name, value in engine.options:
                if name.lower() not in client.options:
                    raise InputError(f"{client.name} has no option {name!r}")
                client.set_option(name, value)
            settle_manner(client, game_named(game))
        except BaseException:
            self.close()
            raise

    def begin(self, history: History, seed: int) -> None:
        client = self._client
        try:
            options = self._dialect.options(history.position(), client.options)
        except InputError as error:
            raise InputError(f"{client.name} does not play {error}") from error
        for name, value in options.items():
            client.set_option(name, value)
        client.channel.send(client.new_game())
        deadline = time.monotonic() + SILENCE_SECONDS
        self._read_until("readyok", lambda: time.monotonic() > deadline)

    def choose(self, turn: Prompt) -> Reply:
        history = cast(FenHistory, turn.history)
        start = "startpos" if history.fen == self._dialect.start.fen else f"fen {history.fen}"
        moves = f" moves {' '.join(history.moves)}" if history.moves else ""
        go = self._go(turn) if self._client.greeting == "uci" else self._go_in_ucci(turn)
        self._client.channel.send([self._client.position(start + moves), go])
        lines = self._read_until("bestmove", turn.overdue)
        move = [*lines[-1].split(), ""][1]
        variation = final_variations(lines, _KEPT_LINES, own_odds=True).get(move)
        return Reply(move, variation.win if variation else None)

    def _go_in_ucci(self, turn: Prompt) -> str:
        """It takes one kind of limit, and whole seconds unless it has the option."""
        limits, unit = self._limits, 1000 if "usemillisec" in self._client.options else 1
        if clock := turn.clocks.get(turn.positions[-1].mover):
            return f"go time {max(1, int(unit * clock.left))} increment {int(unit * clock.increment)}"
        if limits.move_time:
            return f"go time {max(1, int(unit * limits.move_time))} movestogo 1"
        return f"go depth {limits.depth}" if limits.depth else f"go nodes {limits.visits}"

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
            if line := self._client.plain(self._client.channel.receive(POLL_SECONDS) or ""):
                lines.append(line)
                if line.startswith(word):
                    return lines
        raise Cancelled
