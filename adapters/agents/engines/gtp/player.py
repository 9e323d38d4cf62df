"""A GTP engine as a player."""

import math
import re
from contextlib import suppress

from adapters.agents.contestant import Contestant, Limits, Prompt, Reply
from adapters.agents.engines.channel import Channel
from adapters.agents.engines.gtp.board import size_command
from adapters.agents.engines.gtp.client import SILENCE_SECONDS, GtpClient, Refused
from adapters.agents.engines.gtp.sources import reports_for_opponent
from adapters.games.go.coordinates import move_names
from adapters.games.go.history import GoHistory
from adapters.games.go.rules import RULE_SETS
from adapters.games.go.steps import Move, Setup
from adapters.support.processes import EngineCommand
from explain.errors import InputError

_WINRATE = re.compile(r"\bmove (\w+) .*?\bwinrate (\d{1,5})\b")


class GtpPlayer(Contestant):
    def __init__(self, game: str, engine: EngineCommand, limits: Limits) -> None:
        """Each of the engine's options is a GTP command with its arguments."""
        channel = Channel(engine)
        self._limits, self.close = limits, channel.close
        self._client = client = GtpClient(channel)
        self._steps_sent = 0
        self._inverted: dict[str, bool] = {}
        try:
            client.handshake()
            if limits.depth:
                raise InputError("GTP has no search depth; limit a Go engine by visits, by time or in its own command")
            if limits.visits is not None:
                if not client.knows("kata-set-param"):
                    raise InputError(f"the visits of {client.name} cannot be set over GTP; limit it in its own command")
                client.ask(f"kata-set-param maxVisits {max(1, limits.visits)}")
            client.ask_all([f"{name} {value}".strip() for name, value in engine.options])
        except BaseException:
            self.close()
            raise

    def begin(self, history: GoHistory, seed: int) -> None:
        client = self._client
        try:
            client.ask(size_command(history.position(), client.commands))
            if history.is_scored and client.knows("kata-set-rules", "lz-analyze") and not self._inverted:
                self._inverted = {colour: reports_for_opponent(client, colour) for colour in ("black", "white")}
            rules = next(name for name, rules in RULE_SETS.items() if rules == history.rules)
            optional = [*[f"kata-set-rules {rules}"] * history.is_scored, f"set_random_seed {seed}", "clear_cache"]
            known = [command for command in optional if client.knows(command.split()[0])]
            komi = [f"komi {history.komi:g}"] * history.is_scored
            client.ask_all(["clear_board", *known, *komi, *self._time_commands()])
            self._steps_sent = 0
            self.observe(history)
        except Refused as error:
            raise InputError(str(error)) from error

    def observe(self, history: GoHistory) -> None:
        names, commands = move_names(history.width, history.height), []
        for number, step in enumerate(history.steps[self._steps_sent :], self._steps_sent):
            if isinstance(step, Move):
                commands.append(f"play {step.colour[0]} {names[step.point]}")
            else:
                commands += self._setup_commands(step, names, first=number == 0)
        self._client.ask_all(commands)
        self._steps_sent = len(history.steps)

    def choose(self, turn: Prompt) -> Reply:
        client, colour = self._client, turn.positions[-1].mover
        if colour in turn.clocks and client.knows("time_left"):
            client.ask(f"time_left {colour[0]} {max(1, int(turn.clocks[colour].left))} 0", turn.overdue)
        self._steps_sent += 1
        client.patience = math.inf  # The match decides how long a move may take.
        try:
            if turn.cleanup and client.knows("kgs-genmove_cleanup"):
                return Reply(client.ask(f"kgs-genmove_cleanup {colour[0]}", turn.overdue))
            if not client.knows("lz-genmove_analyze"):
                return Reply(client.ask(f"genmove {colour[0]}", turn.overdue))
            lines = client.ask(f"lz-genmove_analyze {colour[0]} 100", turn.overdue).splitlines() or [""]
        finally:
            client.patience = SILENCE_SECONDS
        move = lines[-1].removeprefix("play ").strip()
        rates = {name.lower(): int(rate) / 10_000 for line in lines[-3:] for name, rate in _WINRATE.findall(line)}
        win = rates.get(move.lower())
        return Reply(move, 1 - win if win is not None and self._inverted.get(colour) else win)

    def stones(self, status: str) -> list[str] | None:
        if self._client.knows("final_status_list"):
            with suppress(Refused):
                return self._client.ask(f"final_status_list {status}").split()
        return None

    def _time_commands(self) -> list[str]:
        """Plain GTP has no increment; there the engine sees it arrive through `time_left`."""
        limits, client = self._limits, self._client
        if limits.clock and client.knows("kata-time_settings"):
            return [f"kata-time_settings fischer {limits.clock:g} {limits.increment:g}"]
        if limits.move_time and client.knows("kata-set-param"):
            return [f"kata-set-param maxTime {limits.move_time:g}"]
        if not client.knows("time_settings"):
            return []
        if limits.clock:
            return [f"time_settings {max(1, int(limits.clock))} 0 0"]
        return [f"time_settings 0 {max(1, int(limits.move_time))} 1"] if limits.move_time else []

    def _setup_commands(self, setup: Setup, names: tuple[str, ...], *, first: bool) -> list[str]:
        if setup.empty:
            raise InputError("an opening cannot take stones off the board")
        if first and len(setup.black) >= 2 and not setup.white and self._client.knows("set_free_handicap"):
            return [" ".join(["set_free_handicap", *(names[point] for point in setup.black)])]
        sides = {"b": setup.black, "w": setup.white}
        return [f"play {colour} {names[point]}" for colour, points in sides.items() for point in points]
