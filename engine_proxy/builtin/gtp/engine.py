"""The built-in agent as a GTP engine."""

import math
import queue
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, NamedTuple

from adapters.games.game import Game
from adapters.games.go.coordinates import move_index
from adapters.games.go.history import GoHistory
from adapters.support.processes import in_background
from engine_proxy.builtin.gtp.board import REFUSALS, GtpBoard
from engine_proxy.builtin.gtp.clock import Clock
from engine_proxy.builtin.thinker import Allowance, Thinker
from engine_proxy.fronts.gtp.lines import Command, parse_command, reply, reply_start
from engine_proxy.fronts.query import COLOURS
from engine_proxy.fronts.relay.streams import Client, encoded
from explain.errors import ExplainError, InputError

if TYPE_CHECKING:
    from adapters.agents.search.tree import Tree
    from adapters.games.go.position import GoPosition

_HOPELESS = 0.02
_SHORTEST_INTERVAL = 0.01


class _Analysis(NamedTuple):
    """What an analysis command asks for."""

    position: "GoPosition"
    moves: list[int]
    interval: float
    fewest: int
    most: int | None


class GtpEngine:
    """A handler returns the lines of its reply. One that streams has sent the start, and returns the rest."""

    def __init__(self, game: Game, player: Thinker, name: str, client: Client) -> None:
        self._game, self._player, self._client = game, player, client
        self._board, self._clock = GtpBoard(game), Clock()
        self._input: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._streaming = False
        self._handlers: dict[str, Callable[[Command], list[str] | None]] = {
            "protocol_version": lambda _: ["2"],
            "name": lambda _: [name],
            "version": lambda _: [import_module("importlib.metadata").version("engine-proxy")],
            "known_command": lambda command: [str(command.arguments[0] in self._handlers).lower()],
            "list_commands": lambda _: list(self._handlers),
            "quit": lambda _: None,
            **dict.fromkeys(REFUSALS, self._change_board),
            "get_komi": lambda _: [f"{self._board.history.komi:g}"],
            "fixed_handicap": self._place_handicap,
            "place_free_handicap": self._place_handicap,
            "showboard": lambda _: self._board.diagram(),
            "genmove": self._generate,
            "reg_genmove": self._generate,
            "lz-genmove_analyze": self._generate,
            "lz-analyze": self._analyse,
            "time_settings": self._set_clock,
            "kgs-time_settings": self._set_clock,
            "time_left": self._set_time_left,
            "final_score": self._score,
            "final_status_list": self._list_stones,
        }

    def serve(self) -> None:
        in_background(self._read)
        for line in iter(self._input.get, None):
            if command := parse_command(line):
                self._answer(command)
                if command.name == "quit":
                    return

    def _read(self) -> None:
        try:
            for line in self._client.lines():
                self._input.put(line)
        except InputError as error:
            self._client.write_error(encoded([str(error)]))
        finally:
            self._input.put(None)

    def _answer(self, command: Command) -> None:
        self._streaming = False
        try:
            if command.name not in self._handlers:
                raise InputError("unknown command")
            lines, accepted = self._handlers[command.name](command) or [], True
        except ExplainError as error:
            lines, accepted = [" ".join(str(error).split())], False
        except (ValueError, LookupError):
            lines, accepted = ["syntax error"], False
        self._client.write(encoded([*lines, ""]) if self._streaming else reply(command, lines, accepted=accepted))

    def _change_board(self, command: Command) -> None:
        if command.name == "set_free_handicap":
            self._board.require_empty()
        self._board.apply(command)
        if command.name == "clear_board":
            self._clock.restart()

    def _place_handicap(self, command: Command) -> list[str]:
        count = int(command.arguments[0])
        # The engine may place fewer free stones than it is asked for.
        most = self._board.most_handicap if command.name == "place_free_handicap" else count
        answer = [" ".join(self._board.handicap(min(count, most)))]
        self._board.apply(command, answer)
        return answer

    def _generate(self, command: Command) -> list[str]:
        started = time.monotonic()
        if not command.streams and (len(command.arguments) != 1 or command.arguments[0].lower() not in COLOURS):
            raise ValueError
        mover = COLOURS.get("".join(command.arguments[:1]).lower(), self._board.history.to_move)
        if replace(self._board.history, to_move=mover).position().ending:
            return ["", "play resign"] if command.streams else ["resign"]
        analysis = self._read_analysis(command)
        position, colour = analysis.position, analysis.position.mover
        seconds = self._clock.allowance(colour, self._game.referee.moves_left(position))
        tree = self._think(command, analysis, Allowance(self._player.visits, started + seconds), lambda: False)
        move = "resign" if self._is_hopeless(tree) else position.move_name(self._player.choose(tree))
        answer = [_info(tree, analysis), f"play {move}"] if command.streams else [move]
        self._board.apply(command, answer)
        self._clock.spend(colour, time.monotonic() - started)
        return answer

    def _analyse(self, command: Command) -> None:
        analysis = self._read_analysis(command)
        self._board.apply(command)
        self._think(command, analysis, Allowance(open_ended=True), lambda: not self._input.empty())

    def _think(self, command: Command, analysis: _Analysis, limits: Allowance, stopped: Callable[[], bool]) -> "Tree":
        def report(tree: "Tree") -> None:
            self._client.write(encoded([_info(tree, analysis)]))

        if command.streams:
            # Whatever the network refuses, such as this board size, must be known before the reply starts.
            self._player.think([analysis.position], Allowance(0))
            self._client.write(reply_start(command, []))
            self._streaming = True
        return self._player.think([analysis.position], limits, analysis.moves, stopped, report, analysis.interval)

    def _read_analysis(self, command: Command) -> _Analysis:
        """Leela Zero's arguments. `allow` and `avoid` hold for the first move only."""
        history, words = self._board.history, [word.lower() for word in command.arguments]
        if words and words[0] in COLOURS:
            history = replace(history, to_move=COLOURS[words.pop(0)])
        numbers = {"interval": int(words.pop(0))} if words and words[0].isdigit() else {}
        points: dict[str, set[int]] = {"allow": set(), "avoid": set()}
        while words:
            if (word := words.pop(0)) in ("interval", "minmoves", "maxmoves"):
                numbers[word] = max(0, int(words.pop(0)))
            else:
                chosen, colour, listed, _ = points[word], COLOURS[words.pop(0)], words.pop(0), int(words.pop(0))
                chosen.update(_points(listed, history) if colour == history.to_move else ())
        position = history.position()
        legal = set(position.legal.nonzero()[0].tolist())
        if not (moves := (legal & (points["allow"] or legal)) - points["avoid"]):
            raise InputError("no legal move is allowed")
        interval = max(_SHORTEST_INTERVAL, numbers["interval"] / 100) if numbers.get("interval") else math.inf
        return _Analysis(position, sorted(moves), interval, numbers.get("minmoves", 1), numbers.get("maxmoves") or None)

    def _is_hopeless(self, tree: "Tree") -> bool:
        """Never early, and never when the margin is small: a small network often misjudges those."""
        (best,), history = tree.candidates(1), self._board.history
        far_behind = best.lead is None or best.lead < -self._game.referee.large_lead(tree.position) / 2
        late = history.ply > history.width * history.height / 2
        return self._player.may_resign and history.is_scored and best.win < _HOPELESS and far_behind and late

    def _set_clock(self, command: Command) -> None:
        if command.name == "kgs-time_settings":
            self._clock = Clock.from_kgs(command.arguments)
        else:
            main, period, stones = command.arguments
            self._clock = Clock(float(main), float(period), int(stones))

    def _set_time_left(self, command: Command) -> None:
        colour, seconds, stones = command.arguments
        self._clock.set_left(COLOURS[colour.lower()], float(seconds), int(stones))

    def _score(self, _: Command) -> list[str]:
        from engine_proxy.builtin.gtp.scoring import final_lead

        if not self._board.history.is_scored:
            if not (position := self._board.history.position()).ending:
                raise InputError("cannot score")
            return ["W+" if position.mover == "black" else "B+"]
        lead = final_lead(self._board.history.position(), self._player.evaluator)
        return [f"{'B' if lead > 0 else 'W'}+{abs(lead):g}" if lead else "0"]

    def _list_stones(self, command: Command) -> list[str]:
        """Stones in seki count as alive."""
        from engine_proxy.builtin.gtp.scoring import dead_chains

        position, status = self._board.history.position(), command.arguments[0].lower()
        if status not in ("alive", "dead", "seki"):
            raise ValueError
        dead = dead_chains(position, self._player.evaluator) if self._board.history.is_scored else []
        chains = {"dead": dead, "alive": [chain for chain in position.chains() if chain not in dead], "seki": []}
        return [" ".join(map(position.move_name, chain)) for chain in chains[status]]


def _points(listed: str, history: GoHistory) -> list[int]:
    return [move_index(name, history.width, history.height) for name in listed.split(",") if name not in ("", "resign")]


def _info(tree: "Tree", analysis: _Analysis) -> str:
    return " ".join(
        f"info move {each.line[0]} visits {each.visits} winrate {round(10_000 * each.win)} "
        f"prior {round(10_000 * each.prior)} order {order} pv {' '.join(each.line)}"
        for order, each in enumerate(tree.candidates(analysis.most))
        if each.visits or order < max(1, analysis.fewest)
    )
